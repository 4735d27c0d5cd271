"""The grammar of an answer. Typed text and Python values both become statements.

    answer     statement ...
    statement  [label (":" | "=" | "is")] link ("=" link)...
    label      words, then perhaps a number or brackets: "Cluster 1", "dsty(X9, 2)", "X7"
    link       item ..., of which the last link counts and the others are its working
    item       arithmetic | name | word | bracketed items

Items come in rows, which a semicolon, a bar or a new line ends.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from typing import Any

import numpy as np

from ...core.checks import quoted
from ...core.dataset import Dataset
from ...core.formula import show
from .arithmetic import FUNCTIONS, MAX_DEPTH, number_at
from .statements import Group, Item, Label, Name, Reading, Statement, leaves
from .tokens import NUMBERS, Token, UnreadableError, point_named, tokens
from .typed import Typed

BRACKETS = {"(": ")", "[": "]", "{": "}"}
FITTED = ("negative_outlier_factor_", "decision_scores_", "labels_")  # of scikit-learn and PyOD
# Words that change what a number means, so that skipping them would misread the answer.
HEDGES = {
    "not", "or", "over", "under", "above", "below", "than", "between", "times", "plus", "half",
    "twice", "squared", "thousand", "million", "percent", "log", "pi", "nan", "inf", "except",
    "isn", "aren", "can", "cannot", "doesn", "never", "neither", "nor", "maybe",
}  # fmt: skip


def readings(answer: object, data: Dataset | None) -> list[Reading]:
    """Each way to read an answer. A comma between digits may leave more than one."""
    found: list[Reading] = []
    errors = []
    for comma in NUMBERS:
        try:
            reading = Reading(_statements(answer, data, comma), answer)
        except UnreadableError as error:
            errors.append(error)
            continue
        if reading not in found:
            found.append(reading)
        if not re.search(r"\d[,，]\d", str(answer)):
            break
    if not found:
        raise errors[0]
    return found


def _statements(answer: Any, data: Dataset | None, comma: str) -> list[Statement]:
    for attribute in FITTED:
        answer = getattr(answer, attribute, answer)
    if hasattr(answer, "iloc"):
        answer = _from_pandas(answer, data)
    if isinstance(answer, str):
        if not answer.strip():
            raise UnreadableError("Type an answer first.")
        return _typed(answer, data, comma)
    if isinstance(answer, Mapping):
        return [
            Statement(_label(tokens(str(key), data, comma), data), _contents(value, data, comma))
            for key, value in answer.items()
        ]
    return [Statement(Label(), _contents(answer, data, comma))]


# Python values.


def _from_pandas(table: Any, data: Dataset | None) -> object:
    if data is not None and set(table.index) <= set(data.names):
        return dict(zip(table.index, table.to_numpy(), strict=True))
    return (table.sort_index() if table.index.dtype.kind == "i" else table).to_numpy()


def _contents(value: object, data: Dataset | None, comma: str) -> Sequence[Item]:
    item = _item(value, data, comma, 0)
    return item.items if isinstance(item, Group) and not item.unordered else [item]


def _item(value: Any, data: Dataset | None, comma: str, depth: int) -> Item:
    if depth > MAX_DEPTH:
        raise UnreadableError("That answer has too many brackets.")
    if isinstance(value, str):
        if data is not None and value in data and not re.fullmatch(r"-?[\d.]+", value):
            return Name(value)
        items = Reading(_typed(value, data, comma)).items
        return Group(items) if len(items) > 1 else next(iter(items), None)
    if isinstance(value, bool | np.bool_):
        return str(bool(value)).lower()
    if np.iterable(value) and not isinstance(value, Mapping):
        items = [_item(each, data, comma, depth + 1) for each in value]
        return Group(items, unordered=isinstance(value, set | frozenset))
    if value is None:
        return None
    if not hasattr(value, "__float__"):
        raise UnreadableError(f"A {type(value).__name__} cannot be read as an answer.")
    if isinstance(value, int) and value.bit_length() > 600:
        raise UnreadableError("That number is too large.")
    if not math.isfinite(value):
        return str(float(value))
    as_written = isinstance(value, Decimal | np.float32 | np.float16)
    typed = Typed.of(str(value) if as_written else f"{float(value):.12g}")
    return replace(typed, is_position=isinstance(value, np.integer))


# Typed text.


def _typed(text: str, data: Dataset | None, comma: str) -> list[Statement]:
    statements = []
    label = Label()
    links: list[list[Token]] = []
    piece: list[Token] = []
    depth, found = 0, _with_ties(_with_numbered_points(tokens(text, data, comma), data))
    for token in found:
        depth += (token.text in BRACKETS) - (token.text in BRACKETS.values())
        copula = token.text in ("is", "are", "equals") and not _ends_in_bare_name(piece)
        if depth or not (copula or (token.kind == "sign" and token.text in ":=")):
            piece.append(token)
            continue
        start = _start_of_label(piece, token.text)
        if start is None or (start == 0 and token.text == "=" and (links or label != Label())):
            links.append(piece)
        else:
            statements.append(_statement(label, [*links, piece[:start]]))
            label, links = _label(piece[start:], data), []
        piece = []
    statements.append(_statement(label, [*links, piece]))
    return [each for each in statements if each.items or each.label != Label()]


def _with_numbered_points(found: list[Token], data: Dataset | None) -> list[Token]:
    """In sets such as {1, 2} {3}, 3 stands for X3. On a line, it is the point at 3."""
    if data is None or len(data.columns) == 1 or [each.text for each in found].count("{") < 2:
        return found
    opened, named = [""], []
    for token in found:
        if token.text in BRACKETS:
            opened.append(token.text)
        elif token.text in BRACKETS.values() and len(opened) > 1:
            opened.pop()
        is_point = opened[-1] == "{" and token.kind == "number" and f"X{token.text}" in data
        named.append(replace(token, kind="name", text=f"X{token.text}") if is_point else token)
    return named


def _with_ties(found: list[Token]) -> list[Token]:
    """In a ranking such as X4 > X1 = X3, the equals sign joins two places and labels nothing."""
    if not any(token.text == ">" for token in found):
        return found
    return [
        replace(token, text=">") if token.text == "=" and _joins_names(found, at) else token
        for at, token in enumerate(found)
    ]


def _joins_names(found: list[Token], at: int) -> bool:
    return [token.kind for token in found[max(at - 1, 0) : at + 2 : 2]] == ["name", "name"]


def _ends_in_bare_name(piece: list[Token]) -> bool:
    """As "X7 is", but not "the score of X7 is"."""
    named = bool(piece) and piece[-1].kind == "name"
    return named and [token.text for token in piece[-2:-1]] not in (["of"], ["for"])


def _start_of_label(piece: list[Token], sign: str) -> int | None:
    """Where the label at the end of some tokens starts, if there is one."""
    shape = "".join(
        token.text[0] if token.kind == "sign" else _letter(token) for token in piece[-24:]
    )
    call = r"[wN]\([N#w,;]+\)"  # OF1(X9, 2)
    ordinal = r"w+N?|N" if sign != ":" else r"w+N?|N|(?:(?<![^;,\n])|(?<=[N)}]))#"
    label = re.search(rf"(?<![-+*/^])(?:w*{call}|w+#w*|{ordinal})$", shape)
    if not label or shape[: label.start()].endswith(tuple("w(")):
        return None
    return len(piece) - len(label[0])


def _letter(token: Token) -> str:
    if token.kind == "number":
        return "#" if token.text.isdigit() else "0"
    return "N" if token.kind == "name" else "f" if token.text in FUNCTIONS else "w"


def _label(piece: Sequence[Token], data: Dataset | None) -> Label:
    words, number, points = [], None, []
    called = next((at for at, token in enumerate(piece) if token.text == "("), None)
    for at, token in enumerate(piece):
        is_function = called is not None and at == called - 1
        if token.kind == "number" and (called is None or at == called + 1):
            number = int(token.text) if token.text.isdigit() and called is None else number
            points += [token.text] if point_named(data, token.text) and (called or not at) else []
        elif token.kind == "name" and not is_function:
            points.append(token.text)
        elif token.kind != "sign" and token.kind != "number":
            words.append(token.text.lower().replace("_", ""))
    if [token.text for token in piece] == ["-", "1"]:
        return Label(("noise",))
    if number is None and words and (digits := re.fullmatch(r"\D+(\d+)", words[-1])):
        number = int(digits[1])
    return Label(tuple(words), number, tuple(points))


def _statement(label: Label, links: list[list[Token]]) -> Statement:
    *working, last = links
    items = _rows(last, 0)
    hedges = HEDGES & {leaf for leaf in leaves(items) if isinstance(leaf, str)} - {"nan", "inf"}
    if hedges:
        raise UnreadableError(f"The word {quoted(min(hedges))} leaves the answer in doubt.")
    sides = [
        found[0] for link in working if (found := number_at(link, 0)) and found[1] == len(link)
    ]
    results = [item for item in items if isinstance(item, Typed)]
    for left, right in pairwise([*sides, *results[:1]] if len(results) == 1 else sides):
        if abs(left.value - right.value) > 2 * (left.margin + right.margin) + 2e-7 * abs(
            left.value
        ):
            said = f"One side comes to {show(left.value)}, and the next to {show(right.value)}."
            return Statement(label, items, said)
    return Statement(label, items)


def _rows(piece: Sequence[Token], depth: int) -> list[Item]:
    """Items, with a group for each row if there are several."""
    if depth > MAX_DEPTH:
        raise UnreadableError("That answer has too many brackets.")
    rows: list[list[list[Item]]] = [[[]]]  # rows of cells of items; a comma ends a cell
    for found in _scanned(piece, depth):
        if found in (";", "|", "\n"):
            rows.append([[]])
        elif found in (",", "and", "&", ">"):
            rows[-1].append([])
        else:
            rows[-1][-1].append(found)
    lines = [line for row in rows if (line := _line(row, depth))]
    if all(len(line) == 1 for line in lines) or len(lines) == 1:
        return [item for line in lines for item in line]
    return [
        line[0] if len(line) == 1 and isinstance(line[0], Group) else Group(line) for line in lines
    ]


def _line(cells: list[list[Item]], depth: int) -> list[Item]:
    """Outside brackets, commas part groups if spaces part their items: X1 X2, X3 X4."""
    cells = [cell for cell in cells if cell]
    spaced = any(sum(isinstance(item, Name | Typed) for item in cell) > 1 for cell in cells)
    if depth or len(cells) == 1 or not spaced:
        return [item for cell in cells for item in cell]
    return [Group(cell) for cell in cells]


def _scanned(piece: Sequence[Token], depth: int) -> Iterator[Item]:
    at = 0
    while at < len(piece):
        token = piece[at]
        if token.kind != "name" and (found := number_at(piece, at)):
            item, at = found
            yield item
            continue
        if token.kind == "sign" and token.text in BRACKETS:
            stop = _closing(piece, at)
            yield Group(_rows(piece[at + 1 : stop], depth + 1), unordered=token.text == "{")
            at = stop
        elif token.kind == "sign" and token.text not in ",;|\n&>":
            raise UnreadableError(f"The sign {quoted(token.text)} cannot be read there.")
        else:
            yield Name(token.text) if token.kind == "name" else token.text
        at += 1


def _closing(piece: Sequence[Token], start: int) -> int:
    depth = 0
    for at in range(start, len(piece)):
        if piece[at].kind == "sign":
            depth += (piece[at].text in BRACKETS) - (piece[at].text in BRACKETS.values())
        if not depth:
            return at
    raise UnreadableError("A bracket is opened and not closed.")
