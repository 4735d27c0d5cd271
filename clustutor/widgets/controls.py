"""The ipywidgets that stand for a run's parameters."""

import math
from typing import Any

import ipywidgets

from ..core.controls import Choice, Slider


def control(declared: Slider | Choice, value: Any) -> Any:
    look = {
        "description": declared.label,
        "style": {"description_width": "initial"},
        "layout": {"flex": "1 1 30%", "max_width": "450px", "width": "auto"},
    }
    if isinstance(declared, Choice):
        return ipywidgets.Dropdown(options=declared.options, value=value, **look)
    span = {"min": declared.low, "max": declared.high, "step": declared.step}
    value = declared.low if value is None else value
    if all(isinstance(bound, int) for bound in span.values()):
        return ipywidgets.IntSlider(value, **span, **look)
    # The browser snaps a slider to its steps, and would change the run if none hit its value.
    steps = (value - declared.low) / declared.step
    parts = next((n for n in (1, 2, 5, 10) if abs(steps * n - round(steps * n)) < 1e-9), None)
    span["step"] /= parts or 1
    if not parts:
        span["min"] = min(value, declared.low + steps % 1 * declared.step)
        span["max"] = value + math.ceil((declared.high - value) / declared.step) * declared.step
    decimals = max(2, 1 - math.floor(math.log10(declared.step)))
    return ipywidgets.FloatSlider(value, readout_format=f".{decimals}f", **span, **look)


def setting(declared: Slider | Choice, value: Any, first: Any) -> Any:
    """The parameter that a control's value stands for. first is the one that it opened with."""
    if isinstance(first, float) and math.isclose(value, first, rel_tol=1e-6):
        return first  # to the last digit, since a point may lie at exactly that distance
    if isinstance(declared, Slider) and declared.optional and value == declared.low:
        return None
    return float(f"{value:.12g}") if isinstance(value, float) else value  # 0.3, not 0.30000000004
