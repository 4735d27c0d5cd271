"""Run lessons and store their outputs: python .ci/refresh_lessons.py [lesson.ipynb ...]"""

import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

LIVE_WIDGET = "application/vnd.jupyter.widget-view+json"

for path in sys.argv[1:] or sorted((Path(__file__).parents[1] / "lessons").glob("*.ipynb")):
    notebook = nbformat.read(path, as_version=4)
    started = time.perf_counter()
    NotebookClient(notebook, record_timing=False, store_widget_state=False).execute()
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        cell.metadata = {}
        for output in cell.get("outputs", []):
            # Its kernel is gone, and JupyterLab would show an error in its place.
            output.get("data", {}).pop(LIVE_WIDGET, None)
    nbformat.write(notebook, path)
    print(f"{Path(path).name}: {time.perf_counter() - started:.1f} s")
