import asyncio
from typing import Optional

import pytest
from pydantic import BaseModel, SecretStr, v1

from langchain_compat_core.utils.aiter import abatch_iterate, atee
from langchain_compat_core.utils.env import get_from_dict_or_env
from langchain_compat_core.utils.iter import batch_iterate, safetee
from langchain_compat_core.utils.pydantic import _create_subset_model, create_model, model_json_schema, pre_init
from langchain_compat_core.utils.utils import build_extra_kwargs, secret_from_env, xor_args
from langchain_compat_core.utils.uuid import uuid7


def test_a_setting_comes_from_the_dict_then_the_environment_then_the_default(monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "from-environment")
    assert get_from_dict_or_env({"a": "", "b": SecretStr("k")}, ["a", "b"], "SHOP_KEY") == SecretStr("k")
    assert get_from_dict_or_env({}, "key", "SHOP_KEY") == "from-environment"
    assert get_from_dict_or_env({}, "key", "SHOP_ABSENT", "") == ""
    assert secret_from_env(["SHOP_ABSENT", "SHOP_KEY"])() == SecretStr("from-environment")
    with pytest.raises(ValueError, match=r"Did not find key.*`SHOP_ABSENT`"):
        get_from_dict_or_env({}, "key", "SHOP_ABSENT")


def test_unknown_arguments_move_to_the_extra_ones():
    values = {"model": "m", "top_k": 3}
    with pytest.warns(UserWarning, match="top_k"):
        assert build_extra_kwargs({}, values, {"model"}) == {"top_k": 3}
    assert values == {"model": "m"}
    with pytest.raises(ValueError, match="Exactly one"):
        xor_args(("a", "b"))(dict)(a=1, b=2)


def test_each_branch_of_a_tee_gives_every_item_and_closing_reaches_the_source():
    first, second = safetee(iter([1, None, 3]))
    assert [next(first), *second, *first] == [1, 1, None, 3, None, 3]
    source = (n for n in range(9))
    with safetee(source) as branches:
        next(branches[0])
    assert list(source) == []
    assert list(batch_iterate(2, "abc")) == [["a", "b"], ["c"]]


def test_async_tees_and_batches():
    async def numbers():
        for n in range(3):
            yield n

    async def read():
        async with atee(numbers(), lock=asyncio.Lock()) as (first, second):
            return [n async for n in first], [batch async for batch in abatch_iterate(2, second)]

    assert asyncio.run(read()) == ([0, 1, 2], [[0, 1], [2]])


def test_pre_init_sees_the_defaults():
    class Client(BaseModel):
        host: str = "here"
        url: Optional[str] = None

        @pre_init
        def fill(cls, values):
            return {**values, "url": f"//{values['host']}"}

    assert Client().url == "//here"


def test_models_are_made_of_a_root_or_of_any_field_names():
    assert create_model("In", __root__=list[int]).model_json_schema() == {
        "items": {"type": "integer"},
        "title": "In",
        "type": "array",
    }
    odd = create_model("In", _id=(int, ...), schema=(str, "s"))
    assert list(odd.model_json_schema()["properties"]) == ["_id", "schema"]
    assert odd is create_model("In", _id=(int, ...), schema=(str, "s"))


@pytest.mark.parametrize("base", [BaseModel, v1.BaseModel])
def test_a_subset_model_leaves_its_source_alone(base):
    class Whole(base):
        a: int = 1
        b: str

    part = model_json_schema(_create_subset_model("Part", Whole, ["a"], descriptions={"a": "A count"}))
    assert part["properties"] == {"a": {"default": 1, "description": "A count", "title": "A", "type": "integer"}}
    assert "description" not in model_json_schema(Whole)["properties"]["a"]


def test_uuid7_sorts_by_time():
    assert uuid7(1_000) < uuid7(2_000) < uuid7()
    assert uuid7().version == 7
