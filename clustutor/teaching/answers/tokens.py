"""Cutting a typed answer into numbers, names of points, words and signs."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from ...core.checks import InputError, quoted
from ...core.dataset import Dataset

MAX_LENGTH = 100_000
EXPONENT = r"(?:[eE][+-]?\d{1,9}(?!\d))?"
# The ways to read a comma between digits: as a separator, a decimal mark, or a thousands mark.
NUMBERS = {
    "separator": rf"(?:\d+\.\d+|\d+|\.\d+){EXPONENT}",
    "decimal": rf"(?:\d+,\d+(?![,.]\d)|\d+\.\d+|\d+|\.\d+){EXPONENT}",
    "thousands": rf"(?:\d{{1,3}}(?:,\d{{3}})+(?!\d)(?:\.\d+)?|\d+\.\d+|\d+|\.\d+){EXPONENT}",
}
K_DISTANCE = re.compile(r"(?i)\b(?:(?:\d+-|k[-_ ]?)dist(?:ance)?|dist_?(?:k|\d+))\b")
SPELLINGS = str.maketrans({
    "−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "≈": "=", "~": " ", "²": "^2", "³": "^3",
    "½": " 1/2", "⅓": " 1/3", "⅔": " 2/3", "¼": " 1/4", "¾": " 3/4", "√": " sqrt ", "、": ",",
    "。": ".", "∅": "{}", "∞": " inf ", "→": ">", "\r": "", "⟨": "(", "⟩": ")",
})  # fmt: skip
SIGNS = r"->|\*\*|[-+*/^%=:,;|>&(){}\[\]\n]"
IGNORED = r"""[\s.'"`$!?‘’“”]"""


class UnreadableError(InputError):
    """An answer that is not in a form that can be marked. It is never marked wrong."""


@dataclass(frozen=True)
class Token:
    kind: Literal["number", "name", "word", "sign"]
    text: str  # a number has a decimal point, and a word is in lower case
    spaced: bool  # from the token before it


def point_named(data: Dataset | None, word: str) -> str | None:
    """The name that a word spells. Letter case is forgiven where that leaves no doubt."""
    if data is None or word in data:
        return None if data is None else word
    alike = [name for name in (word.upper(), word.lower(), word.title()) if name in data]
    if not alike and len(data) <= 1_000:
        alike = [name for name in data.names if name.lower() == word.lower()]
    return alike[0] if len(set(alike)) == 1 else None


def tokens(text: str, data: Dataset | None, comma: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise UnreadableError("That answer is too long to read.")
    text = K_DISTANCE.sub("k-distance", _normal(text))
    odd = _odd_names(text, data)
    names = "|".join(map(re.escape, sorted(odd, key=len, reverse=True))) or "(?!)"
    pattern = re.compile(
        rf"(?P<name>(?<!\w)(?i:{names})(?!\w))|(?P<number>{NUMBERS[comma]})"
        rf"|(?P<word>[^\W\d]\w*(?:(?<=\bk)-[a-z]+)?)|(?P<sign>{SIGNS})|{IGNORED}|(?P<other>.)"
    )
    found, end = [], 0
    for match in pattern.finditer(text):
        piece, spaced = match[0], match.start() > end
        match match.lastgroup:
            case "name":
                found.append(Token("name", odd[piece.lower()], spaced))
            case "number":
                plain = piece.replace(",", "." if comma == "decimal" else "")
                found.append(Token("number", plain, spaced))
            case "word":
                name = point_named(data, piece) or point_named(data, piece.replace("_", ""))
                found.append(Token("name" if name else "word", name or piece.lower(), spaced))
            case "sign":
                found.append(Token("sign", {"**": "^", "->": ">"}.get(piece, piece), spaced))
            case "other":
                raise UnreadableError(f"The sign {quoted(piece)} cannot be read here.")
        end = match.end() if match.lastgroup else end
    return found


def _normal(text: str) -> str:
    """Full-width and typeset signs become the plain ones."""
    return unicodedata.normalize("NFKC", text.translate(SPELLINGS))


def _odd_names(text: str, data: Dataset | None) -> dict[str, str]:
    """The names in the text that are not one plain word or number, by their lower case."""
    plain = re.compile(r"[^\W\d]\w*|-?[\d.]+", re.ASCII)
    odd = {_normal(n).lower(): n for n in (data.names if data else ()) if not plain.fullmatch(n)}
    lower = text.lower()
    return {spelled: name for spelled, name in odd.items() if spelled.strip() and spelled in lower}
