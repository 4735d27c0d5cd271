"""Driving real JupyterLab in Chromium, for the browser tests and the slider benchmark."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat
from playwright.sync_api import sync_playwright

PROJECTOR = {"width": 1366, "height": 768}
SETTINGS = {
    "notebook-extension/tracker": '{"windowingMode": "none"}',  # keep every cell in the page
    "apputils-extension/notification": '{"fetchNews": "false"}',
}


def chromium():
    found = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    return os.environ.get("CLUSTUTOR_CHROMIUM") or next(filter(None, found), None)


@contextmanager
def browser():
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=chromium(), args=quiet)


class Lab:
    def __init__(self, folder, port, token, chrome):
        self.folder, self.url, self.token = folder, f"http://127.0.0.1:{port}", token
        self.chrome = chrome

    def page(self, path="", **context):
        page = self.chrome.new_page(**{"viewport": PROJECTOR} | context)
        page.set_default_timeout(60_000)
        page.goto(f"{self.url}/{path}{'&' if '?' in path else '?'}token={self.token}")
        page.wait_for_selector(".jp-Notebook .jp-Cell")
        return page

    def run(self, name, **context):
        """Open a notebook alone in a new workspace, and run all of it."""
        page = self.page(f"lab/workspaces/{secrets.token_hex(4)}/tree/{name}?reset", **context)
        page.wait_for_function(
            "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})")
        return page

    def run_cells(self, *sources, **context):
        name = f"scratch-{secrets.token_hex(4)}.ipynb"
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), self.folder / name)
        return self.run(name, **context)

    def leave(self, page):
        page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
        page.close()


@contextmanager
def started(scratch):
    """`clustutor lab` on a free loopback port, with settings of its own."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token, folder = secrets.token_hex(16), scratch / "lessons"
    for name, text in SETTINGS.items():
        path = scratch / "JUPYTERLAB_SETTINGS_DIR" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(text)
    homes = ["CONFIG_DIR", "DATA_DIR", "RUNTIME_DIR"]
    homes = [f"JUPYTER_{h}" for h in homes] + [
        "JUPYTERLAB_SETTINGS_DIR",
        "JUPYTERLAB_WORKSPACES_DIR",
    ]
    command = [
        sys.executable, "-m", "clustutor", "lab", str(folder), "--no-browser", "--allow-root",
        "--ip=127.0.0.1", "--port", str(port), "--expose-app-in-browser", "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]  # fmt: skip
    environment = os.environ | {"JUPYTER_TOKEN": token} | {h: str(scratch / h) for h in homes}
    with (scratch / "lab.log").open("w") as log:
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
    try:
        for _ in range(300):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert server.poll() is None, (scratch / "lab.log").read_text()
            time.sleep(0.2)
        with browser() as chrome:
            yield Lab(folder, port, token, chrome)
    finally:
        server.terminate()
        server.wait(30)
