"""The forms of an answer about DBSCAN: its clusters, and the roles of its points."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse.csgraph import connected_components

from ...core.arrays import NOISE, Array, Flags, Ints
from ...core.dataset import Dataset
from ...core.within import Within
from .clusters import CLUSTER_WORDS, Clusters, same_partition
from .forms import Form, Names, points_in, rows_in, some_names
from .numeric import numbers_in
from .statements import Group, Name, Reading
from .tokens import UnreadableError

ROLES = ("core", "border", "noise")


@dataclass(frozen=True)
class Grown:
    labels: Ints
    core: Flags
    near: Within

    def allows(self, labels: Ints) -> bool:
        """After a slip, a link may be listed from one end only. It may then count or not."""
        rows = np.arange(len(labels))
        lists = np.array([np.isin(rows, self.near.members(row)) for row in rows.tolist()])
        together = (labels[:, None] == labels) & (labels != NOISE)
        sure, possible = lists & lists.T & self.core, (lists | lists.T) & self.core & together
        pieces = connected_components(possible[np.ix_(self.core, self.core)])[1]
        return bool(
            together[sure & self.core[:, None]].all()
            and (labels[sure.any(axis=1)] != NOISE).all()
            and possible[(labels != NOISE) & ~self.core].any(axis=1).all()
            and same_partition(pieces, labels[self.core])
        )


class DensityClusters(Clusters):
    """Its value is a Grown. A border point may be in any cluster that reaches it."""

    def fits(self, given: Ints, value: Any) -> bool:
        if not value.near.mutual:
            return value.allows(given)
        return self.suspect(given, value) is None

    def suspect(self, given: Ints, value: Any) -> int | None:
        labels, core = value.labels, value.core
        if ((given == NOISE) != (labels == NOISE)).any():
            return int(np.argmax((given == NOISE) != (labels == NOISE)))
        if not same_partition(given[core], labels[core]):
            return int(np.flatnonzero(core)[super().suspect(given[core], labels[core])])
        theirs = dict(zip(labels[core].tolist(), given[core].tolist(), strict=True))
        for row in np.flatnonzero(~core & (labels != NOISE)).tolist():
            if given[row] != theirs.get(labels[row]):
                inside = value.near.members(row)
                if given[row] not in given[inside[core[inside]]]:
                    return row
        return None

    def carried(self, given: Ints, value: Any) -> Ints:
        return given

    def show(self, value: Grown | Ints) -> str:
        return super().show(value.labels if isinstance(value, Grown) else value)

    def answer(self, value: Any) -> object:
        return super().answer(value.labels)


Claims = tuple[dict[int, str], set[str]]  # the role of some points; and the roles given in full


@dataclass(frozen=True)
class Roles(Form):
    """A role for each point or for some, or the points that have some roles."""

    data: Dataset

    @property
    def example(self) -> str:  # type: ignore[override]
        return f"roles, such as core: {some_names(self.data)}; noise: {some_names(self.data, 2, 1)}"

    def read(self, reading: Reading) -> Claims:
        roles = [word for word in reading.words if word in ROLES]
        if len(roles) == len(reading.leaves) == len(self.data) and len(reading.statements) == 1:
            return dict(enumerate(roles)), set()
        named: dict[str, list[Any]] = {}
        in_full = set()
        for statement in reading.statements:
            stream = [*map(Name, statement.label.points), *points_in(self.data, statement.items)]
            if labelled := set(statement.label.words) & set(ROLES):
                in_full |= labelled
                stream = [*stream, *labelled]
            waiting: list[Any] = []
            for item in stream:
                if item not in ROLES:
                    waiting.append(item)
                    continue
                if len([each for each in waiting if not isinstance(each, str)]) > 1:
                    in_full.add(str(item))
                named[str(item)], waiting = [*named.get(str(item), []), *waiting], []
            if not all(isinstance(item, str) for item in waiting):
                raise UnreadableError("")
        rows = rows_in(self.data, list(named.values()))
        brackets = [
            sum(isinstance(item, Group) for item in each.items) for each in reading.statements
        ]
        if not (in_full or any(rows)) or max(brackets) > 1:  # several brackets are clusters
            raise UnreadableError("")
        return {row: role for role, own in zip(named, rows, strict=True) for row in own}, in_full

    def suspect(self, given: Claims, value: Array) -> int | None:
        roles, in_full = given
        wrong = [row for row, role in roles.items() if value[row] != role]
        missed = set(np.flatnonzero(np.isin(value, list(in_full))).tolist()) - roles.keys()
        return min([*wrong, *missed], default=None)

    def fits(self, given: Claims, value: Array) -> bool:
        return self.suspect(given, value) is None

    def astray(self, given: Claims, value: Array) -> str:
        return self.data.name(self.suspect(given, value) or 0)

    def show(self, value: Array) -> str:
        names = Names(self.data)
        return "; ".join(f"{role} {names.show(np.flatnonzero(value == role))}" for role in ROLES)


@dataclass(frozen=True)
class Having(Names):
    """The points with one role. Bare names are taken for whichever set they are nearest."""

    roles: Array
    role: str

    def read(self, reading: Reading) -> Ints:
        rows = super().read(reading)
        if reading.named or (self.role == "core" and {"true", "false"} & set(reading.words)):
            return rows
        sets = {role: self.roles == role for role in ROLES} | {"clusters": self.roles != "noise"}
        nearest = min(sets, key=lambda name: len(np.setxor1d(np.flatnonzero(sets[name]), rows)))
        several = (
            len(reading.statements) > 1 or sum(isinstance(i, Group) for i in reading.items) > 1
        )
        numbers = any(
            getattr(each, "text", "") not in self.data for each in numbers_in(reading.items)
        )
        if nearest != self.role or several or numbers or set(reading.words) & set(CLUSTER_WORDS):
            raise UnreadableError("")
        return rows
