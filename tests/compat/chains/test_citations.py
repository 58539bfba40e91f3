import pytest

from langchain_compat.chains.openai_functions.citation_fuzzy_match import FactWithEvidence

CONTEXT = "I grew up in Toronto (Canada), and studied physics at Waterloo."


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("studied physics", ["studied physics"]),
        ("Toronto (Canada", ["Toronto (Canada"]),
        ("grew up in Toranto", ["grew up in Toronto"]),
        ("studied fysics at Waterloo", ["studied physics at Waterloo"]),
        ("and I studied physics", ["and studied physics"]),
        ("###", []),
    ],
)
def test_a_quote_is_found_despite_slips_and_punctuation(quote, found):
    spans = FactWithEvidence(fact="f", substring_quote=[quote]).get_spans(CONTEXT)
    assert [CONTEXT[start:end] for start, end in spans] == found
