"""check(): which quantity is an answer about, and is it right?"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..core.checks import InputError, listed, one_of, quoted
from ..core.run import Result
from .answers.grammar import readings
from .answers.statements import Label, Name, Reading, Statement
from .answers.tokens import UnreadableError, point_named
from .parts import Part
from .topic import At, Topic
from .topics import topic_of
from .verdict import Claim, Verdict

WHATS = (
    "density", "k-distance", "rank", "reachability", "core distance", "centres", "labels", "core",
    "border", "noise",
)  # fmt: skip
COUNTERS = {"round": ("round", "iteration", "pass"), "merge": ("merge", "split", "height", "h")}


def check(run: Result, answer: object, at: At = None, what: str | None = None) -> Verdict:
    """Judge an answer, and name the mistake behind a wrong one. The verdict is true if it is right.

    The answer is typed text, Python values, or a fitted scikit-learn or PyOD object. at is a
    point's name, a round of k-means, or a merge. what settles a doubt about the question:
    "density", "k-distance", "rank", "reachability", "core distance", "centres", "labels", "core",
    "border" or "noise". An answer that cannot be read raises InputError.

    >>> import clustutor as ct
    >>> run = ct.distance_outliers("table-10-10", k=2)
    >>> ct.check(run, "OF1(X9) = (1 + 2√2)/3 = 1.28").correct
    True
    >>> ct.check(run, 1.21, at="X9").mistakes
    ('dropped tie',)
    """
    if not isinstance(run, Result):
        raise InputError(f"check() takes a run or a measure first, not a {type(run).__name__}.")
    what = what and one_of("question", what, WHATS)
    if what == "centres":
        answer = getattr(answer, "cluster_centers_", answer)
    elif hasattr(answer, "means_") and hasattr(answer, "predict"):
        answer = answer.predict(run.data.numbers())  # scikit-learn's mixtures keep no labels
    elif hasattr(run, "outliers"):
        answer = getattr(answer, "labels_", answer)
    return judged(run, answer, at, what)


def judged(
    run: Result,
    answer: object,
    at: At,
    what: str | None = None,
    key: str | None = None,
    form: str = "",
) -> Verdict:
    """With a key, the answer must end in that part, and form says how to type it."""
    topic = topic_of(run)
    at = normal(topic, run, at)
    offered = [part for part in topic.asks(topic.upto(run, at), at) if key in (None, part.key)]
    if what and not any(what in part.words for part in offered):
        others = [each for each in WHATS if any(each in part.words for part in offered)]
        also = f", or give {listed(others, last='or')}" if others else ""
        raise InputError(f"This run has no {what}. Leave what= out{also}.")
    if not offered:
        raise InputError(f"check() has no questions for {run.title}{' at a point' if at else ''}.")
    verdicts, reasons = [], []
    try:
        for reading in readings(answer, getattr(run, "data", None)):
            try:
                verdicts.append(_verdict(topic, run, reading, at, what, key))
            except UnreadableError as error:
                reasons.append(str(error))
    except UnreadableError as error:
        reasons.append(str(error))
    if verdicts:
        return max(verdicts, key=lambda verdict: (bool(verdict), bool(verdict.mistakes)))
    examples = dict.fromkeys(
        part.form.example for part in offered if not what or what in part.words
    )
    raise unreadable(answer, reasons[0], form or "; or ".join(list(examples)[:3]))


def unreadable(answer: object, reason: str, example: str) -> UnreadableError:
    if isinstance(answer, str) and not answer.strip():
        return UnreadableError(f"Type an answer first. Give {example}.")
    shown = "That" if isinstance(answer, int) else quoted(answer)
    opening = f"{shown} cannot be read as an answer here."
    return UnreadableError(" ".join(filter(None, [opening, reason, f"Give {example}."])))


def normal(topic: Topic, run: Result, at: At) -> At:
    """A point's name as the data spells it, or a round or a merge as it is."""
    if at is None or topic.counts != "point":
        return at
    if not hasattr(run, "data"):
        raise InputError(f"{run.title} is worked from counts, so leave at= out.")
    if hasattr(at, "dtype") and at not in run.data and not isinstance(at, str):
        return run.data.name(range(len(run.data))[at])
    return run.data.name(run.data.row(point_named(run.data, str(at)) or at))


def _verdict(
    topic: Topic, run: Result, reading: Reading, at: At, what: str | None, key: str | None
) -> Verdict:
    """An answer may make several claims, as working does. The first that is wrong is reported."""
    pieces = list(_pieces(topic, run, reading, at))
    claims: list[Claim] = []
    for piece in pieces:
        asked = key if piece is pieces[-1] else None
        # A round or a point that was named goes on being the subject, until the final answer.
        final = asked or any("final" in each.label.words for each in piece.statements)
        named_before = claims[-1].at if claims and not final else None
        claims.append(_claim(topic, run, piece, at, what, asked, named_before))
    for statement in reading.statements:
        if statement.false_working:
            words = f"The working is false. {statement.false_working}"
            return Verdict(False, words, ("false working",))
    for claim in claims:
        verdict = claim.verdict()
        if not verdict:
            break
    return verdict


def _pieces(topic: Topic, run: Result, reading: Reading, at: At) -> Iterator[Reading]:
    """The statements, cut wherever a label turns to another quantity or another round."""
    statements = [each for each in reading.statements if not _is_setting(run, each)]
    statements = statements or list(reading.statements)
    piece: list[Statement] = []
    subject: tuple[object, ...] | None = None
    for statement in statements:
        label = statement.label
        own = _labelled(topic, run, label, _place(topic, run, label) or at)
        turn = _counted(topic, label) if topic.counts == "round" else None
        new = (turn,) if turn else (own[0].key.split()[0],) if own and own[0].alone else None
        if new and subject and new != subject and any(each.items for each in piece):
            yield Reading(piece, reading.raw)
            piece = []
        piece.append(statement)
        subject = new or subject
    yield Reading(piece, reading.raw)


def _is_setting(run: Result, statement: Statement) -> bool:
    """Such as "k = 2", said on the way to an answer."""
    words = statement.label.words
    return bool(words) and words[-1] in ("k", "eps", "minpts") and len(statement.items) == 1


def _counted(topic: Topic, label: Label) -> int | None:
    stems = {word.rstrip("0123456789") for word in label.words}
    return label.number if stems & set(COUNTERS.get(topic.counts, ())) else None


def _place(topic: Topic, run: Result, label: Label) -> At:
    """The point, round or merge that a label names."""
    if topic.counts == "point":
        return label.points[0] if label.points else None
    return _counted(topic, label)


def _labelled(topic: Topic, run: Result, label: Label, at: At) -> list[Part]:
    """The parts that a label may mean."""
    if not label.words:
        return []
    phrases = {*label.words, " ".join(label.words[-2:]), " ".join(label.words[:2])}
    phrases |= {word.rstrip("0123456789") + "#" for word in label.words if word[-1].isdigit()}
    try:
        parts = list(topic.asks(topic.upto(run, at), at))
    except InputError:  # the label names no round or merge of this run
        return []
    longest = max((len(word) for part in parts for word in phrases & set(part.words)), default=0)
    return [part for part in parts if longest in map(len, phrases & set(part.words))]


def _claim(
    topic: Topic, run: Result, piece: Reading, at: At, what: str | None, key: str | None, before: At
) -> Claim:
    labels = [statement.label for statement in piece.statements] or [Label()]
    places = {_place(topic, run, label) for label in labels} - {None}
    if not places and topic.counts == "point":
        places = _lone_subject(piece)
    places = places or ({before} if before else set())
    tries: Sequence[At] = [at]
    if len(places) == 1 and places != {at} and not (key and topic.counts == "round"):
        tries = [*places, None] if at is None else [*places]
    reasons = []
    for place in tries:
        upto = topic.upto(run, place)
        parts = list(topic.asks(upto, place))
        meant = {part.key for label in labels for part in _labelled(topic, run, label, place)}
        if what or meant:
            named = [part for part in parts if part.key in meant] if meant else parts
            parts = [part for part in named if what in part.words] if what else named
        if key:
            if meant and key not in meant and parts:
                raise UnreadableError(f"That reads as {parts[0].what}, which is not asked.")
            parts = [part for part in topic.asks(upto, place) if part.key == key]
        for part in parts:
            try:
                given = part.form.read(replace(piece, named=bool(what or meant or key)))
            except UnreadableError as error:
                reasons.append(str(error))
                continue
            if place != at and (key or (at and topic.counts == "point")):
                raise UnreadableError(f"It is about {place}, and the question is not.")
            return Claim(topic, upto, part, given, place)
    raise UnreadableError(next(filter(None, reasons), ""))


def _lone_subject(piece: Reading) -> set[At]:
    """The point of a sentence such as "X9 scores 1.28" or "X2 is a border point"."""
    names = [leaf.text for leaf in piece.leaves if isinstance(leaf, Name)]
    others = [leaf for leaf in piece.leaves if not isinstance(leaf, Name)]
    has_value = any(not isinstance(leaf, str) for leaf in others)
    return set(names) if len(names) == 1 and has_value else set()
