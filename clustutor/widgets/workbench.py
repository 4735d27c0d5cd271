"""workbench(): upload a table, choose its columns and a method, and download the result."""

import base64
from typing import Any

import ipywidgets

from ..core.checks import InputError
from ..core.working import Block, Remark
from ..reading.columns import dataset, titles
from ..reading.files import decode, split
from ..reading.sheet import from_rows
from ..teaching.methods import METHODS, first_run
from ..views import html
from ..views.exporting import content
from .explorer import explore

HEADERS = {"find out": None, "the first row names the columns": True, "there is none": False}


class Workbench(ipywidgets.VBox):
    """`explorer` is the explorer on show, or None while the data cannot be used."""

    def __init__(self, text: str = "") -> None:
        self.upload = ipywidgets.FileUpload(
            accept=".csv,.tsv,.txt,.xlsx", description="Upload a file"
        )
        self.paste = ipywidgets.Textarea(
            text,
            placeholder="or paste a table, then click outside",
            rows=5,
            continuous_update=False,
        )
        self.columns = ipywidgets.SelectMultiple(description="columns", rows=7)
        self.header = ipywidgets.Dropdown(description="header", options=list(HEADERS))
        self.scaling = ipywidgets.Dropdown(
            description="scaling", options=["none", "standard", "range"]
        )
        self.method = ipywidgets.Dropdown(
            description="method", options=list(METHODS), value="kmeans"
        )
        self.drop = ipywidgets.Checkbox(description="leave out incomplete rows")
        self.format = ipywidgets.Dropdown(
            description="save as", options=[".csv", ".html", ".md", ".tex", ".png"]
        )
        self.prepare = ipywidgets.Button(
            description="Prepare the download", layout={"width": "14em"}
        )
        self.status, self.link, self.stage = ipywidgets.HTML(), ipywidgets.HTML(), ipywidgets.VBox()
        self.explorer: Any = None
        self._file: tuple[bytes, str] | None = None
        choices = ipywidgets.VBox([self.header, self.scaling, self.method, self.drop])
        top = ipywidgets.HBox(
            [ipywidgets.VBox([self.upload, self.paste]), self.columns, choices],
            layout={"flex_flow": "row wrap"},
        )
        super().__init__(
            [top, self.status, self.stage, ipywidgets.HBox([self.format, self.prepare, self.link])]
        )
        self.upload.observe(self._uploaded, "value")
        self.paste.observe(self._pasted, "value")
        self.header.observe(self._read, "value")
        for choice in (self.columns, self.scaling, self.method, self.drop):
            choice.observe(self._run, "value")
        self.prepare.on_click(self._download)
        self._read()

    def _uploaded(self, _: Any) -> None:
        for file in self.upload.value:
            self._file = bytes(file["content"]), file["name"]
            self._read()

    def _pasted(self, _: Any) -> None:
        self._file = None
        self._read()

    def _sheet(self) -> Any:
        if not (self._file or self.paste.value.strip()):
            raise InputError("Upload a file, or paste a table.")
        rows = decode(*self._file) if self._file else split(self.paste.value)
        return from_rows(*rows, HEADERS[self.header.value])

    def _read(self, _: Any = None) -> None:
        self.columns.unobserve(self._run, "value")
        try:
            kinds = titles(self._sheet())
        except InputError:
            kinds = {}
        self.columns.options = list(kinds)
        self.columns.value = [title for title, numeric in kinds.items() if numeric] or list(kinds)
        self.columns.observe(self._run, "value")
        self._run()

    def _run(self, _: Any = None) -> None:
        if self.explorer:
            self.explorer.close()
        self.explorer, self.link.value = None, ""
        said: list[Block] = []
        try:
            data = dataset(
                self._sheet(),
                list(self.columns.value) or None,
                "drop" if self.drop.value else "refuse",
                None,
            )
            data = data if self.scaling.value == "none" else data.scaled(self.scaling.value)
            said.append(data.summary())
            self.explorer = explore(first_run(self.method.value, data))
        except InputError as error:
            said.append(Remark(str(error).replace("pass missing='drop'", "tick the box")))
        self.status.value = html.render(said)
        self.stage.children = [self.explorer] if self.explorer else []

    def _download(self, _: Any = None) -> None:
        if self.explorer:
            name = f"result{self.format.value}"
            encoded = base64.b64encode(content(self.explorer.run, self.format.value)).decode()
            address = f"data:application/octet-stream;base64,{encoded}"
            self.link.value = f'<a download="{name}" href="{address}"><u>Download {name}</u></a>'

    def __repr__(self) -> str:
        return "The workbench. Run this cell to use it."


workbench = Workbench
