"""Opening a file of any format that is read, and writing files safely."""

import io
import json
import os
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from charset_normalizer import from_bytes

from ..core.checks import InputError, Remedy
from .text import Rows, rows_in
from .workbooks import sheet_rows

if TYPE_CHECKING:
    import pandas as pd

MAX_BYTES = 100_000_000
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252", "gbk"]


@dataclass(frozen=True)
class File:
    content: bytes
    name: str

    @classmethod
    def at(cls, path: Path) -> "File":
        try:
            if path.stat().st_size > MAX_BYTES:
                limit = f"{MAX_BYTES // 10**6} MB"
                raise InputError(f"{path} is over the limit of {limit}. Try a sample.")
            return cls(path.read_bytes(), path.name)
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from None

    @property
    def is_workbook(self) -> bool:
        return self.name.lower().endswith((".xlsx", ".xlsm"))

    def text(self, encoding: str | None = None) -> str:
        try:
            text = self.content.decode(encoding or self._likeliest_encoding())
        except LookupError:
            raise InputError(f"There is no encoding {encoding!r}.") from None
        except UnicodeError:
            text = "\0"
        if "\0" in text:
            raise InputError(
                f"{self.name} is not readable text. Save it as CSV in UTF-8, or as xlsx.",
                Remedy("name its encoding", "encoding"),
            )
        return text.lstrip("\ufeff")

    def _likeliest_encoding(self) -> str:
        """Bytes that are valid UTF-8 are so by design, however odd their letters."""
        readings = from_bytes(self.content, cp_isolation=ENCODINGS, threshold=1)
        names = [name for each in readings for name in each.could_be_from_charset]
        return "utf_8" if "utf_8" in names or not names else names[0]

    def table(self, sheet: str | None = None, encoding: str | None = None) -> "Rows | pd.DataFrame":
        """Its rows; or a DataFrame, for a format that says what its columns are."""
        if self.is_workbook:
            return sheet_rows(self.content, self.name, sheet)
        text = self.text(encoding)
        if re.search(r"^@relation\b", text[:100_000], re.IGNORECASE | re.MULTILINE):
            return _from_arff(text, self.name)
        if re.match(r'\s*(\[\s*)?\{\s*"', text):
            return _from_json(text, self.name)
        return rows_in(text)


def _from_arff(text: str, name: str) -> "pd.DataFrame":
    import pandas as pd
    from scipy.io.arff import loadarff

    try:
        frame = pd.DataFrame(loadarff(io.StringIO(text))[0])
    except (OSError, ValueError, NotImplementedError, StopIteration, IndexError) as error:
        raise InputError(f"{name} is ARFF that cannot be read ({error}). Save it as CSV.") from None
    for title in frame.select_dtypes(object):
        frame[title] = frame[title].str.decode("ascii").astype("category")
    return frame


def _from_json(text: str, name: str) -> "pd.DataFrame":
    import pandas as pd

    try:
        return pd.DataFrame(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is JSON, but not a list of records ({error}).") from None


def shipped(folder: str) -> Path:
    """data/ or lessons/: inside the package when installed, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder


def write_new(files: Mapping[Path, bytes], overwrite: bool = False) -> None:
    """Write each file whole or not at all. If one is there with other content, write none."""
    for path, content in files.items():
        is_same = path.is_file() and path.read_bytes() == content
        if os.path.lexists(path) and not (overwrite or is_same):
            raise InputError(
                f"{path} exists already. Choose another name.",
                Remedy("replace it", "overwrite", True),
            )
    for path, content in files.items():
        draft = path.with_name(f".writing-{secrets.token_hex(8)}")
        try:
            draft.write_bytes(content)
            draft.replace(path)
        except OSError as error:
            raise InputError(f"{path} cannot be written: {error.strerror}.") from None
        finally:
            draft.unlink(missing_ok=True)
