"""Prints the versions and the size of what is installed here, without bytecode and without pip's own packages."""

import json
from importlib.metadata import distributions

installed = [package for package in distributions() if package.name not in ("pip", "setuptools")]
files = [file.locate() for package in installed for file in package.files or () if file.suffix != ".pyc"]
versions = {package.name.lower().replace("_", "-"): package.version for package in installed}
print(json.dumps({"versions": versions, "bytes": sum(file.stat().st_size for file in files if file.exists())}))
