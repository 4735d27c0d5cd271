"""workbench(): upload a table, say what its columns are, run a method, and download the result."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any

import ipywidgets

from ..core.checks import InputError, Remedy
from ..core.dataset import Dataset
from ..core.metrics import METRICS
from ..core.working import Block, Remark
from ..reading.columns import dataset
from ..reading.distance_tables import from_distances, from_similarities
from ..reading.files import File
from ..reading.loading import laid_out, refuse_labelled_matrix, refuse_matrix
from ..reading.roles import Roles
from ..reading.settings import settings_from
from ..reading.sheet import Sheet
from ..reading.workbooks import sheet_names
from ..teaching.methods import METHODS, first_run
from ..views import html
from ..views.exporting import content
from ..views.joined import with_result
from .explorer import Explorer
from .preview import Preview
from .transfer import PASTED, Download, Upload

# For each option of reading: the label of its menu, and its choices.
READING: dict[str, tuple[str, dict[str, object]]] = {
    "holds": (
        "table of",
        {"find out": None, **{k: k for k in ("points", "distances", "similarities")}},
    ),
    "sheet": ("sheet", {}),
    "header": ("first row", {"find out": None, "column names": True, "data": False}),
    "decimal": ("a half is", {"find out": None, "0.5": ".", "0,5": ","}),
    "missing": ("gaps", {"stop": "refuse", "leave the row out": "drop", "a category": "category"}),
    "encoding": (
        "encoding",
        {
            "find out": None,
            **{k: k for k in ("utf-8", "cp1252", "cp1251", "gbk", "big5", "shift_jis")},
        },
    ),
}
TABLES = {"distances": from_distances, "similarities": from_similarities}
TAKE_TEXT = ("kmodes", "kprototypes", "rock", "hamming", "jaccard")
OWN_TABLE = "my table, with the result"
DOWNLOADS = {
    OWN_TABLE: ".csv",
    "the steps, as a web page": ".html",
    "the worked solution, in Markdown": ".md",
    "the worked solution, in LaTeX": ".tex",
    "the picture": ".png",
}


def as_control(remedy: Remedy) -> str | None:
    if remedy.option in ("columns", "categorical"):
        return "change the menu under a column's title"
    label, choices = READING[remedy.option]
    named = [words for words, value in choices.items() if value == remedy.value is not None]
    return f'set "{label}" to "{named[0]}"' if named else f'use the menu "{label}"'


def _menu(label: str, options: object, **more: object) -> ipywidgets.Dropdown:
    look = {"style": {"description_width": "initial"}, "layout": {"width": "auto"}}
    return ipywidgets.Dropdown(description=label, options=options, **look, **more)


def _row(children: Sequence[ipywidgets.Widget] = ()) -> ipywidgets.HBox:
    return ipywidgets.HBox(children, layout={"flex_flow": "row wrap", "grid_gap": "0 10px"})


class Workbench(ipywidgets.VBox):
    """`explorer` is the explorer on show, or None while the data cannot be used."""

    def __init__(self, text: str = "") -> None:
        self.upload, self.download = Upload(text, self._begun, self.take), Download(self.result)
        self.reading = {name: _menu(label, list(c)) for name, (label, c) in READING.items()}
        self.method = _menu("method", list(METHODS), value="kmeans")
        self.metric = _menu("metric", list(METRICS))
        self.scaling = _menu("scaling", ["none", "standard", "range"])
        self.format = _menu("save", list(DOWNLOADS))
        self.fields: dict[str, ipywidgets.Text] = {}  # the method's parameters
        self.status = ipywidgets.HTML()
        self.preview: Preview | None = None
        self.explorer: Explorer | None = None
        self._file: File | None = None
        self._sheet: Sheet | None = None
        self._typed: dict[str, dict[str, str]] = {}  # by method, and then by parameter
        self._quiet = False
        self._top, self._parameters, self._stage = ipywidgets.VBox(), _row(), ipywidgets.VBox()
        choices = _row([self.method, self.metric, self.scaling])
        source = [self.upload, _row(list(self.reading.values())), self._top]
        saving = _row([self.format, self.download])
        super().__init__([*source, choices, self._parameters, self.status, self._stage, saving])
        self.add_class("ct-workbench")
        for name, menu in self.reading.items():
            menu.observe(self._run if name in ("decimal", "missing") else self._read, "value")
        self.method.observe(self._chosen, "value")
        self.metric.observe(self._run, "value")
        self.scaling.observe(self._run, "value")
        self._chosen()
        self.take(File(text.encode("utf-8-sig"), PASTED))

    def take(self, file: File) -> None:
        """Put a file on the bench. What was said about the last one does not hold for it."""
        self._begun("Upload a file, or paste a table.")
        if file.content.strip(b"\xef\xbb\xbf \r\n\t"):
            with self._reporting():
                names = sheet_names(file.content, file.name) if file.is_workbook else []
                self._offer_sheets(names)
                self._file = file
                self._read()

    def result(self) -> File | None:
        """The download, made from what is on show."""
        if self.explorer and self._file:
            run, extension = self.explorer.run, DOWNLOADS[self.format.value]
            stem = (
                "result"
                if self._file.name == PASTED
                else f"{PurePath(self._file.name).stem}-result"
            )
            if self.format.value == OWN_TABLE and self._sheet and self.preview:
                return File(with_result(self._sheet, self.preview.roles, run), stem + extension)
            return File(content(run, extension), stem + extension)
        return None

    def _begun(self, words: str) -> None:
        self._file = self._sheet = self.preview = None
        self._top.children = ()
        with self._quietly():
            for name in ("holds", "header", "decimal", "encoding"):
                self.reading[name].index = 0
        self._offer_sheets([])
        self._show(None, [Remark(words)])

    def _offer_sheets(self, names: list[str]) -> None:
        with self._quietly():
            self.reading["sheet"].options = names
            self.reading["sheet"].value = names[0] if names else None
        self.reading["sheet"].layout.display = None if len(names) > 1 else "none"

    def _option(self, name: str) -> Any:
        chosen = self.reading[name].value
        return READING[name][1].get(chosen, chosen)

    def _read(self, _: object = None) -> None:
        if self._quiet or not self._file:
            return
        self._sheet, self.preview, self._top.children = None, None, ()
        with self._reporting():
            if self._option("holds") not in TABLES:
                options = {name: self._option(name) for name in ("header", "sheet", "encoding")}
                self._sheet, roles = laid_out(self._file, **options)
                self.preview = Preview(self._sheet, roles, self._run)
                self._top.children = [self.preview]
            self._run()

    def _chosen(self, _: object = None) -> None:
        """Show a box for each parameter of the method."""
        typed = self._typed.setdefault(self.method.value, {})
        parameters = list(METHODS[self.method.value].parameters)[1:]
        self.fields = {
            name: ipywidgets.Text(
                typed.get(name, ""),
                description=name,
                continuous_update=False,
                style={"description_width": "initial"},
                layout={"width": "20em" if name == "init" else f"{5.5 + len(name) / 2}em"},
            )
            for name in parameters
            if name != "metric"
        }
        for field in self.fields.values():
            field.observe(self._run, "value")
        self._parameters.children = list(self.fields.values())
        self.metric.disabled = "metric" not in parameters
        self._run()

    def _data(self) -> Dataset | None:
        holds = self._option("holds")
        if holds in TABLES:
            options = {name: self._option(name) for name in ("decimal", "sheet", "encoding")}
            return TABLES[holds](self._file, **options)
        if not (self._sheet and self.preview):
            return None
        roles = self._suited(self.preview.roles)
        if holds is None:
            refuse_labelled_matrix(self._sheet, self.preview.roles)
        data = dataset(self._sheet, roles, self._option("missing"), self._option("decimal"))
        if holds is None:
            refuse_matrix(data)
        return data if self.scaling.value == "none" else data.scaled(self.scaling.value)

    def _suited(self, roles: Roles) -> Roles:
        """A method that needs numbers leaves the categories out, and the summary says so."""
        metric = None if self.metric.disabled else self.metric.value
        if {self.method.value, metric} & set(TAKE_TEXT) or "number" not in roles.values():
            return roles
        return {title: "unused" if role == "category" else role for title, role in roles.items()}

    def _run(self, _: object = None) -> None:
        if self._quiet:
            return
        typed = self._remembered()
        with self._reporting():
            data = self._data() if self._file else None
            if data is None or self._file is None:
                return
            settings = settings_from(typed, data)
            if not self.metric.disabled and data.matrix is None:
                settings["metric"] = self.metric.value
            explorer = Explorer(first_run(self.method.value, data, **settings), -1, editable=False)
            for name, control in explorer.controls.items():
                control.readout = False  # its box has the exact value
                control.observe(lambda _, name=name: self._slid(name), "value")
            self._show(explorer, [f"{self._file.name}. {data.summary()}"])

    def _remembered(self) -> dict[str, str]:
        typed = {name: field.value for name, field in self.fields.items() if field.value.strip()}
        self._typed[self.method.value] = typed
        return typed

    def _slid(self, name: str) -> None:
        """Write a slider's value in its box, so that it outlasts a change of columns."""
        if self.explorer and name in self.fields:
            params = self.explorer.run.params
            with self._quietly():
                self.fields[name].value = "" if params[name] is None else str(params[name])
                if name == "k" and isinstance(params.get("init"), str):  # typed centres are gone
                    self.fields["init"].value = params["init"]
            self._remembered()

    def _show(self, explorer: Explorer | None, said: Sequence[Block]) -> None:
        if self.explorer:
            self.explorer.close()
        self.explorer, self.status.value = explorer, html.render(said)
        self._stage.children = [explorer] if explorer else []
        for name, field in self.fields.items():
            value = explorer.run.params.get(name) if explorer else None
            field.placeholder = str(value) if isinstance(value, int | float | str) else ""

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        before, self._quiet = self._quiet, True
        yield
        self._quiet = before

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """JupyterLab hides an exception in a callback, and would leave the old result on show."""
        try:
            yield
        except InputError as error:
            self._show(None, [Remark(error.worded(as_control))])
        except Exception as error:
            self._show(None, [Remark(f"A fault in clustutor: {error!r}")])
            raise

    def __repr__(self) -> str:
        return "The workbench. Run this cell to use it."


workbench = Workbench
