"""Arithmetic in an answer, such as (2 + 2√5)/3. It is worked in floats, to a bounded depth.

Each value comes with its error: how far the rounding of the numbers in it may have moved it.
"""

import math
import operator
from collections.abc import Callable, Sequence
from typing import NamedTuple

from .tokens import Token, UnreadableError
from .typed import EXACT, FAR, Typed

MAX_DEPTH, MAX_DIGITS = 30, 60
FUNCTIONS: dict[str, Callable[..., float]] = {
    "sqrt": math.sqrt, "root": math.sqrt, "log2": math.log2, "ln": math.log, "log10": math.log10,
    "abs": abs, "max": lambda *values: max(values), "min": lambda *values: min(values),
}  # fmt: skip
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


class Value(NamedTuple):
    value: float
    error: float = 0.0


class NotArithmeticError(Exception):
    """The tokens here are something else, such as a bracket around a list."""


def number_at(tokens: Sequence[Token], start: int) -> tuple[Typed, int] | None:
    """The longest piece of arithmetic that starts at a token, and where it stops."""
    reader = _Reader(tokens, start)
    try:
        result = reader.sum(0)
    except NotArithmeticError:
        return None
    used = [token.text for token in tokens[start : reader.at]]
    bare = [text for text in used if text not in "()+"]
    if len(reader.literals) == 1 and set(bare) <= {reader.literals[0].text, "-", "%"}:
        sign = "-" if math.copysign(1, result.value) < 0 else ""
        typed = Typed.of(sign + reader.literals[0].text)
        if "%" in bare:
            typed = Typed(typed.value / 100, typed.decimals + 2, typed.margin / 100)
        return typed, reader.at
    margin = min(result.error, FAR * abs(result.value))
    return Typed(result.value, 2 if margin else EXACT, margin), reader.at


def _applied(function: Callable[..., float], *operands: Value) -> Value:
    values = [operand.value for operand in operands]
    try:
        result = function(*values)
        nudged = [
            function(*values[:at], value + error, *values[at + 1 :])
            for at, (value, error) in enumerate(operands)
        ]
    except (ArithmeticError, ValueError, TypeError):
        raise UnreadableError("That arithmetic has no value.") from None
    if not abs(result) < 1e200:
        raise UnreadableError("That number is too large.")
    return Value(result, sum(abs(each - result) for each in nudged))


class _Reader:
    def __init__(self, tokens: Sequence[Token], start: int) -> None:
        self.tokens, self.at = tokens, start
        self.literals: list[Typed] = []

    def _peek(self, ahead: int = 0) -> Token:
        at = self.at + ahead
        return self.tokens[at] if at < len(self.tokens) else Token("sign", "end", spaced=True)

    def _takes(self, *signs: str) -> str | None:
        token = self._peek()
        if token.kind == "name" or token.text not in signs:
            return None
        self.at += 1
        return token.text

    def sum(self, depth: int) -> Value:
        result = self._product(depth)
        # In "1 -2" the minus is the sign of the next number in a list.
        while not (self._peek().spaced and not self._peek(1).spaced and not depth):
            if not (sign := self._takes("+", "-")):
                break
            result = _applied(OPERATORS[sign], result, self._product(depth))
        return result

    def _product(self, depth: int) -> Value:
        result = self._signed(depth)
        while True:
            sign, ahead = self._takes("*", "/"), self._peek()
            follows_number = self.tokens[self.at - 1].kind == "number"
            if not sign and follows_number and ahead.text in FUNCTIONS and ahead.kind == "word":
                sign = "*"  # as in 2√5
            if not sign:
                return result
            result = _applied(OPERATORS[sign], result, self._signed(depth))

    def _signed(self, depth: int) -> Value:
        if depth > MAX_DEPTH:
            raise UnreadableError("That arithmetic has too many brackets or signs.")
        if sign := self._takes("-", "+", "minus", "negative"):
            value, error = self._signed(depth + 1)
            return Value(value if sign == "+" else -value, error)
        result = self._atom(depth)
        if self._takes("^"):
            return _applied(math.pow, result, self._signed(depth + 1))
        return Value(result.value / 100, result.error / 100) if self._takes("%") else result

    def _atom(self, depth: int) -> Value:
        if self._takes("("):
            return self._closed(self.sum(depth + 1))[0]
        if function := self._takes(*FUNCTIONS):
            if not self._takes("("):
                return _applied(FUNCTIONS[function], self._signed(depth + 1))
            operands = [self.sum(depth + 1)]
            while self._takes(",", ";"):
                operands.append(self.sum(depth + 1))
            return _applied(FUNCTIONS[function], *self._closed(*operands))
        if self._peek().kind != "number":
            raise NotArithmeticError
        return self._mixed() or self._literal()

    def _closed(self, *values: Value) -> tuple[Value, ...]:
        if not self._takes(")"):
            raise NotArithmeticError
        return values

    def _literal(self) -> Value:
        text = self._peek().text
        if len(text) > MAX_DIGITS:
            raise UnreadableError("That number has too many digits.")
        self.at += 1
        self.literals.append(typed := Typed.of(text))
        return Value(typed.value, typed.margin if typed.decimals > 1 else 0)  # 0.5 and 3 are exact

    def _mixed(self) -> Value | None:
        """A whole number and a fraction, as in 5 2/3."""
        whole, above, line, below = (self._peek(ahead).text for ahead in range(4))
        if line != "/" or not all(
            text.isdigit() and len(text) < 9 for text in (whole, above, below)
        ):
            return None
        if not 0 < int(above) < int(below):
            return None
        self.at += 4
        return Value(int(whole) + int(above) / int(below))
