_type: map_reduce_documents_chain
collapse_document_chain:
  _type: stuff_documents_chain
  document_prompt:
    _type: prompt
    input_variables:
    - page_content
    output_parser: null
    partial_variables: {}
    template: '{page_content}'
    template_format: f-string
    validate_template: true
  document_variable_name: summaries
  input_key: input_documents
  llm_chain:
    _type: llm_chain
    llm:
      _type: openai
      best_of: 1
      frequency_penalty: 0
      logit_bias: &id001 {}
      max_tokens: 50
      model_name: davinci-002
      n: 1
      presence_penalty: 0
      request_timeout: null
      temperature: 0.2
      top_p: 1
    memory: null
    output_key: text
    prompt:
      _type: prompt
      input_variables:
      - question
      - summaries
      output_parser: null
      partial_variables: {}
      template: c{summaries} {question}
      template_format: f-string
      validate_template: true
    verbose: false
  memory: null
  output_key: output_text
  verbose: false
combine_document_chain:
  _type: stuff_documents_chain
  document_prompt:
    _type: prompt
    input_variables:
    - page_content
    output_parser: null
    partial_variables: {}
    template: '{page_content}'
    template_format: f-string
    validate_template: true
  document_variable_name: summaries
  input_key: input_documents
  llm_chain:
    _type: llm_chain
    llm:
      _type: openai
      best_of: 1
      frequency_penalty: 0
      logit_bias: *id001
      max_tokens: 50
      model_name: davinci-002
      n: 1
      presence_penalty: 0
      request_timeout: null
      temperature: 0.2
      top_p: 1
    memory: null
    output_key: text
    prompt:
      _type: prompt
      input_variables:
      - question
      - summaries
      output_parser: null
      partial_variables: {}
      template: '{summaries} {question}'
      template_format: f-string
      validate_template: true
    verbose: false
  memory: null
  output_key: output_text
  verbose: false
document_variable_name: context
input_key: input_documents
llm_chain:
  _type: llm_chain
  llm:
    _type: openai
    best_of: 1
    frequency_penalty: 0
    logit_bias: *id001
    max_tokens: 50
    model_name: davinci-002
    n: 1
    presence_penalty: 0
    request_timeout: null
    temperature: 0.2
    top_p: 1
  memory: null
  output_key: text
  prompt:
    _type: prompt
    input_variables:
    - context
    - question
    output_parser: null
    partial_variables: {}
    template: '{context} {question}'
    template_format: f-string
    validate_template: true
  verbose: false
memory: null
output_key: output_text
return_intermediate_steps: true
verbose: false
