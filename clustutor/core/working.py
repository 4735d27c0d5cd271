"""A worked solution as data: sentences, formulas and tables, in order."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from .formula import Formula


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Remark:
    """A sentence that is set apart: a tie, a pile, something left out."""

    text: str


@dataclass(frozen=True)
class Listing:
    """Numbered lines of pseudocode or Python."""

    lines: Sequence[str]
    lit: Collection[int] = ()  # counted from 1


@dataclass(frozen=True)
class Table:
    header: Sequence[object]
    rows: Sequence[Sequence[object]]  # the first cell of a row names it
    marked: Collection[tuple[int, int]] = ()  # (row, column) of the cells to notice


@dataclass(frozen=True)
class Gap:
    """Room to write in, or with new_page the end of a sheet."""

    new_page: bool = False


Block = Gap | str | Heading | Remark | Listing | Formula | Table


class Shown:
    """Anything that displays itself. The views supply the renderers, so no import runs upward."""

    renderers: ClassVar[dict[str, Callable[..., Any]]] = {}

    def blocks(self) -> Sequence[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.renderers["text"](self.blocks())

    def _repr_html_(self) -> str:
        return self.renderers["html"](self.blocks())


class Working(Shown):
    """Typeset in a notebook, and plain text when printed."""

    def __init__(self, *blocks: Block) -> None:
        self._blocks = blocks

    def blocks(self) -> Sequence[Block]:
        return self._blocks

    def __iter__(self) -> Iterator[Block]:
        return iter(self._blocks)

    def __contains__(self, text: str) -> bool:
        return text in str(self)


def left_out(shown: int, total: int, where: str) -> list[Block]:
    """The remark that goes under a shortened table."""
    return [Remark(f"{shown} of {total:,} rows are shown; {where}.")] if shown < total else []


def remark_if(condition: object, text: str) -> list[Block]:
    return [Remark(text)] if condition else []
