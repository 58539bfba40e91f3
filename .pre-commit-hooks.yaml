- id: langchain-compat-check
  name: check saved LangChain files
  description: Run saved chains, prompts and agents on a stand-in model, and compare them with their baselines.
  entry: langchain-compat check --strict
  language: python
  additional_dependencies: [Jinja2]
  # Folders are searched, so that a change to a side file, an inputs file or a baseline is seen too.
  args: [.]
  pass_filenames: false
  files: (?i)\.(json|ya?ml|txt)$
