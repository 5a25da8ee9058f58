"""Driving JupyterLab with Playwright, for the tests and the benchmark."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import nbformat
from playwright.sync_api import sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}


class Server(NamedTuple):
    url: str
    token: str
    folder: Path


@contextmanager
def chromium():
    """The browser on PATH, or None."""
    path = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if path is None:
        yield None
        return
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@contextmanager
def serving(home):
    """JupyterLab on a free loopback port, with all its settings under `home`."""
    folder, token = home / "course", secrets.token_hex(16)
    folder.mkdir(exist_ok=True)
    for name, values in SETTINGS.items():
        file = home / f"config/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    places = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "run",
    }
    environment = {**os.environ, **{name: str(home / place) for name, place in places.items()}}
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
        f"--IdentityProvider.token={token}",
        "--LabApp.extension_manager=readonly",
    ]
    with (home / "log").open("w") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *options],
            cwd=folder,
            env=environment,
            stdout=log,
            stderr=log,
        )
    try:
        deadline = time.monotonic() + 120
        while not list(home.glob("run/jpserver-*-open.html")):
            assert process.poll() is None and time.monotonic() < deadline, (
                home / "log"
            ).read_text()
            time.sleep(0.1)
        yield Server(
            json.loads(next(home.glob("run/jpserver-*.json")).read_text())["url"], token, folder
        )
    finally:
        process.terminate()
        process.wait()


class Lab:
    """One browser tab. `errors` collects what our own scripts throw."""

    def __init__(self, browser, server, width=1400, height=1000):
        self.server, self.errors = server, []
        self.context = browser.new_context(viewport={"width": width, "height": height})
        self.page = self.context.new_page()
        self.page.set_default_timeout(120_000)
        self.page.on("pageerror", lambda e: "blob:" in (e.stack or "") and self.errors.append(e))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close_notebooks()
        self.context.close()

    def close_notebooks(self):
        """And their kernels, without saving."""
        self.page.evaluate("""async () => {
            for (const notebook of [...window.jupyterapp?.shell.widgets("main") ?? []])
                if (notebook.context) notebook.dispose();
            await window.jupyterapp?.serviceManager.sessions.shutdownAll();
        }""")

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments]
        )

    def open(self, notebook, name=None):
        """Open a copy of a notebook file, or a notebook node, without running it."""
        name = name or f"n{secrets.token_hex(4)}"
        node = nbformat.read(notebook, 4) if isinstance(notebook, Path) else notebook
        node.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        self.path = self.server.folder / f"{name}.ipynb"
        nbformat.write(node, self.path)
        if self.page.url.startswith(self.server.url):  # loading JupyterLab again takes seconds
            self.close_notebooks()
            self.command("docmanager:open", path=self.path.name)
        else:
            place = f"lab/workspaces/{name}/tree/{name}.ipynb"
            self.page.goto(f"{self.server.url}{place}?token={self.server.token}")
        self.page.wait_for_function(f"{KERNEL}?.status == 'idle'")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")
        self.page.evaluate("jupyterapp.shell.collapseLeft()")
        return self.page

    def run_all(self):
        self.command("notebook:run-all-cells")
        failed = self.page.locator("[data-mime-type='application/vnd.jupyter.stderr']")
        assert not failed.count(), failed.all_inner_texts()
        return self.page

    def run(self, *cells):
        self.open(nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)]))
        return self.run_all()

    def evaluate(self, code):
        """What the kernel prints for `code`."""
        script = """async code => {
            let text = "";
            const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
            const future = kernel.requestExecute({ code, store_history: false });
            future.onIOPub = ({ content }) => { text += content.text ?? content.evalue ?? "" };
            await future.done;
            return text.trim();
        }"""
        return self.page.evaluate(script, code)

    def theme(self, name):
        """'Light' or 'Dark'. The server remembers it."""
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        self.page.wait_for_selector(
            f"body[data-jp-theme-name='JupyterLab {name}']", state="attached"
        )
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")
