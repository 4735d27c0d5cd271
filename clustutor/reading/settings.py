"""A method's parameters, as they are typed in a terminal or in the workbench."""

import re
from collections.abc import Mapping

from ..core.checks import InputError, counted, quoted
from ..core.dataset import Dataset
from .cells import looks_numeric, value

WORDS = {"yes": True, "true": True, "no": False, "false": False}
LISTS = ("weights", "variances", "fixed")


def settings_from(typed: Mapping[str, str], data: Dataset) -> dict[str, object]:
    settings = {name: _one(text.strip()) for name, text in typed.items()}
    for name in LISTS:
        if len(words := _words(typed.get(name, ""))) > 1:
            settings[name] = [_one(word) for word in words]
    if "init" in typed:
        settings["init"] = _start(typed["init"], data, settings.get("k"))
    return settings


def _one(text: str) -> object:
    if not looks_numeric(text):
        return WORDS.get(text.lower(), text)
    number = value(text, "," if "," in text else ".") or 0.0
    return int(number) if number.is_integer() else number


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,;()\[\]{}]+", text)


def _start(text: str, data: Dataset, k: object) -> object:
    """A strategy, the names of some points, or centres such as (1, 2) (5, 6)."""
    names = [name.strip() for name in text.split(",")]
    words, width = names if all(name in data for name in names) else _words(text), len(data.columns)
    if not all(map(looks_numeric, words)):
        return words[0] if len(words) == 1 and words[0] not in data else words
    if all(word in data for word in words) and width != 1 and (len(words) == k or not width):
        return words
    if not width or len(words) % width:
        raise InputError(f"{quoted(text)} is not centres with {counted(width, 'number')} each.")
    numbers = [value(word) for word in words]
    return [numbers[at : at + width] for at in range(0, len(numbers), width)]
