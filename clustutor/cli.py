"""The clustutor command."""

import argparse
import io
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from .core.checks import InputError, Remedy, counted, listed, one_of
from .core.dataset import Dataset
from .reading.distance_tables import from_distances, from_similarities
from .reading.loading import file_of, load
from .reading.settings import LISTS, settings_from
from .reading.text import Rows
from .teaching import course
from .teaching.methods import METHODS
from .teaching.topics import DRILLS
from .teaching.verification import verify
from .teaching.worksheets import USUAL_TOPICS, worksheets

SWITCHES = {
    ("missing", "drop"): "--drop-missing",
    ("missing", "category"): "--keep-missing",
    ("holds", "points"): "--as-points",
    ("holds", "distances"): "--distances",
    ("holds", "similarities"): "--similarities",
    ("header", True): "--header yes",
    ("header", False): "--header no",
    ("overwrite", True): "--overwrite",
}
Commands = Any  # argparse has no public name for what add_subparsers() returns


def as_flag(remedy: Remedy) -> str:
    _, option, given = remedy
    if isinstance(given, list):
        return f"pass --{option} {' '.join(map(repr, given))}"
    usual = f"--{option}" if given is None else f"--{option} {given!r}"
    return f"pass {SWITCHES.get((option, given), usual)}"


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    parser = _parser()
    # Whatever follows the folder is JupyterLab's, so "--port 9000" is not taken for a folder.
    own = len(arguments)
    if arguments[:1] == ["lab"] and not {"-h", "--help"} & set(arguments):
        own = 2 if arguments[1:] and not arguments[1].startswith("-") else 1
    # With a space before it, argparse does not take -3,-3 for a flag.
    options = parser.parse_args([re.sub(r"^(?=-[\d.])", " ", each) for each in arguments[:own]])
    options.passed_on = [argument for argument in arguments[own:] if argument != "--"]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show
    try:
        status = options.command(options)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader has gone, so the flush at exit must go nowhere too
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError) as error:
        message = error.worded(as_flag) if isinstance(error, InputError) else str(error)
        print(f"clustutor: {' '.join(message.split())}", file=sys.stderr)
        return 2


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        "clustutor", description="Clustering and outlier detection that shows its working."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    lab = commands.add_parser(
        "lab",
        help="open the lessons in JupyterLab",
        usage="clustutor lab [folder] [JupyterLab options]",
        description="Copy the lessons to a folder and open the first. A lesson that is already "
        "there is kept as it is. Options after the folder, such as --port 9000, go to JupyterLab.",
    )
    lab.add_argument(
        "folder", nargs="?", type=Path, default="clustutor-lessons", help="default: %(default)s"
    )
    lab.set_defaults(command=_lab)

    check = commands.add_parser(
        "verify",
        help="check the numbers that the books print",
        description="Print each published number beside the computed one. The exit status is 1 "
        "if any disagrees, other than by rounding or a known misprint.",
    )
    check.add_argument("example", nargs="?", help="such as 10-12 (default: all)")
    check.set_defaults(command=_verify)
    _add_solve(commands)
    _add_worksheet(commands)
    return parser


def _add_solve(commands: Commands) -> None:
    needs = "\n".join(
        f"  {name:22}{' '.join(map(_flag, method.required[1:]))}"
        for name, method in METHODS.items()
    )
    solve = commands.add_parser(
        "solve",
        help="run a method on a file, and show the working",
        usage="clustutor solve METHOD FILE [settings] [--explain [POINT]] [--out FILE]",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        description="Example: clustutor solve distance_outliers table-10-10 --k 2 --explain X7",
        epilog=f"methods, and the settings that each needs:\n{needs}",
    )
    add = solve.add_argument
    add("method", metavar="METHOD", help="one of those listed below")
    add("file", metavar="FILE", help="a CSV, TSV, xlsx, ARFF or JSON file, or a bundled data set")
    add("--explain", nargs="?", const="", metavar="POINT", help="work one point, or the whole run")
    add(
        "--out",
        type=Path,
        metavar="FILE",
        help="save as .md .tex .csv .png .svg .pdf .gif or .html",
    )
    add("--overwrite", action="store_true", help="replace that file if it exists")
    add = solve.add_argument_group("reading the file").add_argument
    add(
        "--columns",
        nargs="+",
        metavar="NAME",
        help="the columns to use (default: all but the names)",
    )
    add("--scale", choices=["standard", "range"], help="put the columns on one scale")
    add("--classes", metavar="NAME", help="the column that holds the true classes")
    add("--categorical", nargs="+", metavar="NAME", help="columns to take as categories")
    for option, choice, words in (
        ("holds", "distances", "the file is a table of distances"),
        ("holds", "similarities", "the file is a table of similarities"),
        ("holds", "points", "the file holds points, though it looks like such a table"),
        ("missing", "drop", "leave out incomplete rows"),
        ("missing", "category", "count a gap in a text column as a category"),
    ):
        add(SWITCHES[option, choice], dest=option, action="store_const", const=choice, help=words)
    add("--header", choices=["yes", "no"], help="whether the first row names the columns")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    add("--sheet", help="which sheet of a workbook")
    add("--encoding", help="such as cp1251")
    add = solve.add_argument_group("settings").add_argument
    for name, users in _settings().items():
        add(
            _flag(name),
            nargs="+" if name in ("init", *LISTS) else 1,
            metavar="X",
            help=f"for {listed(users, 4)}",
        )
    solve.set_defaults(command=_solve)


def _add_worksheet(commands: Commands) -> None:
    sheet = commands.add_parser(
        "worksheet",
        help="write a different sheet for each student, and a key",
        description="Write sheet-01, sheet-02 and so on, all-sheets for printing, and key, which "
        "has the worked solutions. The same seed gives the same sheets.",
        epilog=f"topics: {', '.join(DRILLS)}",
    )
    add = sheet.add_argument
    add(
        "topics",
        nargs="*",
        default=USUAL_TOPICS,
        metavar="TOPIC",
        help=f"default: {listed(USUAL_TOPICS)}",
    )
    add("--students", type=int, default=30, metavar="N", help="how many sheets (default: 30)")
    add(
        "--names",
        type=Path,
        metavar="FILE",
        help="a list of students, one to a line, in place of N",
    )
    add("--format", default="html", choices=["html", "tex", "latex"], help="default: html")
    add("--seed", type=int, default=0, help="default: 0")
    add("--out", type=Path, default="worksheets", metavar="FOLDER", help="default: worksheets")
    add("--overwrite", action="store_true", help="replace files that exist")
    sheet.set_defaults(command=_worksheet)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _settings() -> dict[str, list[str]]:
    """Each parameter of any method, with the methods that have it."""
    users: dict[str, list[str]] = {}
    for name, method in METHODS.items():
        for parameter in list(method.parameters)[1:]:
            users.setdefault(parameter, []).append(name)
    return users


def _data(options: argparse.Namespace) -> Dataset:
    how = {name: getattr(options, name) for name in ("decimal", "sheet", "encoding")}
    if options.holds in ("distances", "similarities"):
        read = from_distances if options.holds == "distances" else from_similarities
        return read(options.file, **how)
    data = load(
        options.file,
        options.columns and ",".join(options.columns).split(","),
        classes=options.classes,
        categorical=options.categorical and ",".join(options.categorical).split(","),
        missing=options.missing,
        header=options.header and options.header == "yes",
        as_points=options.holds == "points",
        **how,
    )
    return data.scaled(options.scale) if options.scale else data


def _solve(options: argparse.Namespace) -> int:
    name = one_of("method", options.method.replace("-", "_").replace("k_me", "kme"), METHODS)
    typed = {key: " ".join(words) for key in _settings() if (words := getattr(options, key))}
    for key in typed.keys() - METHODS[name].parameters.keys():
        raise InputError(f"{name} has no setting {_flag(key)}. See clustutor solve --help.")
    if lacking := [_flag(key) for key in METHODS[name].required[1:] if key not in typed]:
        raise InputError(f"{name} needs {listed(lacking)}.")
    data = _data(options)
    run = METHODS[name](data, **settings_from(typed, data))
    shown = run if options.explain is None else run.explain(options.explain or None)
    if options.out:
        from .views.exporting import export

        export(run, options.out, options.overwrite)
    if options.explain:
        print(run.data.summary(), end="\n\n")
    print(shown)
    return 0


def _worksheet(options: argparse.Namespace) -> int:
    students = options.students
    if options.names:
        roster = file_of(options.names).table()
        if not isinstance(roster, Rows):
            raise InputError(f"{options.names} is not a list of students, one to a line.")
        students = [" ".join(map(str, cells)) for _, cells in roster.numbered]
    written = worksheets(
        options.out, students, options.topics, options.seed, options.format, options.overwrite
    )
    print(f"{options.out}: {counted(len(written) - 2, 'sheet')}, and {written[-1].name}.")
    return 0


def _lab(options: argparse.Namespace) -> int:
    copied = course.copy_lessons(options.folder)
    course.trust(copied)
    kept = len(course.lessons()) - len(copied)
    print(f"{options.folder}: {counted(len(copied), 'lesson')} copied, {kept} kept.", flush=True)
    course.open_lab(options.folder, options.passed_on)
    return 0


def _verify(options: argparse.Namespace) -> int:
    report = verify(options.example)
    print(report)
    return 0 if report.ok else 1
