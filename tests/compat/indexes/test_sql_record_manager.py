import pytest

from langchain_compat._seam import DeterministicFakeEmbedding, Document, InMemoryVectorStore, index
from langchain_compat.indexes.sql_record_manager import SQLRecordManager


@pytest.fixture
def records():
    made = SQLRecordManager("notes", db_url="sqlite://")
    made.create_schema()
    yield made
    made.engine.dispose()


def test_runs_in_quick_succession_still_clean_up(records):
    store = InMemoryVectorStore(DeterministicFakeEmbedding(size=2))
    runs = [index([Document(str(n))], records, store, cleanup="full", key_encoder="sha256") for n in range(30)]
    assert [run["num_deleted"] for run in runs] == [0] + [1] * 29


def test_namespaces_do_not_touch_each_other(records):
    other, key = SQLRecordManager("other", engine=records.engine), "'; DROP TABLE upsertion_record; --"
    records.update([key, "b"], group_ids=["g", None])
    other.update([key])
    other.update([])
    other.delete_keys([key, "b"])
    assert (records.exists([key, "c"]), records.list_keys(group_ids=["g"]), other.list_keys()) == (
        [True, False],
        [key],
        [],
    )


async def test_a_sync_engine_names_the_option_for_async_calls(records):
    with pytest.raises(AssertionError, match="async_mode=True"):
        await records.aexists(["a"])
