"""Working as HTML. Formulas are MathML, which a browser sets at once and with no network."""

from collections.abc import Sequence
from html import escape
from typing import Any

from ..core.formula import Formula
from ..core.working import Block, Gap, Heading, Listing, Remark, Table
from . import text

# Colours are see-through, or the page's own, so that they suit a light or a dark theme.
STYLE = (
    ".ct p,.ct .ct-math{margin:.35em 0!important;line-height:1.4;text-align:left}"
    ".ct .ct-heading{font-weight:600;font-size:1.08em}"
    ".ct .ct-remark{border-left:3px solid #e69f00;padding-left:.6em}"
    ".ct math{math-style:normal;font-size:1.12em;margin:.2em 0;"
    "font-family:'Latin Modern Math','STIX Two Math','Cambria Math',math}"
    ".ct .ct-math,.ct .ct-table{overflow:auto hidden;padding:1px 0}"
    ".ct table{border-collapse:collapse;margin:.3em 0!important;table-layout:auto!important;"
    "font-size:.95em!important;color:inherit!important}"
    ".ct tr{background:none!important}"
    ".ct td,.ct th{padding:.1em .55em!important;text-align:right!important;white-space:nowrap;"
    "border:0;border-bottom:1px solid #8884!important;max-width:none!important}"
    ".ct th:first-child{text-align:left!important}"
    ".ct .ct-marked,.ct .ct-lit{background:#f0b42955}"
    ".ct .ct-code{font:.9em/1.35 monospace;white-space:pre-wrap;margin:.3em 0}"
    ".ct .ct-code div{padding-left:3.2em;text-indent:-3em}"
    ".ct .ct-lit{font-weight:600}"
)
RELATIONS = {"=", "≤", "≥", "<", ">", "→"}
TAGS = {"word": "mi", "number": "mn", "sign": "mo", "name": "mtext"}


def render(blocks: Sequence[Block]) -> str:
    return f"<style>{STYLE}</style>{fragment(blocks)}"


def page(title: str, body: str, style: str = "") -> str:
    """A whole document, which needs nothing from a network."""
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
        f"<title>{escape(title)}</title><style>body{{font:15px system-ui,sans-serif;"
        f"max-width:62em;margin:1em auto;padding:0 1em}}{STYLE}{style}</style>{body}</html>\n"
    )


def fragment(blocks: Sequence[Block]) -> str:
    # The two extra classes stop MathJax from reading a name such as $x$ as LaTeX.
    return f'<div class="ct tex2jax_ignore mathjax_ignore">{"".join(map(_block, blocks))}</div>'


def _block(block: Block) -> str:
    match block:
        case Heading(words):
            return f'<p class="ct-heading">{escape(words)}</p>'
        case Gap(new_page):
            return f'<div style="{"break-after:page" if new_page else "height:9em"}"></div>'
        case Remark(words):
            return f'<p class="ct-remark">{escape(words)}</p>'
        case Listing(lines, lit):
            listing = "".join(
                f"<div{' class=ct-lit' * (n in lit)}>{n:2}  {escape(line)}</div>"
                for n, line in enumerate(lines, 1)
            )
            return f'<div class="ct-code">{listing}</div>'
        case Formula():
            return f'<div class="ct-math">{_line(block)}</div>'
        case Table():
            return _table(block)
    return f"<p>{escape(block)}</p>"


def _table(table: Table) -> str:
    marked = set(table.marked)

    def cell(value: Any, r: int, c: int) -> str:
        tag = "th" if r < 0 or c == 0 else "td"
        inner = (
            _line(value) if isinstance(value, Formula) and value.parts else escape(text.cell(value))
        )
        return f"<{tag}{' class=ct-marked' * ((r, c) in marked)}>{inner}</{tag}>"

    rows = "".join(
        f"<tr>{''.join(cell(value, r, c) for c, value in enumerate(row))}</tr>"
        for r, row in enumerate([table.header, *table.rows], -1)
    )
    return f'<div class="ct-table"><table>{rows}</table></div>'


def _line(formula: Formula) -> str:
    """A browser will not break a <math> element, so make several, cut before each relation."""
    pieces: list[list[Formula]] = [[]]
    for part in _in_line(formula):
        breaks = RELATIONS if len(pieces[-1]) < 16 else RELATIONS | {"+", " "}
        if part.kind == "sign" and part.text in breaks:
            pieces.append([])
        pieces[-1].append(part)
    return "<wbr>".join(f"<math>{_row(piece)}</math>" for piece in pieces)


def _in_line(formula: Formula) -> list[Formula]:
    """The parts of a row, with a long sum opened up so that it can be cut too."""
    if formula.kind != "row":
        return [formula]
    return [
        each
        for part in formula.parts
        for each in (part.parts if part.kind == "row" and len(part.parts) > 8 else [part])
    ]


def _row(parts: Sequence[Formula]) -> str:
    inner = []
    for at, part in enumerate(parts):
        if part.kind != "sign" or part.text != " ":
            inner.append(_mathml(part))
        elif text.needs_space(parts, at):
            inner.append('<mspace width=".25em"></mspace>')
    return f"<mrow>{''.join(inner)}</mrow>"


def _mathml(formula: Formula) -> str:
    parts = [_mathml(part) for part in formula.parts] if formula.kind != "row" else []
    match formula.kind:
        case "row":
            return _row(formula.parts)
        case "frac":
            return f"<mfrac>{_spelled('(', parts[0], ')/')}{_spelled('(', parts[1], ')')}</mfrac>"
        case "sqrt":
            return f"<msqrt>{_spelled('√(', parts[0], ')')}</msqrt>"
        case "sup":
            return f"<msup>{parts[0]}{_spelled('^', parts[1], '')}</msup>"
        case "sub":
            return f"<msub>{parts[0]}{parts[1]}</msub>"
        case "sign" if formula.text in "(){}|[]/":
            return f'<mo stretchy="false" lspace="0" rspace="0">{formula.text}</mo>'
        case "sign" if formula.text in RELATIONS | {"+"}:  # it may begin a piece, and is no prefix
            return f'<mo form="infix">{escape(formula.text)}</mo>'
    tag = TAGS[formula.kind]
    shown = formula.text.replace("-", "−", 1) if formula.kind == "number" else formula.text
    return f"<{tag}>{escape(shown)}</{tag}>"


def _spelled(before: str, inner: str, after: str) -> str:
    """Jupyter strips the tags from a notebook that is not yet trusted. These hidden signs then
    show, so that 7 over 2 reads as (7)/(2) and not as 72."""
    hidden = '<mtext style="display:none">{}</mtext>'.format
    return f"<mrow>{hidden(before)}{inner}{hidden(after) if after else ''}</mrow>"
