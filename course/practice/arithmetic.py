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
    r"([+-]?) *([\d.,]*\d(?: \d{3})*(?:e[+-]?\d+)?)\.? *(%|percent\b)? *"
    r"(?!.*\b(?:hundred|thousand|million|lower|less|fewer|below|k|e)\b)[a-z°µ/. ]*"
)
# How a sum is written on paper, and how Python wants it.
_HABITS = (
    (r"^.*[=≈]", ""),  # "t = 4.3", or the working and then its result
    (r"^ *(about|around|roughly|approximately|approx\.?|~)? *(±|\+/-)?", ""),
    (r"\b(np|math)\.", ""),
    (r"(sqrt|\bln|\blog|\bexp) *(\d*\.?\d+)(?![\d.(])", r"\1(\2)"),
    (r"(?<=[\d)]) *x *(?=[-\d.(])", "*"),
    (r"(?<![a-z])(?<![a-z]\d)([\d)]) *(?=\(|(sqrt|ln|log|exp)\(|e *\*\*)", r"\1*"),
)
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(,\d{3})+(?!\d)")
# In a blank, "5-7" and "1/2" are left for the sentence's reader.
_SUM_IN_A_BLANK = re.compile(r"((?=.*(?:[(*×^√]|\d *\+|\.\d+ */ *\d)).*[\d)])([ %a-z]*)")


def readings(typed: str, *, percent: bool = False) -> list[Decimal]:
    """Return what the text may mean: "1,250" has two meanings, and "soon" none.

    "40%" is 0.4, unless it is a `percent` that was asked for.
    """
    if len(typed) > _LONGEST:
        return []
    text = typed.lower().translate(_SIGNS)
    for written, meant in _HABITS:
        text = re.sub(written, meant, text).strip()
    if not (alone := _ALONE.fullmatch(text)):
        grouped = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), text)
        sums = dict.fromkeys(each.replace(",", ".") for each in (grouped, text))
        found = [result for each in sums for result in _result(each)]
    else:
        found = _number(alone[2], negative=alone[1] == "-", share=bool(alone[3]) and not percent)
    return [each for each in found if math.isfinite(each)]


def _number(digits: str, *, negative: bool, share: bool) -> list[Decimal]:
    try:
        number = number_at([digits], 0)
        found = [-each if negative else each for each in number[0].readings] if number else []
        return [each.scaleb(-2) if share else each for each in found]
    except ArithmeticError:  # an exponent too large for a Decimal
        return []


def _result(arithmetic: str) -> list[Decimal]:
    try:
        return [Decimal(f"{calculated(arithmetic):.12g}")]
    except (SyntaxError, ValueError, ArithmeticError, RecursionError):
        return []


def worked_out(blank: str) -> str:
    """Put a sum's result in its place in a blank.

    It gets three digits, since every digit is judged and the sum's own numbers may be rounded.
    """
    found = _SUM_IN_A_BLANK.fullmatch(blank[:_LONGEST].strip())
    results = readings(found[1]) if found else []
    return f"{to_digits(results[0], 3)}{found[2]}" if found and results else blank


def to_digits(number: Decimal, count: int) -> str:
    return f"{Decimal(f'{number:.{count - 1}e}'):f}"


def calculated(arithmetic: str) -> float:
    return _value(ast.parse(arithmetic.translate(_SIGNS), mode="eval").body)


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.Name("e"):
            return math.e
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_value(operand))
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_value(left), _value(right))
        case ast.Call(ast.Name(name), [argument], []) if name in _FUNCTIONS:
            return _FUNCTIONS[name](_value(argument))
    raise ValueError("not arithmetic")
