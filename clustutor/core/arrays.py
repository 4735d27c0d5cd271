"""Array types, and objects that cannot change once they are made."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Rows = Array | list[int] | slice  # which points, by their position in the data
ALL = slice(None)


class Frozen:
    """Each attribute is set once, and an array stored in one becomes read-only."""

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.__dict__ or hasattr(type(self), name):
            raise AttributeError(f"{name} cannot be changed; make a new one, as rerun() does")
        self.__dict__[name] = read_only(value) if isinstance(value, np.ndarray) else value

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"{name} cannot be removed")


def read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array


def numbered(keys: Array) -> tuple[Array, Array]:
    """Number the distinct keys 0, 1, ... as they first appear, and say where each first does."""
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return np.argsort(order)[inverse], first[order]
