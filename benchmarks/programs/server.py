"""Answers "ok" on loopback until standard input closes. It first prints the variables that lead a client to it."""

import json
import sys

from langchain_compat.standin.server import StandIn

with StandIn([{"when": "", "reply": "ok"}], remember=False) as server:
    print(json.dumps(server.environment()), flush=True)
    sys.stdin.read()
