"""Files to and from the browser. Each request from there gets one reply."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from ..reading.files import MAX_BYTES, File

SCRIPT = (Path(__file__).parent / "transfer.js").read_text(encoding="utf-8")
PASTED = "The pasted text"


class Upload(anywidget.AnyWidget):
    """A button to choose a file, and a box to paste into."""

    _esm = SCRIPT
    text = traitlets.Unicode().tag(sync=True)  # what the box opens with

    def __init__(
        self, text: str, begun: Callable[[str], None], arrived: Callable[[File], None]
    ) -> None:
        """begun is told what is happening, in place of the old data."""
        super().__init__(text=text)
        self._begun, self._arrived = begun, arrived
        self._name, self._size, self._content = "", 0, bytearray()
        self.on_msg(self._asked)

    def _asked(self, _: object, request: dict[str, Any], buffers: list[memoryview]) -> None:
        if request["do"] == "begin":
            self._name, self._size = request["name"] or PASTED, request["size"]
            self._content = bytearray()
            refusal = f"{self._name} is over the limit of {MAX_BYTES // 10**6} MB. Try a sample."
            self._begun(refusal if self._size > MAX_BYTES else f"{self._name} is on its way.")
        else:
            self._content += buffers[0]
        self.send({"accepted": self._size <= MAX_BYTES})
        if len(self._content) == self._size:
            self._arrived(File(bytes(self._content), self._name))


class Download(anywidget.AnyWidget):
    """A button that saves a file, which is made when it is pressed."""

    _esm = SCRIPT

    def __init__(self, made: Callable[[], File | None]) -> None:
        super().__init__()
        self._made = made
        self.on_msg(self._asked)

    def _asked(self, _: object, request: dict[str, Any], __: object) -> None:
        file = None
        try:
            file = self._made() if request["do"] == "download" else None
        finally:
            self.send({"name": file and file.name}, [file.content] if file else None)
