"""Working as plain text. Our own symbols are ASCII, so that any terminal can show them."""

import textwrap
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.formula import Formula, show
from ..core.working import Block, Gap, Heading, Listing, Remark, Table

WIDTH = 100
ASCII = {
    "Σ": "sum", "∈": "in", "≤": "<=", "≥": ">=", "−": "-", "×": "*", "…": "...", "→": "->",
    "∩": "and", "∪": "or", "≠": "!=", "α": "alpha", "β": "beta", "γ": "gamma", "θ": "theta",
    "μ": "mu", "π": "pi", "Δ": "delta",
}  # fmt: skip


def render(blocks: Sequence[Block]) -> str:
    return "\n".join(map(_block, blocks)).strip("\n")


def cell(value: Any) -> str:
    if isinstance(value, Formula):
        return flat(value)
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    return show(value) if isinstance(value, float | np.floating) else str(value)


def flat(formula: Formula) -> str:
    """A formula on one line."""
    parts = formula.parts
    match formula.kind:
        case "row":
            return "".join(map(flat, parts))
        case "frac":
            return f"{_grouped(parts[0])} / {_grouped(parts[1])}"
        case "sqrt":
            return f"sqrt({flat(parts[0])})"
        case "sup":
            return f"{flat(parts[0])}^{_grouped(parts[1])}"
        case "sub" if parts[0].text == "Σ":
            return f"sum[{flat(parts[1])}]"
        case "sub":  # OF1 and log2, but d_2
            glued = len(parts[0].text) > 1 and parts[1].kind == "number"
            return f"{flat(parts[0])}{'' if glued else '_'}{_grouped(parts[1])}"
        case "name":
            return formula.text
    return ASCII.get(formula.text, formula.text)


def needs_space(parts: Sequence[Formula], at: int) -> bool:
    """Whether a typesetter must be told of the space here. A sign such as + brings its own."""
    beside = [*parts[at - 1 : at], *parts[at + 1 : at + 2]]
    return len(beside) == 2 and all(
        part.kind != "sign" or part.text in "(){}|,:" for part in beside
    )


def _grouped(formula: Formula) -> str:
    text = flat(formula)
    return f"({text})" if formula.parts and (" " in text or "/" in text) else text


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"\n{text}\n{'-' * min(_width(text), WIDTH)}"
        case Gap():
            return ""
        case Remark(text):
            return textwrap.fill(text, WIDTH, initial_indent="    ", subsequent_indent="    ")
        case Listing(lines):
            return "\n" + "".join(f"  {n:2}  {line}\n" for n, line in enumerate(lines, 1))
        case Formula():
            line = flat(block)
            return "    " + (
                line if len(line) <= WIDTH - 4 else line.replace(" = ", "\n        = ")
            )
        case Table():
            return _table(block)
    return textwrap.fill(block, WIDTH)


def _table(table: Table) -> str:
    marked = set(table.marked)
    lines = [[cell(value) + " " for value in table.header]]
    for r, row in enumerate(table.rows):
        lines.append([cell(value) + " *"[(r, c) in marked] for c, value in enumerate(row)])
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]

    def padded(text: str, at: int) -> str:
        room = " " * (widths[at] - _width(text))
        return room + text if at else text + room

    return "\n".join(
        "    " + " ".join(padded(text, at) for at, text in enumerate(line)).rstrip()
        for line in lines
    )


def _width(text: str) -> int:
    return len(text) + sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
