_type: llm_chain
llm:
  callback_manager: !!python/object:langchain.callbacks.shared.SharedCallbackManager {}
  client: !!python/name:openai.api_resources.chat_completion.ChatCompletion ''
  max_retries: 6
  max_tokens: null
  model_kwargs:
    stop:
    - z
    top_p: 0.5
  model_name: gpt-3.5-turbo
  n: 1
  openai_api_key: null
  openai_organization: null
  request_timeout: 60
  streaming: false
  temperature: 0.0
  verbose: false
memory: null
output_key: text
prompt:
  _type: prompt
  input_variables:
  - place
  output_parser: null
  partial_variables: {}
  template: Go to {place}
  template_format: f-string
  validate_template: true
verbose: false
