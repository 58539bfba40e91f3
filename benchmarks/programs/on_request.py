"""Lists the workloads, then times each one that is named on standard input, so that contenders can take turns."""

import json
import sys
import warnings

import workloads

warnings.showwarning = lambda *_args, **_kwargs: None
builders = {build.__name__: build for build in workloads.WORKLOADS}
print(json.dumps(list(builders)), flush=True)
for name in sys.stdin:
    try:
        reply = workloads.microseconds(*builders[name.strip()]())
    except Exception as error:
        reply = f"{error!r:.200}"
    print(json.dumps(reply), flush=True)
