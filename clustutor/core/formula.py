r"""Formulas as data, so that one can be shown as text, MathML or LaTeX.

A template is a little of LaTeX (\frac, \sqrt, _, ^ and braces), with # for each value:

    formula(r"OF_1(#) = \frac{#}{#} = #", "X7", joined("+", [1.4142, 5.6569]), 2, 3.5355)

A value is a number, a formula, or a name. Names are never parsed, so a user's text stays text.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import SupportsFloat

from .arrays import Array

TOKEN = re.compile(r"\\[a-z]+|\\.|[A-Za-z]+|\d+(?:\.\d+)?|.")
COMMANDS = {r"\frac": 2, r"\sqrt": 1}
SCRIPTS = {"_": "sub", "^": "sup"}


@dataclass(frozen=True)
class Formula:
    kind: str  # row, frac, sqrt, sub and sup have parts; word, number, sign and name have text
    text: str = ""
    parts: tuple["Formula", ...] = ()


Term = Formula | str | SupportsFloat


def rounded(value: float, decimals: int) -> Decimal:
    """Round as by hand: a half goes up, even where the float holds it as 0.4999..."""
    written = Decimal(f"{value:.15g}")
    return written.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP)


def show(number: SupportsFloat, digits: int = 4) -> str:
    """A number to four decimals, or more if it is small, with no trailing zeros."""
    value = float(number)
    if not math.isfinite(value):
        return "-" if math.isnan(value) else str(value)
    if value == int(value) and abs(value) < 1e15:
        return str(int(value))
    if not 1e-6 <= abs(value) < 1e11:
        return f"{value:.{digits + 1}g}"
    decimals = max(digits, digits - 2 - math.floor(math.log10(abs(value))))
    return f"{rounded(value, decimals).normalize():f}"


def digits_to_differ(a: float, b: float) -> int:
    """How many digits it takes for two different numbers to look different."""
    return next((digits for digits in range(4, 14) if show(a, digits) != show(b, digits)), 4)


def number(value: SupportsFloat, digits: int = 4) -> Formula:
    return Formula("number", show(value, digits))


def formula(template: str, *values: Term) -> Formula:
    tokens = iter(TOKEN.findall(template))
    supply = iter(values)

    def atom(token: str) -> Formula:
        if token == "{":
            return _row(until("}"))
        if token == "#":
            return _value(next(supply))
        if token in COMMANDS:
            parts = tuple(atom(next(tokens)) for _ in range(COMMANDS[token]))
            return Formula(token[1:], parts=parts)
        kind = "word" if token.isalpha() and token != "Σ" else "sign"
        return Formula("number" if token[0].isdigit() else kind, token.removeprefix("\\"))

    def until(end: str | None) -> list[Formula]:
        parts: list[Formula] = []
        while (token := next(tokens, None)) != end and token is not None:
            if token in SCRIPTS:
                base = _bracketed(parts.pop())
                parts.append(Formula(SCRIPTS[token], parts=(base, atom(next(tokens)))))
            else:
                parts.append(atom(token))
        return parts

    return _row(until(None))


def compared(left: float, sign: str, right: float) -> tuple[Formula, Formula, Formula]:
    """The terms of a comparison. Sides that it says differ get enough digits to be seen to."""
    digits = digits_to_differ(left, right) if sign in "<>" else 4
    return number(left, digits), formula(sign), number(right, digits)


def joined(sign: str, terms: Sequence[Term] | Array, most: int = 10) -> Formula:
    """Terms with a sign between them. A long list shows only its two ends."""
    if len(terms) > most:
        terms = [*terms[: most - 2], Formula("sign", "…"), terms[-1]]
    between = ", " if sign == "," else f" {sign} "
    return formula(between.join("#" for _ in terms), *terms)


def vector(values: Sequence[Term] | Array) -> Formula:
    """Coordinates in brackets, or a single one bare."""
    return _value(values[0]) if len(values) == 1 else formula("(#)", joined(",", values, most=6))


def _value(value: Term) -> Formula:
    if isinstance(value, Formula):
        return value
    return Formula("name", str(value)) if isinstance(value, str) else number(value)


def _bracketed(part: Formula) -> Formula:
    negative = part.kind == "number" and part.text.startswith("-")
    return formula("(#)", part) if negative else part


def _row(parts: list[Formula]) -> Formula:
    def spliced() -> Iterator[Formula]:
        before = ""
        for part in parts:
            part = _bracketed(part) if before in ("+", "−", "×") else part
            yield from part.parts if part.kind == "row" else [part]
            before = before if part.text == " " else part.text

    row = tuple(spliced())
    return row[0] if len(row) == 1 else Formula("row", parts=row)
