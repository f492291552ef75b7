"""What every HTML page shares: the layout, the stylesheet, and the filters of its templates.

A page's template extends `layout.html`, and may import `table` and `figure` from `parts.html`.
"""

import re
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from theorycheck.formulas.boxes import Box
from theorycheck.formulas.mathml import mathml_of
from theorycheck.formulas.prose import Span, plain_text, printable, spans
from theorycheck.render.cells import cell_text, columns_of, entry_text, is_figure


def page(template: str, **values: object) -> str:
    """Fill in a template of the `templates` folder. Every value is escaped."""
    return _environment().get_template(template).render(values)


def prose(text: str, links: Mapping[str, str] | None = None, *, inline: bool = True) -> Markup:
    """Text with its formulas typeset. A quoted key of `links` becomes a link to its value."""
    parts = list(spans(text, inline=inline))
    # A browser would let a full stop fall to the line after its formula.
    for position, (before, after) in enumerate(pairwise(list(parts))):
        if before.boxes and before.text not in (links or {}) and _is_stop(after):
            stop = Box("punctuation", after.text[0])
            parts[position] = before._replace(boxes=(*before.boxes, stop))
            parts[position + 1] = after._replace(text=after.text[1:])
    return Markup().join(_span(span, links or {}) for span in parts)


def _is_stop(span: Span) -> bool:
    return span.kind == "words" and span.text[0] in ".,;:"


def _span(span: Span, links: Mapping[str, str]) -> Markup:
    if span.kind == "words":
        return escape(span.text)
    if span.text in links:
        return Markup('<a class="id" href="{}">{}</a>').format(links[span.text], span.text)
    if span.kind == "code":
        return Markup("<code>{}</code>").format(span.text)
    return Markup(mathml_of(span.boxes))


def _printable(value: object) -> object:
    return printable(value) if type(value) is str else value


def _svg_address(svg: bytes) -> Markup:
    """A third of the size that Matplotlib's file has in base 64. Text between tags is kept."""
    drawing = re.sub(r"(?s)^.*?(?=<svg)|<metadata>.*?</metadata>|(?<=>)\n *", "", svg.decode())
    drawing = re.sub(r"<[^>]*>", lambda tag: _compact(tag[0]), drawing)
    return Markup("data:image/svg+xml," + quote(drawing, safe="<>=' /:;,()*{}"))


def _compact(tag: str) -> str:
    tag = re.sub(r"(?<=\d\.\d\d)\d+|(?<=<g) id=\S+\"| transform=\"rotate\(-0 .*?\"|'", "", tag)
    return re.sub(r"\s+(?=[ML] )|(?<=[ML:;]) ", "", " ".join(tag.split())).replace('"', "'")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("theorycheck.render"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "prose": prose,
        "plain": plain_text,
        "cell": cell_text,
        "svg_address": _svg_address,
    }
    environment.globals |= {"entry_text": entry_text, "columns_of": columns_of}
    environment.tests["figure"] = is_figure
    return environment
