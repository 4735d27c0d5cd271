"""@method: from a plain function that takes `note`, to a method whose calls give runs."""

import inspect
from collections.abc import Callable
from functools import update_wrapper
from typing import Any, ClassVar, overload
from weakref import WeakValueDictionary

import numpy as np

from ..core.checks import InputError, listed, suggestion
from ..core.dataset import Dataset
from ..core.metrics import Metric, metric_of
from ..core.note import SILENT, Recorder
from ..core.run import Algorithm, Call, Result, Values
from ..reading.loading import load

Function = Callable[..., Values]
# What scikit-learn and SciPy call their parameters, and what those are called here.
THEIR_NAMES = {
    "n_clusters": "k", "n_neighbors": "k", "n_components": "k", "min_samples": "min_pts",
    "minpts": "min_pts", "random_state": "seed", "max_iter": "max_rounds", "n_init": "restarts",
    "X": "data", "affinity": "metric", "method": "linkage", "branching_factor": "branching",
    "m": "fuzzifier", "center": "centre", "max_neighbors": "max_neighbours",
    "labels_true": "classes", "labels_pred": "labels", "weights_init": "weights",
    "means_init": "init",
}  # fmt: skip


class Method(Algorithm):
    """An algorithm with a front: it loads the data, checks the settings, and records the run."""

    # Gives the kind of run for a function that has no explanation of its own.
    plain_explanation: ClassVar[Callable[[Values], type[Result]]]

    def __init__(self, function: Function, title: str | None, loads: bool) -> None:
        update_wrapper(self, function)
        self.function, self.name, self._loads = function, function.__name__, loads
        self.title = title or self.name.replace("_", " ")
        self._takes = dict(inspect.signature(function).parameters)
        if self._takes.pop("note", None) is None or not self._takes:
            raise InputError(
                f"A method takes the data first, and note: def {self.name}(data, note)."
            )
        self._checks: Function | None = None
        self._sign(list(self._takes.values()))
        self._alive: WeakValueDictionary[tuple[object, ...], Result] = WeakValueDictionary()

    def settings(self, checks: Function) -> Function:
        """Decorates the function that has the public parameters, their defaults and their checks.

        It returns the values that it changed, and any others that the algorithm takes. Under
        "algorithm" it may name another method, which then does the work.
        """
        self._checks = checks
        self._sign(list(inspect.signature(checks).parameters.values()))
        return checks

    def __call__(self, *args: object, **named: object) -> Any:
        given = self._bound(args, named)
        if self._loads:
            first = next(iter(given))
            given[first] = load(given[first])
        if self._checks and given.get("metric") is not None:
            given["metric"] = metric_of(given["metric"])
        values = given | self._checks(**given) if self._checks else given
        algorithm: Method = values.get("algorithm", self) if self._checks else self
        params = {name: values[name] for name in given}
        call = Call(
            self, given, params, algorithm, {name: values[name] for name in algorithm._takes}
        )
        return algorithm._performed(call)

    def _performed(self, call: Call) -> Result:
        """A run. One that differs from a living run only in how it is cut shares its trace."""
        key = tuple(call.arguments.values())
        plain = all(isinstance(value, Dataset) or _is_setting(value) for value in key)
        if not (plain and self._checks and call.params.keys() - call.arguments.keys()):
            return self.perform(call, Recorder())
        earlier = self._alive.get(key)
        if earlier is None:
            run = self.perform(call, Recorder())
        else:
            run = type(earlier)(call, earlier.results, earlier.trace)
        self._alive[key] = run
        return run

    def quietly(self, values: Values) -> Values:
        """The results alone, with nothing noted. It takes what it needs from the values."""
        return self.function(**{name: values[name] for name in self._takes}, note=SILENT)

    def explained(self, results: Values) -> type[Result]:
        return vars(self).get("explanation") or type(self).plain_explanation(results)

    def _sign(self, parameters: list[inspect.Parameter]) -> None:
        self.parameters = {each.name: each for each in parameters}
        untyped = [each.replace(annotation=each.empty) for each in parameters]
        self.__signature__ = inspect.Signature(untyped)

    def _bound(self, args: tuple[object, ...], named: Values) -> Values:
        for name in named.keys() - self.parameters.keys():
            ours = THEIR_NAMES.get(name, THEIR_NAMES.get(name.lower()))
            if ours in self.parameters:
                raise InputError(f"There is no parameter {name!r}: here it is called {ours}=.")
            raise InputError(f"There is no parameter {name!r}. {suggestion(name, self.parameters)}")
        given = dict(zip(self.parameters, args, strict=False))
        if len(args) > len(given) or given.keys() & named.keys():
            raise InputError(f"Too many arguments for {self.name}{self.__signature__}.")
        given |= named
        lacking = [name for name in self.required if name not in given]
        if lacking:
            raise InputError(f"{self.name}{self.__signature__} also needs {listed(lacking)}.")
        return {
            name: _own(given.get(name, each.default), name)
            for name, each in self.parameters.items()
        }

    @property
    def required(self) -> list[str]:
        """The parameters that have no default, the data first."""
        return [name for name, each in self.parameters.items() if each.default is each.empty]

    def __get__(self, instance: object, owner: type | None = None) -> "Method":
        """With this, help() treats a method as the function that it is, and shows its signature."""
        return self

    def __reduce__(self) -> str:
        return self.function.__qualname__

    def __repr__(self) -> str:
        return f"<method {self.name}{self.__signature__}>"


def _is_setting(value: object) -> bool:
    return isinstance(value, int | float | str | Metric)


def _own(value: object, name: str) -> object:
    """A run must not change when its caller later changes an array or a list."""
    return value.copy() if name != "data" and isinstance(value, np.ndarray | list) else value


@overload
def method(function: Function, /) -> Method: ...
@overload
def method(*, title: str, loads: bool = True) -> Callable[[Function], Method]: ...
def method(
    function: Function | None = None, /, *, title: str | None = None, loads: bool = True
) -> Method | Callable[[Function], Method]:
    """Make a method of your own function. Its runs have steps, explain, plot, explore and export.

    The function takes a Dataset first, then any parameters, and `note`. It passes each quantity
    that is worth a step through note(name, value, at=None), and returns a dict with "labels" or
    "scores". The rest of the dict become attributes of the run. Each number among the parameters
    gets a slider. @method(title="...") gives it a title.

    >>> import numpy as np
    >>> import clustutor as ct
    >>> @ct.method
    ... def from_the_median(data, note):
    ...     median = note("median", np.median(data.points, axis=0))
    ...     scores = note("distance", np.linalg.norm(data.points - median, axis=1))
    ...     return {"scores": scores}
    >>> from_the_median("table-10-10").ranking[0]
    'X7'
    """
    if function is None:
        return lambda function: Method(function, title, loads)
    if not callable(function):
        raise InputError('Write @method above a function, or @method(title="...") to name it.')
    return Method(function, title, loads)
