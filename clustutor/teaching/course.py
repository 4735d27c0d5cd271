"""Handing a learner their own copy of the lessons, and opening it."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from ..reading.files import shipped, write_new


def copy_lessons(folder: Path) -> list[Path]:
    """Copy in each lesson that the folder lacks, and return those. No file there is touched."""
    folder.mkdir(parents=True, exist_ok=True)
    copied = []
    for lesson in lessons():
        target = folder / lesson.name
        if not os.path.lexists(target):
            write_new({target: lesson.read_bytes()})
            copied.append(target)
    return copied


def lessons() -> list[Path]:
    return sorted(shipped("lessons").glob("*.ipynb"))


def trust(notebooks: Sequence[Path]) -> None:
    """Sign our own fresh copies, or JupyterLab would show their formulas as bare text."""
    import nbformat
    from nbformat.sign import NotebookNotary

    notary = NotebookNotary()
    for path in notebooks:
        notary.sign(nbformat.read(path, as_version=4))


def open_lab(folder: Path, options: Sequence[str]) -> None:
    """Start JupyterLab on the first lesson. It runs in this process, so Ctrl-C stops it."""
    from jupyterlab.labapp import main

    os.chdir(folder)
    first = f"--LabApp.default_url=/lab/tree/{lessons()[0].name}"
    own = [] if any("default_url" in option for option in options) else [first]
    sys.argv = ["jupyter-lab", *own, *options]
    main()
