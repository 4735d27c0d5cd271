"""A learner's own table, whole and in order, with a run's result beside it."""

import csv
import io

from ..core.run import Run
from ..reading.cells import is_missing, looks_numeric
from ..reading.columns import point_names
from ..reading.roles import Roles
from ..reading.sheet import Sheet
from .exporting import inert


def with_result(sheet: Sheet, roles: Roles, run: Run) -> bytes:
    """As CSV, with the table's own decimal mark. A row that was left out has an empty result."""
    names = point_names(sheet, roles)[0] or [f"X{row + 1}" for row in range(len(sheet))]
    result = run.table().astype(object).reindex(names)
    has_commas = sheet.separator == ";" and any(
        "," in str(cell) and looks_numeric(cell) for cells in sheet.columns for cell in cells
    )

    def written(cell: object) -> object:
        if not isinstance(cell, str) and is_missing(cell):
            return ""
        return (
            str(cell).replace(".", ",") if has_commas and isinstance(cell, float) else inert(cell)
        )

    added = [f"{title} (result)" if title in sheet.titled else title for title in result.columns]
    rows = zip(*sheet.columns, *(result[title] for title in result.columns), strict=True)
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if sheet.separator == ";" else ",", lineterminator="\n")
    writer.writerows(map(written, row) for row in [[*(sheet.header or ()), *added], *rows])
    return text.getvalue().encode("utf-8-sig")
