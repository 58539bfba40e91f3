_type: few_shot
example_prompt:
  _type: prompt
  input_variables:
  - desk
  - message
  output_parser: null
  partial_variables: {}
  template: 'Message: {message}

    Desk: {desk}'
  template_format: f-string
  validate_template: true
example_selector: null
example_separator: '


  '
examples:
- desk: lost property
  message: My bike is still on board!
- desk: refunds
  message: I paid twice.
input_variables:
- message
output_parser: null
partial_variables: {}
prefix: Name the desk that should answer.
suffix: 'Message: {message}

  Desk:'
template_format: f-string
validate_template: true
