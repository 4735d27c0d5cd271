"""What an answer says, once it is read: labels, and the items that follow them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from .typed import Typed


@dataclass(frozen=True)
class Name:
    text: str


@dataclass(frozen=True)
class Group:
    items: Sequence["Item"]
    unordered: bool = False  # it was a set, or in braces


Item = Typed | Name | Group | str | None  # a word is a str, and None is a cell left empty


@dataclass(frozen=True)
class Label:
    words: tuple[str, ...] = ()
    number: int | None = None  # as in "Cluster 1" and "h1"
    points: tuple[str, ...] = ()  # as in "OF1(X9)" and "X7:"


@dataclass(frozen=True)
class Statement:
    label: Label
    items: Sequence[Item]
    false_working: str = ""  # says which of its equations does not hold


@dataclass(frozen=True)
class Reading:
    statements: Sequence[Statement]
    raw: object = field(default=None, compare=False)  # as it was handed in
    named: bool = False  # it is known which quantity the answer is meant for

    @property
    def items(self) -> list[Item]:
        return [item for statement in self.statements for item in statement.items]

    @property
    def leaves(self) -> list[Item]:
        return leaves(self.items)

    @property
    def names(self) -> list[str]:
        """Each point that is named, in a label or among the items, in order."""
        found: list[str] = []
        for statement in self.statements:
            among_items = [leaf.text for leaf in leaves(statement.items) if isinstance(leaf, Name)]
            found += [*statement.label.points, *among_items]
        return found

    @property
    def words(self) -> list[str]:
        return [leaf for leaf in self.leaves if isinstance(leaf, str)]


def leaves(items: Iterable[Item]) -> list[Item]:
    """The items, with every bracket opened."""
    found: list[Item] = []
    for item in items:
        found += leaves(item.items) if isinstance(item, Group) else [item]
    return found


def depth_of(items: Iterable[Item]) -> int:
    return max((1 + depth_of(item.items) for item in items if isinstance(item, Group)), default=0)
