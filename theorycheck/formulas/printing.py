"""A tree as text that parses back to the same tree."""

from decimal import Decimal, localcontext
from fractions import Fraction

from theorycheck.formulas.tree import (
    COMPARISONS,
    ENTRY,
    HOLDS,
    Binary,
    Call,
    Constant,
    Formula,
    Items,
    Negation,
    Number,
    Relation,
    Variable,
    map_children,
    number,
)

OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN, POWER, ATOM = range(9)
_STATEMENTS = {"or": OR, "and": AND, "not": NOT, **dict.fromkeys(COMPARISONS, COMPARISON)}
_PRECEDENCE = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "^": POWER}


def text_of(node: Formula | Relation) -> str:
    match node:
        case Relation(statement, operator) if operator == HOLDS:
            return text_of(statement)
        case Relation(left, operator, right):
            return f"{text_of(left)} {operator} {text_of(right)}"
        case Number(value):
            return decimal_text(value)
        case Variable(name) | Constant(name):
            return name
        case Negation(operand):
            return f"-{_bracketed(operand, SIGN)}"
        case Binary("^", base, exponent):
            return f"{_bracketed(base, ATOM)}^{_bracketed(exponent, SIGN)}"
        case Binary(operator, left, right):
            level = _PRECEDENCE[operator]
            sign = f" {operator} " if level == SUM else operator
            return f"{_bracketed(left, level)}{sign}{_bracketed(right, level + 1)}"
        case Call("not", (statement,), ()):
            return f"not ({text_of(statement)})"
        case Call(name, arguments) if name in _STATEMENTS and name != "not":
            return f" {name} ".join(_bracketed(part, _STATEMENTS[name] + 1) for part in arguments)
        case Call(name, indices) if name.endswith(ENTRY):
            return f"{name.removesuffix(ENTRY)}[{', '.join(map(text_of, indices))}]"
        case Call(name, arguments, keywords):
            named = (f"{key}={text_of(value)}" for key, value in keywords)
            return f"{name}({', '.join([*map(text_of, arguments), *named])})"
        case Items(items):
            return f"[{', '.join(map(text_of, items))}]"


def precedence(node: Formula) -> int:
    if isinstance(node, Binary):
        return _PRECEDENCE[node.operator]
    if isinstance(node, Call):
        return _STATEMENTS.get(node.name, ATOM)
    return SIGN if isinstance(node, Negation) else ATOM


def decimal_text(value: Fraction) -> str:
    """Every digit of a terminating decimal."""
    if value.denominator == 1 and 0 <= value.numerator < 10**6:
        return str(value.numerator)
    with localcontext(prec=value.numerator.bit_length() + value.denominator.bit_length() + 1):
        decimal = (Decimal(value.numerator) / value.denominator).normalize()
    positional, scientific = f"{decimal:f}", f"{decimal:e}".replace("+", "")
    return scientific if len(scientific) + 4 < len(positional) else positional


def _bracketed(node: Formula, least: int) -> str:
    return text_of(node) if precedence(node) >= least else f"({text_of(node)})"


def tidied(node: Formula) -> Formula:
    """Without the zeros, ones and small sums that substitution leaves, which hinder a reader."""
    match node := map_children(node, tidied):
        case Binary("+", Number(0), kept) | Binary("*", Number(1), kept):
            return kept
        case Binary("+" | "-", kept, Number(0)) | Binary("*" | "/" | "^", kept, Number(1)):
            return kept
        case Binary("-", left, Negation(right)):
            return tidied(Binary("+", left, right))
        case Binary("/", top, Binary("/", Number(1), bottom)):
            return tidied(Binary("*", top, bottom))
        case Binary("*", top, Binary("/", Number(1), bottom)):
            return Binary("/", top, bottom)
        case Binary("+", Binary("+", rest, a), b) if (x := _ratio(a)) and (y := _ratio(b)):
            return Binary("+", rest, number(x + y))
    return node


def _ratio(node: Formula) -> Fraction | None:
    match node:
        case Number(value):
            return value
        case Binary("/", Number(top), Number(bottom)) if bottom:
            return top / bottom
    return None
