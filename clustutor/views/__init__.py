"""Runs and steps as text, HTML and figures. Nothing here knows an algorithm."""

from ..core.working import Shown
from . import html, text

Shown.renderers.update(text=text.render, html=html.render)
