"""The text of an algorithm, as a learner is shown it."""

import ast
import inspect
import textwrap
from collections.abc import Callable


class Source:
    """A function's lines, without its decorators or its docstring. They count from 1."""

    def __init__(self, function: Callable[..., object]) -> None:
        try:
            text, start = inspect.getsourcelines(function)
        except OSError:  # it was typed at a prompt that keeps no text
            text, start = [f"def {function.__name__}(): ...\n"], 0
        lines = textwrap.dedent("".join(text)).splitlines()
        definition = ast.parse("\n".join(lines)).body[0]
        hidden = set(range(1, definition.lineno))
        if isinstance(definition, ast.FunctionDef) and ast.get_docstring(definition):
            docstring = definition.body[0]
            hidden |= set(range(docstring.lineno, (docstring.end_lineno or 0) + 1))
        shown = [number for number in range(1, len(lines) + 1) if number not in hidden]
        self.lines = tuple(lines[number - 1] for number in shown)
        self._from_file = {start + number - 1: at for at, number in enumerate(shown, 1)}

    def __str__(self) -> str:
        return "\n".join(self.lines) + "\n"

    def line_of(self, line_in_file: int) -> int | None:
        return self._from_file.get(line_in_file)

    def find(self, code: str, after: int = 1) -> int:
        """The first line that holds some code, from a given line on."""
        return next(n for n, line in enumerate(self.lines, 1) if n >= after and code in line)
