_type: map_reduce_documents_chain
document_variable_name: text
input_key: input_documents
llm_chain:
  _type: llm_chain
  llm:
    _type: openai
    frequency_penalty: 0
    logit_bias: &id001 {}
    max_tokens: 120
    model_name: text-davinci-003
    n: 1
    presence_penalty: 0
    request_timeout: null
    temperature: 0.2
    top_p: 1
  llm_kwargs: {}
  memory: null
  metadata: null
  output_key: text
  output_parser:
    _type: default
  prompt:
    _type: prompt
    input_variables:
    - text
    output_parser: null
    partial_variables: {}
    template: 'List the faults in this page of a ship''s log:

      {text}

      Faults:'
    template_format: f-string
    validate_template: true
  return_final_only: true
  tags: null
  verbose: false
memory: null
metadata: null
output_key: output_text
reduce_documents_chain:
  _type: reduce_documents_chain
  collapse_documents_chain: null
  combine_documents_chain:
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
    document_separator: '


      '
    document_variable_name: text
    input_key: input_documents
    llm_chain:
      _type: llm_chain
      llm:
        _type: openai
        frequency_penalty: 0
        logit_bias: *id001
        max_tokens: 120
        model_name: text-davinci-003
        n: 1
        presence_penalty: 0
        request_timeout: null
        temperature: 0.2
        top_p: 1
      llm_kwargs: {}
      memory: null
      metadata: null
      output_key: text
      output_parser:
        _type: default
      prompt:
        _type: prompt
        input_variables:
        - text
        output_parser: null
        partial_variables: {}
        template: 'Merge these lists of faults into one work order:

          {text}

          Work order:'
        template_format: f-string
        validate_template: true
      return_final_only: true
      tags: null
      verbose: false
    memory: null
    metadata: null
    output_key: output_text
    tags: null
    verbose: false
  input_key: input_documents
  memory: null
  metadata: null
  output_key: output_text
  tags: null
  token_max: 3000
  verbose: false
return_intermediate_steps: false
tags: null
verbose: false
