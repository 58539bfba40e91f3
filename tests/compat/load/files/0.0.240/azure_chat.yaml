_type: llm_chain
llm:
  _type: azure-openai-chat
  engine: dep
  max_tokens: null
  model: gpt-3.5-turbo
  n: 1
  request_timeout: null
  stream: false
  temperature: 0.1
llm_kwargs: {}
memory: null
metadata: null
output_key: text
output_parser:
  _type: default
prompt:
  _type: prompt
  input_variables:
  - place
  output_parser: null
  partial_variables: {}
  template: Go to {place}
  template_format: f-string
  validate_template: true
return_final_only: true
tags: null
verbose: false
