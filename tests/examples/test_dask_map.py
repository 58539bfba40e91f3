import json
from pathlib import Path

import pytest
from processes import python

from langchain_compat.standin.server import StandIn
from langchain_compat.standin.startup.divert import DUMMY_KEY

distributed = pytest.importorskip("distributed")

pytestmark = pytest.mark.slow

EXAMPLE = Path(__file__).parents[2] / "examples" / "dask_map"


def rows_in(text):
    return [json.loads(line) for line in text.splitlines()]


def test_the_example_runs_offline_on_a_cluster_of_its_own():
    command = ["-m", "langchain_compat", "run", "--offline", "dask_map.py", "sentiment.json", "reviews.jsonl"]
    done = python(*command, cwd=EXAMPLE)
    assert done.returncode == 0, done.stderr
    results = rows_in(done.stdout)
    assert len({result.pop("sentiment") for result in results}) == 6
    assert results == rows_in((EXAMPLE / "reviews.jsonl").read_text())


@pytest.fixture
def scheduler():
    """A cluster whose workers have a key, but no hook and no model address."""
    options = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    options["env"] = {"OPENAI_API_KEY": DUMMY_KEY}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", **options) as cluster:
        yield cluster.scheduler_address


def test_each_row_gets_its_answer_or_its_error_from_a_named_scheduler(scheduler, tmp_path):
    rows = [{"product": "kettle", "review": f"Review {number}."} for number in range(40)]
    replies = [{"when": row["review"], "reply": f"verdict {number}"} for number, row in enumerate(rows)]
    replies[7]["reply"] = 400
    del rows[23]["product"]
    dataset = tmp_path / "rows.jsonl"
    dataset.write_text("\n".join(map(json.dumps, rows)))

    with StandIn(replies) as model:
        options = ["--scheduler", scheduler, "--rows-per-task", 6]
        done = python("dask_map.py", "sentiment.json", dataset, *options, cwd=EXAMPLE, **model.environment())

    results = rows_in(done.stdout)
    assert (done.returncode, len(results)) == (1, 40), done.stderr
    assert results[7].pop("error").startswith("BadRequestError")
    assert "product" in results[23].pop("error")
    assert results == [
        row if number in (7, 23) else {**row, "sentiment": f"verdict {number}"} for number, row in enumerate(rows)
    ]
    assert [exchange.request.headers["authorization"] for exchange in model.exchanges] == [f"Bearer {DUMMY_KEY}"] * 39


def test_the_saved_file_holds_no_key():
    assert not [name for name in json.loads((EXAMPLE / "sentiment.json").read_text())["llm"] if "key" in name]
