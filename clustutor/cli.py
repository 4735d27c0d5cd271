"""The clustutor command."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from .core.checks import InputError, counted
from .teaching import course
from .teaching.verification import verify


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    parser = _parser()
    # Whatever follows the folder is JupyterLab's, so "--port 9000" is not taken for a folder.
    own = len(arguments)
    if arguments[:1] == ["lab"] and not {"-h", "--help"} & set(arguments):
        own = 2 if arguments[1:] and not arguments[1].startswith("-") else 1
    options = parser.parse_args(arguments[:own])
    options.passed_on = [argument for argument in arguments[own:] if argument != "--"]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show
    try:
        return options.command(options)
    except (InputError, OSError) as error:
        print(f"clustutor: {error}", file=sys.stderr)
        return 2


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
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
    return parser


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
