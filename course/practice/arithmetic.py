"""Read what is typed into a number's box: a number, or the sum that gives it."""

import ast
import math
import operator
import re
from collections.abc import Callable
from decimal import Decimal

from course.sentences.numbers import number_at

_LONGEST = 600
_SIGNS = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "^": "**", "²": "**2", "√": "sqrt"}
    | {"[": "(", "]": ")", "$": "", "€": ""}
)
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sqrt": math.sqrt,
    "exp": math.exp,
    "log": math.log,
    "ln": math.log,
    "abs": abs,
}
# Words after a number are its unit, unless they change its size or its sign.
_ALONE = re.compile(
    r"([+-]?) *([\d.,]*\d(?:e[+-]?\d+)?)\.? *(%|percent\b)? *"
    r"(?!.*\b(?:hundred|thousand|million|lower|less|fewer|below|k)\b)[a-z°µ/ ]*"
)


def readings(typed: str, *, percent: bool = False) -> list[Decimal]:
    """Return what the text may mean: "1,250" has two meanings, and "soon" none.

    "40%" is 0.4, unless it is a `percent` that was asked for.
    """
    if len(typed) > _LONGEST:
        return []
    text = re.sub(r"√([\d.]+)", r"√(\1)", typed.lower()).replace(" x ", " * ").translate(_SIGNS)
    text = re.sub(r"\b(np|math)\.", "", text).strip().lstrip("=≈ ")
    try:
        if not (alone := _ALONE.fullmatch(text)):
            found = [Decimal(f"{calculated(text):.12g}")]
        elif number := number_at([alone[2]], 0):
            found = [-each if alone[1] == "-" else each for each in number[0].readings]
            found = [each.scaleb(-2) if alone[3] and not percent else each for each in found]
        else:
            return []
    except (SyntaxError, ValueError, ArithmeticError, RecursionError):
        return []
    return [each for each in found if math.isfinite(each)]


def worked_out(blank: str) -> str:
    """Put a sum's result in its place in a blank. "5-7" and "1/2" are left for the reader."""
    found = re.fullmatch(r"(.+[(*×+].*[\d)])([ %a-z]*)", blank[:_LONGEST].strip())
    results = readings(found[1]) if found else []
    return f"{Decimal(f'{results[0]:.4g}'):f}{found[2]}" if found and results else blank


def calculated(arithmetic: str) -> float:
    return _value(ast.parse(arithmetic.translate(_SIGNS), mode="eval").body)


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_value(operand))
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_value(left), _value(right))
        case ast.Call(ast.Name(name), [argument], []) if name in _FUNCTIONS:
            return _FUNCTIONS[name](_value(argument))
    raise ValueError("not arithmetic")
