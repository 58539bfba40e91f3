_type: llm_chain
llm:
  _type: openai
  frequency_penalty: 0
  logit_bias: {}
  max_tokens: 256
  model_name: text-davinci-003
  n: 1
  presence_penalty: 0
  request_timeout: null
  temperature: 0.7
  top_p: 1
llm_kwargs: {}
memory: null
metadata: null
output_key: text
output_parser:
  _type: list
prompt:
  _type: prompt
  input_variables:
  - a
  output_parser: null
  partial_variables: {}
  template: '{a}'
  template_format: f-string
  validate_template: true
return_final_only: true
tags: null
verbose: false
