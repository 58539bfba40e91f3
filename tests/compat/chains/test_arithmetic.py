import pytest

from langchain_compat.chains.arithmetic import evaluate_arithmetic


def test_whole_numbers_do_not_overflow():
    assert evaluate_arithmetic("2**64 * 3") == 3 << 64


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("__import__('os').getpid()", "is not arithmetic"),
        ("(1).__class__", "is not arithmetic"),
        ("'a' * 9", "is not arithmetic"),
        ("[1] * 9", "is not arithmetic"),
        ("9**9**9", "bits"),
        ("1 << 10**9", "bits"),
        ("(2**9000) * (2**9000)", "bits"),
        ("10.0**400", "range"),
        ("1/0", "zero"),
        ("1 +", "syntax"),
        ("1+" * 1500 + "1", "longer than"),
    ],
)
def test_anything_else_is_refused_with_the_reason(expression, reason):
    with pytest.raises(ValueError, match=reason):
        evaluate_arithmetic(expression)
