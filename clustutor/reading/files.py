"""Reading files and pasted text as rows of cells, and writing files safely."""

import csv
import io
import os
import re
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from charset_normalizer import from_bytes

from ..core.checks import InputError, listed, suggestion

MAX_BYTES = 100_000_000
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252", "gb2312"]
SEPARATORS = "\t;|, "  # a comma comes late because it may be a decimal comma
NumberedRows = list[tuple[int, list[Any]]]  # each row with the number that its author sees


def shipped(folder: str) -> Path:
    """data/ or lessons/: inside the package when installed, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder


def write_new(files: Mapping[Path, bytes], overwrite: bool = False) -> None:
    """Write each file whole or not at all. If one is there with other content, write none."""
    for path, content in files.items():
        if os.path.lexists(path) and not (
            overwrite or path.is_file() and path.read_bytes() == content
        ):
            raise InputError(f"{path} exists already. Choose another name, or pass overwrite=True.")
    for path, content in files.items():
        try:
            with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as scratch:
                draft = Path(scratch, "draft")
                draft.write_bytes(content)
                draft.replace(path)
        except OSError as error:
            raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def read(path: Path, sheet: str | None, encoding: str | None) -> tuple[NumberedRows, str]:
    """The rows of a file, and what separated their cells."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB. Try a sample.")
        raw = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    return decode(raw, path.name, sheet, encoding)


def decode(
    raw: bytes, name: str, sheet: str | None = None, encoding: str | None = None
) -> tuple[NumberedRows, str]:
    if name.lower().endswith((".xlsx", ".xlsm")):
        return _sheet(raw, name, sheet), ""
    readings = from_bytes(raw, cp_isolation=[encoding] if encoding else ENCODINGS, threshold=1)
    text = min(readings, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None)
    if text is None or "\0" in str(text):
        raise InputError(f"{name} is not readable text. Save it as CSV in UTF-8, or as xlsx.")
    return split(str(text))


def split(text: str) -> tuple[NumberedRows, str]:
    """Cut text into cells, at the first separator that most of its lines have."""
    text = re.sub(r"\Asep=.\r?$", "", text.lstrip("\ufeff"), flags=re.MULTILINE)  # Excel's hint
    sample = [line for line in text[:100_000].splitlines() if line.strip()][:200]
    try:
        for separator in SEPARATORS:
            cut = [len(cells) > 1 for cells in _reader(sample, separator)]
            if 2 * sum(cut) >= len(cut) and any(cut[-2:]):
                break
        else:
            separator = "\t"
        reader = _reader(io.StringIO(text, newline=None), separator)
        return filled((reader.line_num, cells) for cells in reader), separator
    except csv.Error as error:
        raise InputError(f"The text is not a table ({error}). Look for a stray quote.") from None


def filled(rows: Iterable[tuple[int, Any]]) -> NumberedRows:
    """The rows that hold something, with their cells trimmed."""
    trimmed = (
        (number, [cell.strip() if isinstance(cell, str) else cell for cell in cells])
        for number, cells in rows
    )
    return [(number, cells) for number, cells in trimmed if any(cell != "" for cell in cells)]


def _reader(lines: Iterable[str], separator: str) -> Any:
    lines = (line.strip() for line in lines) if separator == " " else lines
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _sheet(raw: bytes, name: str, sheet: str | None) -> NumberedRows:
    from openpyxl import load_workbook

    try:
        book = load_workbook(io.BytesIO(raw), data_only=True)
    except (BadZipFile, KeyError, ValueError, OSError, SyntaxError):
        raise InputError(f"{name} is not an xlsx workbook. Save it as one, or as CSV.") from None
    sheets = {
        page.title: rows
        for page in book.worksheets
        if (
            rows := filled(enumerate((["" if c is None else c for c in r] for r in page.values), 1))
        )
    }
    if sheet is None and len(sheets) > 1:
        raise InputError(f"{name} has the sheets {listed(sheets)}. Choose one with sheet=.")
    if sheet is not None and sheet not in sheets:
        raise InputError(f"{name} has no data in a sheet {sheet!r}. {suggestion(sheet, sheets)}")
    return sheets[sheet] if sheet else next(iter(sheets.values()), [])
