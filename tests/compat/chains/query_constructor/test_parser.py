import pytest

from langchain_compat._seam import Comparator, Comparison, OutputParserException
from langchain_compat.chains.query_constructor.base import StructuredQueryOutputParser
from langchain_compat.chains.query_constructor.parser import get_parser


@pytest.mark.parametrize(
    ("text", "cause"),
    [('eq("a" 1)', "column 8"), ('eq("a", 1', "ends where"), ('in("a", 1, 2)', "one value"), ("and()", "at least one")],
)
def test_a_bad_filter_names_its_fault(text, cause):
    with pytest.raises(ValueError, match=cause):
        get_parser().parse(text)


def test_a_text_may_begin_with_a_date():
    assert get_parser().parse('eq("title", "2001-01-01 diary")').value == "2001-01-01 diary"


def test_fixing_drops_only_what_is_not_allowed():
    parser = StructuredQueryOutputParser.from_components(allowed_attributes=["a"], fix_invalid=True)
    query = parser.parse("""{"query": "q", "filter": "and(eq('a', 1), not(eq('b', 2)))"}""")
    assert query.filter == Comparison(Comparator.EQ, "a", 1)


def test_endless_nesting_is_a_parsing_error():
    with pytest.raises(OutputParserException):
        StructuredQueryOutputParser.from_components().parse('{"query": "q", "filter": "' + "not(" * 5000 + '"}')
