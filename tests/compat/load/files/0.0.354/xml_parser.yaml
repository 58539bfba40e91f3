_type: llm_chain
llm:
  _type: openai
  frequency_penalty: 0
  logit_bias: {}
  max_tokens: 50
  model_name: davinci-002
  n: 1
  presence_penalty: 0
  temperature: 0.2
  top_p: 1
llm_kwargs: {}
memory: null
metadata: null
name: null
output_key: text
output_parser:
  _type: xml
  encoding_matcher: !!python/object/apply:re._compile
  - <([^>]*encoding[^>]*)>\n(.*)
  - 56
  name: null
  tags:
  - a
prompt:
  _type: prompt
  input_types: {}
  input_variables:
  - place
  metadata: null
  name: null
  output_parser: null
  partial_variables: {}
  tags: null
  template: Go to {place}
  template_format: f-string
  validate_template: false
return_final_only: true
tags: null
verbose: false
