_type: conversational-react-description
ai_prefix: Clerk
allowed_tools:
- Timetable
llm_chain:
  llm:
    allowed_special: !!python/object/apply:builtins.frozenset
    - []
    batch_size: 20
    best_of: 1
    default_headers: null
    default_query: null
    disallowed_special: all
    frequency_penalty: 0.0
    http_client: null
    logit_bias: {}
    max_retries: 2
    max_tokens: 50
    model_kwargs: {}
    model_name: davinci-002
    n: 1
    name: null
    openai_api_base: https://endpoint.invalid/v1
    openai_api_key: sk-test
    openai_organization: null
    openai_proxy: ''
    presence_penalty: 0.0
    request_timeout: null
    streaming: false
    temperature: 0.2
    tiktoken_model_name: null
    top_p: 1.0
  llm_kwargs: {}
  memory: null
  metadata: null
  name: null
  output_key: text
  output_parser:
    name: null
  prompt:
    input_variables:
    - agent_scratchpad
    - chat_history
    - input
    metadata: null
    name: null
    optional_variables: []
    output_parser: null
    partial_variables: {}
    tags: null
  return_final_only: true
  tags: null
  verbose: false
