"""Record tests/integrations/recorded.json again, by running its programs on real releases and the SDKs of their day."""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path

from releases import FOLDER, UV, offline_environment

TESTS = Path(__file__).resolve().parent.parent / "tests" / "integrations"
_SHARED = "beautifulsoup4 google-search-results httpx<0.28 pymupdf pypdf rank-bm25 wikipedia"
# For each release: the programs to run, and the packages that they need.
RELEASES = {
    "0.0.240": (
        "anthropic huggingface chroma faiss qdrant pinecone pdf web bm25 tools dataframes python_agent",
        """anthropic==0.3.6 chromadb==0.4.2 faiss-cpu huggingface-hub==0.16.4 numpy<2 openai<1 pandas
        pinecone-client==2.2.2 qdrant-client==1.3.1 tabulate""",
    ),
    "0.0.354": ("ollama_stops", ""),
    "0.1.20": (
        "ollama anthropic_package litellm bedrock huggingface pdf tools database",
        """anthropic<0.30 boto3 huggingface-hub==0.23.0 langchain-anthropic==0.1.11 langchain-experimental
        litellm<1.60""",
    ),
}


def results_on(release: str, programs: str, packages: str) -> object:
    python = FOLDER / f"{release}-integrations" / "bin" / "python"
    subprocess.run([*UV, "venv", "--allow-existing", "--python", sys.executable, python.parents[1]], check=True)
    wanted = [f"langchain=={release}", *packages.split(), *_SHARED.split()]
    subprocess.run([*UV, "pip", "install", "--python", python, *wanted], check=True)
    printed = subprocess.check_output([python, TESTS / "programs.py", *programs.split()], env=offline_environment())
    results = json.loads(printed.splitlines()[-1])
    for name, result in results.items():
        if "failed" in result:
            sys.exit(f"{name} fails on {release}:\n{result['failed']}")
    return results


if __name__ == "__main__":
    recorded = {release: results_on(release, *needs) for release, needs in RELEASES.items()}
    (TESTS / "recorded.json").write_text(json.dumps(recorded, indent=1) + "\n", encoding="utf-8")
