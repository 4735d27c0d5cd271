"""Evaluating the formulas that a learner is shown, with none of the library's arithmetic."""

import math
import re
import statistics

import numpy as np

RELATIONS = {"=", "≤", "≥", "<", ">"}
OPERATORS = {"+": "+", "−": "-", "×": "*", "/": "/", ",": ","}
FUNCTIONS = {
    "max": max,
    "min": min,
    "median": lambda *values: statistics.median(values),
    "floor": lambda values: np.floor(values + 1e-9),
    "ln": np.log,
    "acos": np.arccos,
}
HELPERS = {"sqrt": np.sqrt, "log2": np.log2, "e": math.e, "group": lambda *parts: np.hstack(parts)}


class Symbolic(Exception):
    """A side with letters or an ellipsis in it, which has no value of its own."""


def parts_of(formula):
    return list(formula.parts) if formula.kind == "row" else [formula]


def python(parts, numbers):
    """A side as Python, with each number replaced by x[i] and its text appended to numbers."""
    words, bars = [], 0
    parts = [part for part in parts if part.text != " "]
    for at, part in enumerate(parts):
        inner = [] if part.kind == "sub" else [python(parts_of(p), numbers) for p in part.parts]
        after_value = bool(words) and words[-1][-1] in ")]"
        if part.kind == "number":
            numbers.append(part.text)
            words.append(f"x[{len(numbers) - 1}]")
        elif part.kind == "frac":
            words.append(f"(({inner[0]}) / ({inner[1]}))")
        elif part.kind == "sqrt":
            words.append(f"sqrt({inner[0]})")
        elif part.kind == "sup":
            words.append(f"{inner[0]} ** ({inner[1]})")
        elif part.kind == "sub" and part.parts[0].text == "log":
            words.append("* log2" if after_value else "log2")
        elif part.text == "|":
            bars += 1
            words.append("abs(" if bars % 2 else ")")
        elif part.text == "(":
            words.append("(" if at and parts[at - 1].text in FUNCTIONS else "group(")
        elif part.text in (")", *FUNCTIONS) or (part.text == "e" and numbers):
            words.append(part.text)
        elif part.kind == "sign" and part.text in OPERATORS:
            words.append(OPERATORS[part.text])
        elif part.text not in ("pair", "pairs"):
            raise Symbolic
    return re.sub(r"\bln (x\[\d+\])", r"ln(\1)", " ".join(words))


def rounding_error(text):
    """Numbers are shown to at least four decimals, or five digits where there is an exponent."""
    if "e" in text:
        return 5e-5 * abs(float(text))
    return 0.5 * 10.0 ** -max(4, len(text.partition(".")[2]))


def evaluate(parts):
    """The value of a side, and how far the rounding of its numbers may have moved it."""
    numbers = []
    code = compile(python(parts, numbers), "side", "eval")
    x = [np.float64(text) for text in numbers]

    def value(x):
        with np.errstate(all="ignore"):
            return np.ravel(eval(code, FUNCTIONS | HELPERS | {"x": x}))

    middle, error = value(x), 0.0
    for at, text in enumerate(numbers):
        nudged = [*x[:at], x[at] + rounding_error(text), *x[at + 1 :]]
        error = error + np.nan_to_num(np.abs(value(nudged) - middle))
    return middle, 1.05 * error + 1e-9 * np.abs(middle)


def clauses(formula):
    """Each chain of sides in a formula, as pairs of the relation before a side and the side."""
    chain, depth = [("=", [])], 0
    for part in parts_of(formula):
        text = part.parts[0].text if part.kind == "sup" else part.text
        if part.kind in ("sign", "sup"):
            depth += (text in ("(", "{")) - (text in (")", "}"))
        if part.kind == "sign" and not depth and text in (",", ":", "→"):
            yield chain
            chain = [("=", [])]
        elif part.kind == "sign" and not depth and text in RELATIONS:
            chain.append((text, []))
        else:
            chain[-1][1].append(part)
    yield chain


def named_distance(parts, distance):
    """The true value of a side such as d(X1, X2)."""
    texts = [part.text for part in parts if part.text != " "]
    names = [part.text for part in parts if part.kind == "name"]
    if distance and len(names) == 2 and texts == ["d", "(", names[0], ",", names[1], ")"]:
        return np.array([distance(*names)]), 1e-9
    return evaluate(parts)


def holds(relation, left, right):
    gap, allowed = left[0] - right[0], left[1] + right[1]
    if relation == "=":
        return left[0].shape == right[0].shape and bool((np.abs(gap) <= allowed).all())
    if relation in "<>":  # the two sides must be seen to differ
        return bool((gap < 0 if relation == "<" else gap > 0).all())
    return bool((gap <= allowed if relation == "≤" else -gap <= allowed).all())


def comparisons(formula, distance=None):
    """Whether each relation between two sides that have values is true."""
    for chain in clauses(formula):
        left, relation = None, "="
        for sign, parts in chain:
            relation = relation if sign == "=" else sign
            try:
                right = named_distance(parts, distance)
            except Symbolic:
                continue
            if left is not None:
                yield holds(relation, left, right)
            left, relation = right, "="


def formulas_in(blocks):
    for block in blocks:
        if hasattr(block, "parts"):
            yield block
        for row in getattr(block, "rows", ()):
            yield from formulas_in(row)
