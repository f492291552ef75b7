"""Random formulas, and the many ways in which people set them in LaTeX and PDFs give them back.

It shares only the tree with the reader. A spelling may be ambiguous, but never means anything else.
"""

import random
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from theorycheck import InputError
from theorycheck.formulas.parser import parse_chain
from theorycheck.formulas.tree import Binary, Call, Constant, Negation, Number, Relation, Variable

SUM, PRODUCT, SIGN, POWER, ATOM = range(5)
# The reader keeps a Greek letter as it was pasted, so each name has one form for each medium.
NAMES = {
    **{letter: ([letter, f"{{{letter}}}"], letter, [letter]) for letter in "abnuCK"},
    "x": (["x"], "x", ["x", "𝑥"]),
    "y": (["y"], "y", ["y", "𝑦"]),
    "delta": ([r"\delta", r"{\delta}"], "δ", ["δ", "𝛿"]),
    "mu_1": ([r"\mu_1", r"\mu_{1}", r"{\mu}_{1}", r"{\mu_1}"], "μ_1", ["μ₁", "µ₁"]),
    "Delta_i": ([r"\Delta_i", r"\Delta_{i}", r"{\Delta}_i"], "Δ_i", ["Δᵢ", "∆ᵢ"]),
    "T_k": (["T_k", "T_{k}"], "T_k", ["Tₖ", "𝑇ₖ"]),
    "mu_hat_j": ([r"\hat\mu_j", r"\hat{\mu}_{j}", r"\widehat{\mu_j}"], "μ_hat_j", ["μ̂ⱼ"]),
    "z_bar": ([r"\bar z", r"\bar{z}", r"\overline{z}"], "z_bar", ["z̄"]),
    "mu_star": ([r"\mu^*", r"\mu^\star", r"\mu^{\ast}", r"{\mu}^{*}"], "μ_star", ["μ^*"]),
    "s_prime": (["s'", r"s^\prime", r"s^{\prime}"], "s_prime", ["s′"]),
    "w_mplus1": (["w_{m+1}", "w_{m + 1}"], "w_mplus1", ["wₘ₊₁"]),
}
NUMBERS = ["1", "2", "3", "8", "10", "16", "0.5", "0.125", "2.75", "1000", "25000"]
RAISED = dict(zip("0123456789+-abnuxyt", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵃᵇⁿᵘˣʸᵗ", strict=True))
SIGNS = {
    "<=": ([r"\le", r"\leq", r"\leqslant", r"\stackrel{(a)}{\le}"], ["≤", "⩽"]),
    ">=": ([r"\ge", r"\geq", r"\geqslant"], ["≥", "⩾"]),
    "<": (["<", r"\lt"], ["<"]),
    "==": (["="], ["="]),
    "!=": ([r"\ne", r"\neq", r"\not="], ["≠"]),
}


def tree(rng, depth, names, is_latex):
    def inner(less=1, names=names):
        return tree(rng, depth - less - rng.randrange(2), names, is_latex)

    if depth <= 0:
        leaves = [Number(Fraction(rng.choice(NUMBERS))), Variable(rng.choice(names))]
        return rng.choices([*leaves, Constant("pi")], [7, 12, 1])[0]
    match kind := rng.choice([*"++--***//^^", "e", "minus", "call", "call", "pair", "sum", "mean"]):
        case "^" | "e":
            return Binary("^", Constant("E") if kind == "e" else inner(), inner(2))
        case "minus":
            return Negation(inner())
        case "call":
            name = rng.choice(["log", "log", "sqrt", "sqrt", "abs", "exp", "floor", "ceil", "sin"])
            return Call(name, (inner(),))
        case "pair":
            return Call(rng.choice(["min", "max", "kl"]), (inner(), inner()))
        case "mean":
            return Call(rng.choice(["mean", "variance"]), (inner(),))
        case "sum":
            ends = Number(Fraction(1)), rng.choice([Variable("n"), Constant("inf")])
            term = inner(names=[*names, *"tttt"])
            return Call("sum", (term, Variable("t"), *ends)) if is_latex else inner()
    return Binary(kind, inner(), inner())


@dataclass
class Set:
    text: str
    level: int
    is_open: bool = False
    """Whether it ends in an operator without brackets, which would take in what follows."""


class Setter:
    def __init__(self, rng, is_latex):
        self.rng, self.is_latex = rng, is_latex

    def pick(self, latex, pdf=None):
        return self.rng.choice(latex if self.is_latex or pdf is None else pdf)

    def bracket(self, text):
        sizes = [("", ""), ("", ""), (r"\left", r"\right"), (r"\bigl", r"\bigr"), (r"\Big",) * 2]
        (left, right), (opener, closer) = (
            self.pick(sizes, sizes[:1]),
            self.pick(["()"] * 5 + ["[]"]),
        )
        return f"{left}{opener}{text}{right}{closer}"

    def at_least(self, level, node, may_be_open=False):
        found = self.set(node)
        fits = found.level >= level and (may_be_open or not found.is_open)
        return found if fits else Set(self.bracket(found.text), ATOM)

    def set(self, node):
        match node:
            case Number(value):
                return Set(self.number(value), ATOM)
            case Constant(name):
                latex, pdf = {"pi": (r"\pi ", "π"), "inf": (r"\infty ", "∞"), "E": "ee"}[name]
                return Set(self.pick([latex], [pdf]), ATOM)
            case Variable(name):
                latex, _, pdf = NAMES.get(name, ([name], name, [name]))
                return Set(self.pick([f"{spelling} " for spelling in latex], pdf), ATOM)
            case Negation(operand):
                found = self.at_least(POWER, operand, may_be_open=True)
                return Set(self.pick("-", "−–") + found.text, SIGN, found.is_open)
            case Binary("+" | "-" as sign, left, right):
                first, second = self.at_least(SUM, left), self.at_least(PRODUCT, right, True)
                text = self.bracket(second.text) if second.text[0] in "-−–" else second.text
                sign = self.pick([sign, f" {sign} "], [f" {sign} ".replace("-", "−")])
                return Set(first.text + sign + text, SUM, second.is_open)
            case Binary(sign, left, right):
                return {"*": self.product, "/": self.quotient, "^": self.power}[sign](left, right)
        return self.call(node.name, *node.arguments)

    def number(self, value):
        if value.denominator > 1:
            return str(float(value)).replace(".", self.pick([".", ".", "{,}"], ["."]))
        return f"{int(value):,}".replace(",", self.pick(["", r"\,", "{,}"], ["", "\u2009"]))

    def product(self, left, right):
        first, second = self.at_least(PRODUCT, left), self.at_least(POWER, right, True)
        signs = [r" \cdot ", r"\times ", " ", " ", r"\,", ""], [" · ", "×", "⋅", " ", ""]
        sign = self.pick(*signs)
        if second.text.lstrip("{")[0].isdigit() or (second.text[0].isalpha() and not sign):
            sign = self.pick(signs[0][:2], signs[1][:3]) if second.text[0] not in "abnxy" else sign
        return Set(first.text + sign + second.text, PRODUCT, second.is_open)

    def quotient(self, above, below):
        if self.is_latex and self.rng.random() < 0.8:
            a, b = self.set(above).text, self.set(below).text
            forms = [rf"\{name}{{{a}}}{{{b}}}" for name in ("frac", "frac", "dfrac", "tfrac")]
            forms += [rf"{{{a} \over {b}}}"]
            forms += [rf"\frac {a}{b}"] * 3 * (len(a.strip()) == len(b.strip()) == 1)
            return Set(self.pick(forms), POWER)
        a, b = self.at_least(PRODUCT, above), self.at_least(POWER, below)
        return Set(a.text + self.pick(["/", " / "], ["/", "∕", " ÷ "]) + b.text, PRODUCT)

    def power(self, base, exponent):
        text = self.set(exponent).text
        if self.is_latex:
            is_short = len(text.strip()) == 1 or text == r"\delta "
            raised = "^" + self.pick([f"{{{text}}}", *[text] * is_short])
        elif (
            set(flat := text.replace(" ", "").replace("−", "-")) <= set(RAISED) and "  " not in text
        ):
            raised = "".join(map(RAISED.get, flat))
        else:
            raised = f"^({text})"
        if self.is_latex and base == Variable("Delta_i") and self.rng.random() < 0.5:
            return Set(rf"\Delta{raised}_i ", POWER)
        found = self.at_least(ATOM, base).text
        # A raised star would be a second superscript, and papers differ on E(X + Y)^2.
        if (isinstance(base, Call) and base.name in ("mean", "variance")) or "^" in found[-9:]:
            found = self.bracket(found)
        return Set(found + raised, POWER)

    def call(self, name, *arguments):
        inside = self.pick([", ", ", ", ", ", r",\,"], [", "]).join(
            self.set(argument).text for argument in arguments
        )
        fences = {
            "abs": ([r"|@|", r"\left|@\right|", r"\lvert @\rvert ", r"\big|@\big|"], ["|@|"]),
            "floor": ([r"\lfloor @\rfloor ", r"\left\lfloor @\right\rfloor "], ["⌊@⌋"]),
            "ceil": ([r"\lceil @\rceil ", r"\Bigl\lceil @\Bigr\rceil "], ["⌈@⌉"]),
            "sqrt": ([r"\sqrt{@}"], ["√(@)"]),
            "min": ([r"\min(@)", r"\min\{@\}", r"\min\left\{@\right\}"], [" min(@)", " min{@}"]),
            "max": ([r"\max(@)", r"\max\{@\}", r"\max\big(@\big)"], [" max(@)", " max{@}"]),
            "kl": ([r"\mathrm{kl}(@)", r"\operatorname{KL}\left(@\right)"], [" kl(@)"]),
            "mean": ([r"\mathbb{E}[@]", r"\mathbb E\left[@\right]", r"\mathbf{E}[@]"], ["𝔼[@]"]),
            "variance": ([r"\mathrm{Var}(@)", r"{\rm Var}[@]", r"\mathbb{V}(@)"], [" Var(@)"]),
        }
        if name in fences:
            return Set(self.pick(*fences[name]).replace("@", inside), ATOM)
        if name == "sum":
            last, term = self.set(arguments[3]).text, self.at_least(PRODUCT, arguments[0], True)
            ends = [f"_{{t=1}}^{{{last}}}", f"_{{t = 1}}^{last}", f"^{last}_{{t=1}}"]
            operator = self.pick([r"\sum", r"\sum\limits", r"\displaystyle\sum"]) + self.pick(ends)
            # A sum reaches to the next + or -, so it is bracketed wherever something follows.
            return Set(f"{operator} {term.text}", POWER, is_open=True)
        word = self.pick(["log", "ln"]) if name == "log" else name
        word = self.pick([f"\\{word}"], [f" {word}"])
        if isinstance(arguments[0], Variable) and self.rng.random() < 0.6:
            return Set(f"{word} {inside}", POWER, is_open=self.rng.random() < 0.5)
        return Set(word + self.bracket(inside), ATOM)

    def display(self, chains):
        """Each chain is sides with signs between them."""
        rows = []
        for first, *rest in chains:
            links = zip(rest[::2], rest[1::2], strict=True)
            steps = [f"{self.pick(*SIGNS[sign])} {self.set(side).text}" for sign, side in links]
            rows.append((self.set(first).text, steps))
        if self.is_latex and self.rng.random() < 0.4:
            name, end = self.pick(["align", "align*", "aligned"]), self.pick(["", r"\nonumber"])
            row_break = f" {end}" + self.pick([r"\\", r"\\[2pt]"]) + "\n"
            body = row_break.join(f"{a} &{f'{row_break} &'.join(steps)}" for a, steps in rows)
            return f"\\begin{{{name}}}\n{body}{self.pick(['', '.', ','])}\n\\end{{{name}}}"
        between = self.pick([r" \quad\text{and}\quad ", r" \text{ and } "], [" and "])
        body = between.join(" ".join([first, *steps]) for first, steps in rows)
        # A space of no width marks as pasted a line of a PDF that has no special character.
        return self.pick(["$@$", r"\[ @. \]", r"\(@\)", "$$@$$"], ["@\u200b"]).replace("@", body)


def renamed(node):
    """With the names that a PDF gives."""
    match node:
        case Variable(name):
            return Variable(NAMES[name][1]) if name in NAMES else node
        case Negation(operand):
            return Negation(renamed(operand))
        case Binary(sign, left, right):
            return Binary(sign, renamed(left), renamed(right))
        case Call(name, arguments):
            return Call(name, tuple(map(renamed, arguments)))
    return node


def cases(count, seed):
    """Pairs of a text and the relations that it states."""
    rng = random.Random(seed)
    for _ in range(count):
        is_latex, chains = rng.random() < 0.65, []
        for _ in range(rng.choice([1] * 6 + [2])):
            chain = [tree(rng, rng.randint(1, 4), list(NAMES), is_latex)]
            for _ in range(rng.choice([1, 1, 1, 2])):
                chain += [
                    rng.choice(list(SIGNS)),
                    tree(rng, rng.randrange(3), list(NAMES), is_latex),
                ]
            chains.append(chain)
        shown = chains if is_latex else [list(map(renamed, chain)) for chain in chains]
        links = [Relation(*c[at : at + 3]) for c in shown for at in range(0, len(c) - 1, 2)]
        yield Setter(rng, is_latex).display(chains), tuple(links)


def round_trips(count, seed, read=parse_chain):
    """How many are read, refused and misread, and the texts of the last."""
    tally, misread = Counter(), []
    for text, links in cases(count, seed):
        try:
            outcome = "read" if read(text) == links else "misread"
        except InputError:
            outcome = "refused"
        tally[outcome] += 1
        misread += [text] * (outcome == "misread")
    return tally, misread
