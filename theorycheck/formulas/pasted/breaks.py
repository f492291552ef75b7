"""Where a row break or a wide space ends a statement, and where the formula goes on."""

from theorycheck.core.errors import shorten
from theorycheck.formulas.pasted.doubts import Attempt
from theorycheck.formulas.pasted.tokens import CLOSERS, END, OPENERS, RELATIONS, Gap, Token

ROW, SPACE = r"\\", r"\quad"
LINKS = ("if", r"\forall", "then", ":", "and", ROW, ",", ";", ".", SPACE)
"""What can stand between two statements. Of several in a row, the earliest here counts."""


def with_breaks(tokens: list[Token], attempt: Attempt) -> list[Token]:
    """With a sign for each gap that ends a statement."""
    marked: list[Token] = []
    depth, has_compared, ahead = 0, False, _comparisons_ahead(tokens)
    in_condition = False
    for place, token in enumerate(tokens):
        before = marked[-1] if marked else END
        is_starred = before.is_sign("*") and place > 1 and tokens[place - 2].is_sign("^")
        if token.gap == Gap.ROW:
            _check_row(before, token, depth, in_condition, attempt)
        in_condition |= place > 0 and token.is_sign("if", r"\forall")
        is_apart = token.gap or _follows_a_bound(marked, token, attempt)
        is_open = is_apart and (before.ends_operand or is_starred)
        if is_open and _starts_statement(token, ahead[place] if has_compared else None, attempt):
            if depth:
                raise attempt.error(
                    f"a break or a wide space stands before '{shorten(token.text)}' in brackets",
                    "put an operator there; a vector or a matrix cannot be read",
                )
            marked.append(Token("sign", ROW if token.gap == Gap.ROW else SPACE))
            has_compared = False
        elif token.gap == Gap.ROW and not depth and before.is_sign(",", ";", "."):
            if token.is_sign(*RELATIONS):
                marked.pop()
            else:
                marked.append(Token("sign", ROW))
        marked.append(token)
        depth += token.is_sign(*OPENERS) - token.is_sign(*CLOSERS)
        if not depth and token.is_sign(*RELATIONS, *LINKS):
            has_compared = token.is_sign(*RELATIONS)
    return marked


def _follows_a_bound(earlier: list[Token], token: Token, attempt: Attempt) -> bool:
    """In x <= 2 y <= 9 the least space may end a statement. It does not in 0 <= 2 y <= 9."""
    is_spaced = r"\," in token.space if attempt.is_latex else bool(token.space)
    if not (is_spaced and token.starts_operand and len(earlier) > 2):
        return False
    subject, sign, bound = earlier[-3:]
    return subject.kind != "number" and sign.is_sign(*RELATIONS) and bound.kind == "number"


def _check_row(
    before: Token, first: Token, depth: int, in_condition: bool, attempt: Attempt
) -> None:
    if before.is_sign("+", "-") and first.is_sign("+", "-"):
        raise attempt.error("a sign may be repeated across the row break", "keep only one")
    if depth and r"\begin" in first.space:
        raise attempt.error("rows in brackets are not one formula", "state each on its own")
    if in_condition and first.is_sign(*RELATIONS, "+", "-", "*", "/"):
        raise attempt.error(
            "a row may continue the claim or its hypothesis",
            "put the hypothesis after the last row",
        )


def _starts_statement(token: Token, comparison: Token | None, attempt: Attempt) -> bool:
    """`comparison` is the next in its row, if there was one before the gap too."""
    if not (token.starts_operand or token.is_sign("-")):
        return False
    if token.starts_operand and token.gap > Gap.SLIGHT:
        return True
    if comparison is None:
        return False
    if token.gap == Gap.ROW and "&" in comparison.space and "&" not in token.space:
        return True
    raise attempt.error(
        f"it is ambiguous whether a new statement starts at '{shorten(token.text)}'",
        "write 'and' between statements, and close up the space within one",
    )


def _comparisons_ahead(tokens: list[Token]) -> list[Token | None]:
    """For each token, the next comparison in its row and its statement."""
    found: list[Token | None] = [None]
    for token in reversed(tokens[1:]):
        is_end = token.gap == Gap.ROW or token.is_sign("if", r"\forall", "and", "then")
        found.append(None if is_end else token if token.is_sign(*RELATIONS) else found[-1])
    return found[::-1]
