import pickle

import pytest
from pydantic import v1

from langchain_compat._seam import FakeListLLM, OutputParserException
from langchain_compat.output_parsers.pandas_dataframe import PandasDataFrameOutputParser
from langchain_compat.output_parsers.regex import RegexParser
from langchain_compat.output_parsers.retry import OutputFixingParser
from langchain_compat.output_parsers.scalars import BooleanOutputParser, DatetimeOutputParser
from langchain_compat.output_parsers.yaml import YamlOutputParser


def test_boolean_words_are_text_and_one_may_contain_the_other():
    assert BooleanOutputParser(true_val="(+)", false_val="(-)").parse("(+)") is True
    assert BooleanOutputParser(true_val="ok", false_val="ok not").parse("OK not") is False


def test_yaml_fills_a_model_of_pydantic_1():
    class Trip(v1.BaseModel):
        days: int

    assert YamlOutputParser(pydantic_object=Trip).invoke("days: '2'") == Trip(days=2)


async def test_a_fixing_parser_works_in_async_pipes():
    parser = OutputFixingParser.from_llm(FakeListLLM(responses=["1999"]), DatetimeOutputParser(format="%Y"))
    assert (await parser.ainvoke("then")).year == 1999


def test_a_parser_survives_pickling():
    parser = RegexParser(regex="(.)", output_keys=["first"])
    assert pickle.loads(pickle.dumps(parser)).invoke("ab") == {"first": "a"}


def test_requests_are_answered_from_a_dataframe():
    frame = pytest.importorskip("pandas").DataFrame({"legs": [2, 4, 8], "wings": [2, 0, 0]})
    parser = PandasDataFrameOutputParser(dataframe=frame)
    assert parser.parse("column:legs[0,2]")["legs"].tolist() == [2, 8]
    assert parser.parse("column:legs[2]") == {"legs": 8}
    assert parser.parse("row:1[legs]") == {"1": 4}
    assert parser.parse("mean:legs[1..2]") == {"mean": 6}
    assert "legs, wings" in parser.get_format_instructions()
    for request in ("row:9", "column:legs[0..99999999999]", "to_clipboard:legs", "legs"):
        with pytest.raises(OutputParserException):
            parser.parse(request)
