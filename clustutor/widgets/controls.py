"""The ipywidgets that stand for a run's parameters."""

import math
from typing import Any

import ipywidgets

from ..core.run import Choice, Slider


def control(declared: Slider | Choice, value: Any) -> Any:
    look = {
        "description": declared.label,
        "style": {"description_width": "initial"},
        "layout": {"flex": "1 1 220px", "max_width": "450px", "width": "auto"},
    }
    if isinstance(declared, Choice):
        return ipywidgets.Dropdown(options=declared.options, value=value, **look)
    span = {"min": declared.low, "max": declared.high, "step": declared.step}
    value = declared.low if value is None else value
    if all(isinstance(bound, int) for bound in span.values()):
        return ipywidgets.IntSlider(value, **span, **look)
    decimals = max(2, 1 - math.floor(math.log10(declared.step)))
    return ipywidgets.FloatSlider(value, readout_format=f".{decimals}f", **span, **look)


def setting(declared: Slider | Choice, value: Any) -> Any:
    """The parameter that a control's value stands for."""
    if isinstance(declared, Slider) and declared.optional and value == declared.low:
        return None
    return float(f"{value:.12g}") if isinstance(value, float) else value  # 0.3, not 0.30000000004
