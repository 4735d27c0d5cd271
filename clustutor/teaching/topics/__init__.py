"""What marking knows about each method: its questions, its known mistakes and its exercise."""

import pkgutil
from importlib import import_module

from ...core.run import Result
from ..topic import Topic
from .plain import plain_topic

_TOPICS: list[Topic] = [
    topic
    for module in pkgutil.iter_modules(__path__, f"{__name__}.")
    for topic in getattr(import_module(module.name), "TOPICS", ())
]
_BY_METHOD = {method: topic for topic in _TOPICS for method in topic.methods}
DRILLS = {name: drill for topic in _TOPICS for name, drill in topic.drills.items()}
CODINGS = {name: coding for topic in _TOPICS for name, coding in topic.coding.items()}


def topic_of(run: Result) -> Topic:
    return _BY_METHOD.get(run.call.algorithm) or plain_topic(run)
