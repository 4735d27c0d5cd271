"""Reading what a learner gives as an answer. Text is parsed, and never run as code."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ..core.checks import InputError, quoted
from ..core.dataset import Dataset
from ..core.formula import show
from .typed import number

ROLES = ("core", "border", "noise")
FITTED = ("negative_outlier_factor_", "decision_scores_", "labels_")  # of scikit-learn and PyOD
FILLER = ("point", "points", "about")
# Such as "noise points:", "cluster 1:", "c1 =" or "D(X9, 2) =".
LABEL = r"(?:cluster |the )?[^\W_]\w{0,40}(?:\([^()]{0,60}\))?(?: points?)?"


def unpacked(answer: Any, data: Dataset | None, single: bool = False) -> Any:
    """The answer as nested lists, or a dict, of words and numbers. One item alone stays bare."""
    for attribute in FITTED:
        answer = getattr(answer, attribute, answer)
    if hasattr(answer, "iloc"):
        answer = _from_pandas(answer, data)
    if isinstance(answer, np.ndarray) and answer.shape == (len(data or ()), 1):
        answer = answer[:, 0]  # as SciPy's cut_tree gives labels
    if isinstance(answer, str):
        return _parsed(answer, data, single)
    if isinstance(answer, Mapping):
        return {str(key): unpacked(value, data) for key, value in answer.items()}
    if np.iterable(answer):
        return [
            item if isinstance(item, str) or not np.iterable(item) else unpacked(item, data)
            for item in answer
        ]
    return answer


def _from_pandas(table: Any, data: Dataset | None) -> Any:
    if data is not None and set(table.index) <= set(data.names):
        if table.ndim == 2 and table.shape[1] > 1:
            raise InputError("That is a whole table. Give one of its columns.")
        return dict(zip(table.index, np.ravel(table), strict=True))
    return (table.sort_index() if table.index.dtype.kind == "i" else table).to_numpy()


def _parsed(text: str, data: Dataset | None, single: bool) -> Any:
    text = text.strip()
    if not text or len(text) > 100_000:
        raise InputError("That answer is too long to read." if text else "Type an answer first.")
    if data is not None and text in data and number(text) is None:
        return text
    names = [name for name in (data.names if data else ()) if not name.isalnum() and name in text]
    label = "|".join([*map(re.escape, names), LABEL])
    lead, *rest = re.split(rf"(?:^|(?<=[\s,;}}]))(?![\d.]+\s*=)({label})\s*([:=])", text)
    parts = [("", lead)] * bool(lead.strip()) + [
        (_key(key, data), body)
        for key, sign, body in zip(rest[::3], rest[1::3], rest[2::3], strict=True)
        if body.strip() or sign == ":"
    ]
    keys = [key for key, _ in parts if key]
    if len(set(keys)) < len(keys):
        raise InputError(f"The answer gives {max(keys, key=keys.count)} twice. Give each once.")
    values = [_plain(body, data, single or _is_name(key, data)) for key, body in parts]
    if not keys:
        return values[0] if len(values) == 1 else values
    return {key or f"#{at}": values[at] for at, (key, _) in enumerate(parts)}


def _key(label: str, data: Dataset | None) -> str:
    """The point or the role that a label is about. Any other label only marks a new group."""
    words = [label, *re.findall(r"\(\s*([^,)]+)", label)]
    named = next((word for word in words if _is_name(word, data)), "")
    return named or next((role for role in ROLES if role in label.lower().split()), "")


def _plain(text: str, data: Dataset | None, single: bool) -> Any:
    """Text with no labels. Of a chain such as 3.83/3 = 1.28, the end counts."""
    if _is_name(text := text.strip(" \t\n,;"), data):
        return text
    text = text.removesuffix(".").replace("≈", "=").replace(" %", "%")
    if number(end := text.rpartition("=")[2].strip().replace(",", ".")):
        text = end if single else text.rpartition("=")[2]
    if text.lower() == "none":
        return []
    text = re.sub(r" ?/ ?", "/", " ".join(text.replace("\n", ";").split()))
    groups = [group for part in re.split(r"[{}()\[\]|;]", text) for group in _groups(part, data)]
    flat = [word for group in groups for word in group]
    bare = len(flat) == 1 and "{" not in text
    return groups if len(groups) > 1 else flat[0] if bare else flat


def _groups(text: str, data: Dataset | None) -> list[list[str]]:
    """Commas part the items of one group, unless spaces do: X1 X2, X3 X4 is two groups."""
    whole_cells = (cell.strip(" '\"") for cell in text.split(","))
    cells = [
        [cell] if _is_name(cell, data) else [w for w in cell.split() if w.lower() not in FILLER]
        for each in whole_cells
        for cell in ([each] if _is_name(each, data) else re.split(r"\band\b|>", each))
    ]
    cells = [cell for cell in cells if cell]
    if any(len(cell) > 1 for cell in cells):
        return cells
    return [[cell[0] for cell in cells]] if cells else []


def _is_name(word: str, data: Dataset | None) -> bool:
    return data is not None and (word in data or word.upper() in data)


def flattened(given: Any) -> list[Any]:
    return [x for item in given for x in flattened(item)] if isinstance(given, list) else [given]


def is_flat(given: Any) -> bool:
    items = given if isinstance(given, list) else [given]
    return not any(isinstance(item, list | dict) for item in items)


def row(data: Dataset, name: Any) -> int:
    """A point by its name, or by its position where that comes from a NumPy array."""
    if isinstance(name, np.integer) and name not in data and 0 <= name < len(data):
        return int(name)
    if str(name) not in data:  # letter case is forgiven where that leaves no doubt
        alike = [other for other in data.names if other.lower() == str(name).lower()]
        name = alike[0] if len(alike) == 1 else name
    return data.row(name)


def rows(data: Dataset, names: Any) -> list[int]:
    found = [row(data, name) for name in flattened(names)]
    if len(set(found)) < len(found):
        raise InputError("The answer names a point twice. Give each once.")
    return found


def name_set(data: Dataset, names: Any) -> tuple[str, ...]:
    return data.named(sorted(rows(data, names)))


def spelled(value: Any) -> str:
    """A value in a sentence."""
    if isinstance(value, str):
        return value
    if not isinstance(value, Iterable):
        return show(value)
    items = [spelled(item) for item in list(value)[:13]]
    if len(items) == 1 and not isinstance(value, tuple):
        return items[0]
    inner = ", ".join(items if len(items) <= 12 else [*items[:8], "..."])
    return f"{{{inner}}}" if isinstance(value, tuple) else f"({inner})"


def unreadable(answer: Any, forms: str) -> InputError:
    return InputError(f"{quoted(answer)} cannot be read as an answer here. Give {forms}.")
