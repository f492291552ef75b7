"""A tree laid out as mathematics: fractions, roots, scripts, and the places to break a line.

The boxes are named after MathML's elements. `mathml` and `tex` each write them out.
"""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from theorycheck.formulas.functions import FUNCTIONS, SIGNATURES
from theorycheck.formulas.logic import FORMS, is_entry, is_statement, name_of
from theorycheck.formulas.printing import (
    ATOM,
    POWER,
    PRODUCT,
    SUM,
    decimal_text,
    precedence,
    text_of,
)
from theorycheck.formulas.tree import (
    Binary,
    Call,
    Constant,
    Formula,
    Items,
    Negation,
    Number,
    Variable,
)


class Box(NamedTuple):
    kind: str
    text: str = ""
    parts: tuple["Box", ...] = ()


BREAK = Box("break")
"""A line may end here."""
THIN = Box("space")

GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "eps": "ε", "epsilon": "ε", "zeta": "ζ",
    "eta": "η", "theta": "θ", "kappa": "κ", "lambda": "λ", "mu": "μ", "nu": "ν", "xi": "ξ",
    "pi": "π", "rho": "ρ", "sigma": "σ", "tau": "τ", "phi": "φ", "chi": "χ", "psi": "ψ",
    "omega": "ω", "Gamma": "Γ", "Delta": "Δ", "Theta": "Θ", "Lambda": "Λ", "Xi": "Ξ", "Pi": "Π",
    "Sigma": "Σ", "Phi": "Φ", "Psi": "Ψ", "Omega": "Ω",
}  # fmt: skip
SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "<": "<", ">": ">", "+": "+", "-": "−"}

_CONSTANTS = {"pi": Box("letter", "π"), "E": Box("word", "e"), "inf": Box("word", "∞")}
_FENCES = {name: function.fences for name, function in FUNCTIONS.items() if function.fences}
_LARGE = {"sum": "∑", "prod": "∏", "integral": "∫"}
_OVER = {"max_over": "max", "min_over": "min", "median_over": "median"}
_OF_CHANCE = {"prob": ("P", "()"), "mean": ("E", "[]"), "variance": ("Var", "()")}
_WORDS = {"forall": "for all", "exists": "for some"}
_ACCENTS = {"hat": "^", "tilde": "~", "bar": "¯"}
_NAME = re.compile(r"([^\W\d_]+)(\d*)((?:_[^\W_]+)*)")
# In characters. Past _LONG a part is laid out so that lines can break inside it.
_SHORT, _LONG = 11, 44


def sign(typed: str) -> list[Box]:
    """A comparison, a plus or a minus between two parts."""
    return [BREAK, Box("operator", SIGNS[typed])]


def lay_out(node: Formula, *, inline: bool = False) -> list[Box]:
    """With `inline`, short fractions take a slash, so that they fit in a line of prose."""
    return _boxes(node, _SHORT if inline else 0)


def _boxes(node: Formula, slashed: int) -> list[Box]:
    """Fractions whose parts are at most `slashed` characters wide take a slash."""
    match node:
        case Number(value):
            return _number(value)
        case Variable(name):
            return [_name(name)]
        case Constant(name):
            return [_CONSTANTS[name]]
        case Negation(operand):
            return [Box("sign", "−"), *_term(operand, slashed)]
        case Binary("^", base, exponent):
            return _power(base, _row(_boxes(exponent, _LONG)), slashed)
        case Binary("/", top, bottom):
            return _quotient(top, bottom, slashed)
        case Binary("*", left, right):
            return _product(left, right, slashed)
        case Binary(operator, left, right):
            return [*_boxes(left, slashed), *sign(operator), *_term(right, slashed)]
        case Items(items):
            return _fenced(_listed(_boxes(i, max(slashed, _SHORT)) for i in items), node, "[]")
        case Call() if is_statement(node) and _is_well_formed(node):
            return _statement(node, slashed)
        case Call() if is_entry(node) and not name_of(node).endswith("_of"):
            indices = _row(_listed(_boxes(index, _LONG) for index in node.arguments))
            family = _name(name_of(node))
            if family.kind == "sub":
                return [family, Box("fence", "[]", (indices,))]
            return [Box("sub", parts=(family, indices))]
        case Call():
            return _call(node, slashed)


def _is_well_formed(statement: Call) -> bool:
    sizes = {"forall": (2, 4), "exists": (2, 4), "implies": (2,), "not": (1,), "defined": (1,)}
    return len(statement.arguments) in sizes.get(statement.name, (len(statement.arguments),))


def _words(text: str) -> list[Box]:
    return [BREAK, Box("text", text)]


def _statement(statement: Call, slashed: int) -> list[Box]:
    def part(node: Formula) -> list[Box]:
        is_plain = not is_statement(node) or node.name in SIGNS
        return _boxes(node, slashed) if is_plain else _fenced(_boxes(node, slashed), node)

    name, (first, *others) = statement.name, statement.arguments
    if name in _WORDS:
        index, *ends = (_boxes(other, _SHORT) for other in others)
        within = [*ends[0], *sign("<="), *index, *sign("<="), *ends[1]] if ends else index
        return [*part(first), *_words(_WORDS[name]), *within]
    if name == "not":
        return [*_words(name), *_fenced(_boxes(first, slashed), first)]
    if name == "defined":
        return [*part(first), *_words("exists")]
    joint = sign(name) if name in SIGNS else _words(name)
    return [*part(first), *(box for other in others for box in (*joint, *part(other)))]


def _number(value: Fraction) -> list[Box]:
    digits, _, exponent = decimal_text(value).partition("e")
    if not exponent:
        return [Box("number", digits)]
    power = Box("sup", parts=(Box("number", "10"), Box("number", exponent.replace("-", "−"))))
    return [power] if digits == "1" else [Box("number", digits), Box("tight", "·"), power]


def _name(name: str) -> Box:
    """`kappa0` and `mu_hat_i` become symbols with scripts; `kl_ucb` stays as it is."""
    found = _NAME.fullmatch(name)
    if not found or len(letter := GREEK.get(found[1], found[1])) > 1:
        return Box("word", name)
    symbol, below, starred = Box("letter", letter), [], False
    for part in filter(None, [found[2], *found[3].split("_")]):
        if part in _ACCENTS:
            symbol = Box("accent", _ACCENTS[part], (symbol,))
        elif part == "star" and not starred:
            starred = True
        else:
            below.append([Box("number", part) if part.isdecimal() else _name(part)])
    if below:
        symbol = Box("sub", parts=(symbol, _row(_listed(below))))
    return Box("sup", parts=(symbol, Box("tight", "∗"))) if starred else symbol


def _power(base: Formula, exponent: Box, slashed: int) -> list[Box]:
    boxes = _boxes(base, slashed)
    if _binding(base) < ATOM or boxes[0].kind == "sup" or _is_call(base, "sqrt"):
        boxes = _fenced(boxes, base)
    *before, last = boxes
    if last.kind == "sub":
        return [*before, Box("subsup", parts=(*last.parts, exponent))]
    return [*before, Box("sup", parts=(last, exponent))]


def _quotient(top: Formula, bottom: Formula, slashed: int) -> list[Box]:
    if _is_stacked(top, bottom, slashed):
        rows = (_row(_boxes(part, _LONG)) for part in (top, bottom))
        return [Box("fraction", parts=tuple(rows))]
    above = _factor(top, slashed)
    below = _operand(bottom, POWER, slashed)
    return [*above, *[BREAK] * (_size(top) > _SHORT), Box("tight", "/"), *below]


def _is_stacked(top: Formula, bottom: Formula, slashed: int) -> bool:
    return slashed < max(_size(top), _size(bottom)) <= _LONG


def _product(left: Formula, right: Formula, slashed: int) -> list[Box]:
    first = _factor(left, slashed)
    second = _boxes(right, slashed)
    if _binding(right) < POWER and not _is_fraction(second):
        second = _fenced(second, right)
    before, after = _edge(first[-1]), _edge(second[0])
    # Side by side, 2 and 3 would read as 23, 2 and 1/3 as a mixed number, and f*(x) as a call.
    ambiguous = (
        after.kind in ("number", "fraction")
        or before.kind == "word"
        or (after.kind == "word" and len(after.text) > 1)
        or (before.kind == "letter" and before.text in "fgh" and after.kind in ("fence", "open"))
    )
    joint = [Box("tight", "·")] if ambiguous else [THIN] * (after.kind == "function")
    return [*first, *[BREAK] * (_size(left) + _size(right) > _LONG // 2), *joint, *second]


def _factor(node: Formula, slashed: int) -> list[Box]:
    """What stands left of a product or a slash."""
    boxes = _operand(node, PRODUCT, slashed)
    has_slash = _is_quotient(node) and not _is_fraction(boxes)
    return _fenced(boxes, node) if has_slash else boxes


def _call(call: Call, slashed: int) -> list[Box]:
    match call:
        case Call("sqrt", (inner,), ()) if _size(inner) <= _LONG:
            # With no maths font a root sign stays short, and would seem to cover a numerator alone.
            return [Box("root", parts=(_row(_boxes(inner, _LONG)),))]
        case Call("sqrt", (inner,), ()):
            return _power(inner, Box("number", "1/2"), slashed)
        case Call(name, (inner,), ()) if name in _FENCES:
            return _fenced(_boxes(inner, slashed), inner, _FENCES[name])
        case Call(name, (term, Variable(index), first, last), ()) if name in _LARGE | _OVER:
            low, high = (_boxes(end, max(slashed, _SHORT)) for end in (first, last))
            body = _operand(term, PRODUCT, slashed)
            if name in _OVER:
                within = _row([*low, *sign("<="), _name(index), *sign("<="), *high])
                return [Box("sub", parts=(Box("function", _OVER[name]), within)), THIN, *body]
            if name == "integral":
                body += [THIN, Box("word", "d"), _name(index)]
            else:
                low = [_name(index), Box("operator", "="), *low]
            return [Box("sum", _LARGE[name], (_row(low), _row(high))), *body]
        case Call(name, points) if name.removesuffix("[]").endswith("_of"):
            # As `check` names a paper's N_k(t).
            listed = _listed(_boxes(argument, _LONG) for argument in points)
            return [_name(name.rpartition("_of")[0]), *_fenced(listed, call)]
        case Call("indicator", (event,), ()):
            return [Box("number", "1"), *_fenced(_boxes(event, slashed), event, "{}")]
        case Call(name, (inner,), ()) if name in _OF_CHANCE:
            symbol, fences = _OF_CHANCE[name]
            return [Box("function", symbol), *_fenced(_boxes(inner, slashed), inner, fences)]
        case Call("diff", (function, Variable(name)), ()):
            partial = Box("word", "∂")
            operator = Box("fraction", parts=(partial, _row([partial, _name(name)])))
            return [operator, *_operand(function, ATOM, slashed)]
    # The arguments of a law or a policy are settings, and read best on one line.
    flat = slashed if call.name in SIGNATURES or call.name in FORMS else _LONG
    arguments = [_boxes(argument, flat) for argument in call.arguments]
    named = [[_name(k), Box("operator", "="), *_boxes(v, flat)] for k, v in call.keywords]
    head = Box("letter" if len(call.name) == 1 else "function", call.name)
    return [head, *_fenced(_listed([*arguments, *named]), call)]


def _operand(node: Formula, least: int, slashed: int) -> list[Box]:
    boxes = _boxes(node, slashed)
    return boxes if _binding(node) >= least else _fenced(boxes, node)


def _term(node: Formula, slashed: int) -> list[Box]:
    """What follows a plus or a minus."""
    boxes = _boxes(node, slashed)
    return _fenced(boxes, node) if precedence(node) == SUM or boxes[0].kind == "sign" else boxes


def _binding(node: Formula) -> int:
    """Like `precedence`, but for the node as it is laid out."""
    if _is_call(node, *_LARGE, *_OVER, "diff"):
        return SUM
    if isinstance(node, Number) and len(_number(node.value)) > 1:
        return PRODUCT
    return precedence(node)


def _fenced(boxes: Sequence[Box], node: Formula, fences: str = "()") -> list[Box]:
    """Brackets that grow with what they hold; round a long part, two that can be lines apart."""
    if _size(node) <= _LONG // 2 or BREAK not in boxes:
        return [Box("fence", fences, (_row(boxes),))]
    size = (Box("tall"),) * any(map(is_tall, boxes))
    return [Box("open", fences[0], size), *boxes, Box("close", fences[1], size)]


def is_tall(box: Box) -> bool:
    return box.kind in ("fraction", "sum", "tall") or any(map(is_tall, box.parts))


def _listed(entries: Iterable[Sequence[Box]]) -> list[Box]:
    return [box for entry in entries for box in (Box("comma", ","), BREAK, *entry)][2:]


def _row(boxes: Sequence[Box]) -> Box:
    kept = tuple(box for box in boxes if box != BREAK)
    return kept[0] if len(kept) == 1 else Box("row", parts=kept)


def _edge(box: Box) -> Box:
    """The symbol that carries the scripts."""
    return _edge(box.parts[0]) if box.kind in ("sup", "sub", "subsup", "accent") else box


def _size(node: Formula) -> int:
    """Roughly how many characters wide it is when typeset."""
    text = re.sub("[A-Za-z]+", lambda word: GREEK.get(word[0], word[0]), text_of(node))
    return len(re.sub(r"[*^_ ]|sqrt\(", "", text))


def _is_call(node: Formula, *names: str) -> bool:
    return isinstance(node, Call) and node.name in names


def _is_quotient(node: Formula) -> bool:
    return isinstance(node, Binary) and node.operator == "/"


def _is_fraction(boxes: Sequence[Box]) -> bool:
    return [box.kind for box in boxes] == ["fraction"]
