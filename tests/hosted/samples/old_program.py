"""Each folder here is what this wrote under the release of that name: `python old_program.py FOLDER`."""

import sys
from datetime import datetime, timezone
from pathlib import Path, PurePosixPath

from langchain.embeddings import FakeEmbeddings
from langchain.vectorstores import FAISS

metadatas = [{"page": 1, "at": datetime(2023, 7, 1, tzinfo=timezone.utc)}, {"source": PurePosixPath("a/b")}]
store = FAISS.from_texts(["a", "b"], FakeEmbeddings(size=2), metadatas=metadatas)
store.save_local(sys.argv[1])
if hasattr(store, "serialize_to_bytes"):
    Path(sys.argv[1], "store.bytes").write_bytes(store.serialize_to_bytes())
