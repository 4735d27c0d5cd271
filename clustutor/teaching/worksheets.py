"""A different sheet for each student in a class, and a key for the teacher."""

from collections.abc import Sequence
from pathlib import Path

from ..core.checks import InputError, one_of, whole
from ..core.working import Block, Gap, Heading
from ..reading.files import write_new
from ..views import html, latex
from .exercises import Exercise

USUAL_TOPICS = ("distance_outliers", "dbscan", "kmeans", "agglomerative")
MAX_STUDENTS = 1_000


def worksheets(
    folder: str | Path,
    students: int | Sequence[str] = 30,
    topics: Sequence[str] = USUAL_TOPICS,
    seed: int = 0,
    form: str = "html",
    overwrite: bool = False,
) -> list[Path]:
    """Write sheet-01 and so on, all-sheets to print in one go, and key. form is html or tex."""
    form, folder = one_of("format", form.replace("latex", "tex"), ("html", "tex")), Path(folder)
    count = whole(
        "students", len(students) if isinstance(students, Sequence) else students, 1, MAX_STUDENTS
    )
    names = list(students) if isinstance(students, Sequence) else ["_" * 24] * count
    topics = [topics] if isinstance(topics, str) else topics
    if not topics:
        raise InputError("Give at least one topic.")
    seeds = iter(range(whole("seed", seed, 0, 4_000) * 10**6, 2**32))
    pages: dict[str, list[Block]] = {}
    together: list[Block] = []
    key: list[Block] = []
    used: set[str] = set()
    for number, name in enumerate(names, 1):
        sheet: list[Block] = [Heading(f"Sheet {number}"), f"Name: {name}"]
        key += sheet
        for at, topic in enumerate(topics, 1):
            for _ in range(20):  # a small topic may run out of new problems in a large class
                exercise = Exercise(topic, next(seeds))
                if exercise.question not in used:
                    break
            used.add(exercise.question)
            sheet += [Heading(f"Question {at}"), *exercise.blocks(), Gap()]
            source = f"Sheet {number}, question {at}: exercise({exercise.topic!r}, {exercise.seed})"
            key += [Heading(source), *exercise.blocks(), *exercise.solution()]
        pages[f"sheet-{number:0{max(2, len(str(count)))}}"] = sheet
        together += [*sheet, Gap(new_page=True)]
        key.append(Gap(new_page=True))
    pages |= {"all-sheets": together[:-1], "key": key[:-1]}
    files = {
        folder / f"{title}.{form}": (
            latex.document(blocks) if form == "tex" else html.page(title, html.fragment(blocks))
        ).encode()
        for title, blocks in pages.items()
    }
    folder.mkdir(parents=True, exist_ok=True)
    write_new(files, overwrite)
    return list(files)
