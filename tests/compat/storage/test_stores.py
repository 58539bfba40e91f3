import pickle

import pytest

from langchain_compat._seam import DeterministicFakeEmbedding, Document, InMemoryByteStore, InvalidKeyException
from langchain_compat.embeddings.cache import CacheBackedEmbeddings
from langchain_compat.storage.encoder_backed import create_kv_docstore, create_lc_store
from langchain_compat.storage.file_system import LocalFileStore


@pytest.mark.parametrize("key", ["../secret", "link/secret", "a\n"])
def test_no_key_leads_out_of_the_folder(tmp_path, key):
    (tmp_path / "store").mkdir()
    (tmp_path / "store/link").symlink_to(tmp_path)
    store = LocalFileStore(tmp_path / "store")
    with pytest.raises(InvalidKeyException):
        store.mset([("fine", b""), (key, b"")])
    assert store.mget(["fine"]) == [None]


def test_a_value_that_is_still_being_written_adds_no_key(tmp_path, monkeypatch):
    store, seen = LocalFileStore(tmp_path), []
    store.mset([(".first.tmp", b"1")])
    monkeypatch.setattr("os.fsync", lambda _: seen.extend(store.yield_keys()))
    store.mset([("second", b"2")])
    assert seen == [".first.tmp"]


def test_permissions_are_set(tmp_path):
    LocalFileStore(tmp_path, chmod_file=0o600, chmod_dir=0o700).mset([("a/b", b"1")])
    assert [(tmp_path / name).stat().st_mode & 0o777 for name in ("a", "a/b")] == [0o700, 0o600]


@pytest.mark.parametrize("create", [create_kv_docstore, create_lc_store])
async def test_documents_come_back_whole(create):
    store, document = create(InMemoryByteStore()), Document("猫", id="1", metadata={"lc": 1, "tags": ["a"]})
    await store.amset([("key", document)])
    assert store.mget(["key", "absent"]) == [document, None]


def test_a_cache_of_embeddings_can_be_pickled():
    cached = CacheBackedEmbeddings.from_bytes_store(DeterministicFakeEmbedding(size=2), InMemoryByteStore())
    vectors = cached.embed_documents(["owl"])
    assert pickle.loads(pickle.dumps(cached)).document_embedding_store.mget(["owl"]) == vectors
