"""Array types, and objects that cannot change once they are made."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]  # of any type, such as a column that may hold numbers or text
Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
Rows = Ints | list[int] | slice  # which points, by their position in the data
ALL = slice(None)
NOISE = -1  # the label of a point that is in no cluster


class Frozen:
    """Each attribute is set once, and an array stored in one becomes read-only."""

    def __setattr__(self, name: str, value: object) -> None:
        if name in self.__dict__ or hasattr(type(self), name):
            raise AttributeError(f"{name} cannot be changed; make a new one, as rerun() does")
        self.__dict__[name] = read_only(value) if isinstance(value, np.ndarray) else value

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"{name} cannot be removed")

    def __setstate__(self, state: dict[str, object]) -> None:
        """Unpickling makes arrays writable, so freeze them again."""
        for name, value in state.items():
            self.__dict__[name] = read_only(value) if isinstance(value, np.ndarray) else value


def read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array


def numbered(keys: Array) -> tuple[Ints, Ints]:
    """Number the distinct keys 0, 1, ... as they first appear, and say where each first does."""
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return np.argsort(order)[inverse], first[order]


def labelled(groups: Array, inside: Flags) -> Ints:
    """Labels that number the groups as they first appear. A point that is not inside is noise."""
    labels = np.full(len(groups), NOISE)
    labels[inside] = numbered(groups[inside])[0]
    return labels


def divide(above: Array | float, below: Array, otherwise: float) -> Floats:
    """above / below, with a set value wherever that would divide by zero."""
    quotient = np.full(np.broadcast(above, below).shape, otherwise, dtype=float)
    return np.divide(above, below, out=quotient, where=below != 0)
