"""Arithmetic on text that a model wrote: numbers and a table of functions, in bounded time and memory."""

from __future__ import annotations

import ast
import math
import operator
from collections.abc import Callable
from typing import Any

MOST_CHARACTERS = 2_000
MOST_BITS = 10_000

_CONSTANTS = {"pi": math.pi, "e": math.e}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
# Under the names of numexpr, which LangChain's prompt tells the model to write for.
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(math, name) for name in "sin cos tan sinh cosh tanh sqrt exp expm1 hypot fmod".split()},
    **{name: getattr(math, name) for name in "log log2 log10 log1p".split()},
    **{f"arc{name}": getattr(math, f"a{name}") for name in "sin cos tan tan2 sinh cosh tanh".split()},
    "abs": lambda number: float(abs(number)),
    "floor": lambda number: float(math.floor(number)),
    "ceil": lambda number: float(math.ceil(number)),
    "round": lambda number: float(round(number)),
    "minimum": min,
    "maximum": max,
    "where": lambda condition, yes, no: yes if condition else no,
}


def evaluate_arithmetic(expression: str) -> Any:
    """Return the value of an expression, or raise `ValueError` with the reason that it has none."""
    if len(expression) > MOST_CHARACTERS:
        raise ValueError(f"the expression is longer than {MOST_CHARACTERS} characters")
    try:
        return _value(ast.parse(expression.strip(), mode="eval").body)
    except (SyntaxError, ArithmeticError, TypeError, RecursionError, MemoryError) as error:
        raise ValueError(str(error)) from error


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Constant(int() | float() as number):
            return number
        case ast.Name(name) if name in _CONSTANTS:
            return _CONSTANTS[name]
        case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(operand))
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]) if type(sign) in _OPERATORS:
            return _apply(sign, _value(left), _value(right))
        case ast.Call(ast.Name(name), arguments, []) if name in _FUNCTIONS:
            return _FUNCTIONS[name](*map(_value, arguments))
    raise ValueError(f"{ast.unparse(node)[:60]!r} is not arithmetic")


def _apply(sign: ast.AST, left: Any, right: Any) -> Any:
    if isinstance(left, int) and isinstance(right, int):
        bits: dict[type, int] = {
            ast.Pow: (abs(left) - 1).bit_length() * right if left else 0,
            ast.LShift: left.bit_length() + right,
            ast.Mult: left.bit_length() + right.bit_length(),
        }
        if bits.get(type(sign), 0) > MOST_BITS:
            raise ValueError(f"the result would have more than {MOST_BITS} bits")
    return _OPERATORS[type(sign)](left, right)
