"""The workbench: from a pasted, uploaded or bundled table to a replay, with no code."""

import tempfile
from collections.abc import Callable, Mapping
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd
import traitlets

from stepper.core.errors import InputError
from stepper.core.trace import Trace
from stepper.language.words import words_for
from stepper.lessons.story import film
from stepper.runs.recipe import Source
from stepper.widgets import workbench_files as files
from stepper.widgets import workbench_view as view
from stepper.widgets.notebook import NotebookWidget, WidgetColumn, in_notebook
from stepper.widgets.player import Player
from stepper.widgets.saved import SavedWork, current_cell
from stepper.widgets.workbench_state import Bench, BenchRun

HERE = Path(__file__).parent
MOST_LIVE_CELLS = 1_000  # a table this small is replayed again after every change


class Pane(NotebookWidget):
    """The part above the player, or the part below it."""

    _esm = in_notebook((HERE / "workbench.js").read_text("utf-8"))
    _style = NotebookWidget._style + (HERE / "workbench.css").read_text("utf-8")

    part = traitlets.Unicode().tag(sync=True)
    text = traitlets.Unicode().tag(sync=True)
    view = traitlets.Dict().tag(sync=True)


class Workbench(WidgetColumn):
    """Paste, upload or choose a table, pick a method and replay it.

    In a notebook the table and the choices are saved, and come back when the cell is run again.

    Parameters
    ----------
    text : str, optional
        A table to fill the paste box with.
    language : str, optional
        A code such as "cs". The reader can change it in the form.

    Examples
    --------
    >>> stepper.Workbench("A = (2, 10), B = (2, 5), C = (8, 4)").table.shape
    (3, 2)
    """

    _new_bench: Callable[[], Bench] = Bench

    def __init__(self, text: str = "", *, language: str | None = None) -> None:
        if not isinstance(text, str):
            raise InputError("text must be a table as text, such as table.to_csv() gives.")
        self._words, self._bench = words_for(language), self._new_bench()
        self._work = SavedWork(self._bench.form, text, self._words.language, current_cell())
        self._form, self._result = Pane(self._words, part="form"), Pane(self._words, part="result")
        self._upload, self._live = bytearray(), False
        self._shown: tuple[BenchRun, str] | None = None
        self.player: Player | None = None
        super().__init__([self._form])
        for pane in (self._form, self._result):
            pane.on_msg(self._receive)
        self._restore({"text": text} | self._work.load())
        self._form.report(self._work, self._words)
        self._show()

    @property
    def table(self) -> pd.DataFrame | None:
        """The table as it was read."""
        return self._bench.reading.table.copy() if self._bench.reading else None

    @property
    def trace(self) -> Trace[Any] | None:
        """The run that is being replayed."""
        return self._bench.run.trace if self._bench.run else None

    def _restore(self, state: dict[str, Any]) -> None:
        self._form.text, self._live = state["text"], state.get("live", False)
        self._words = words_for(state.get("language", self._words.language))
        self._bench.restore(state)
        self._replay_if_live()

    def _save(self) -> None:
        own = {"text": self._form.text, "live": self._live, "language": self._words.language}
        self._work.save(own | self._bench.state())
        self._form.report(self._work, self._words)

    def _set(self, text: str, picks: Mapping[str, Any], reading: Mapping[str, Any]) -> None:
        """Put another table into the paste box, with the method's fields and reading options."""
        self._restore({"text": text, "picks": dict(picks), "options": dict(reading)})
        self._save()
        self._show()

    def _receive(self, pane: Pane, message: dict[str, Any], buffers: list[Any]) -> None:
        try:
            if "chunk" in message:  # the server drops a connection that sends 10 MB at once
                self._upload[message["chunk"] :] = buffers[0]
                if not message["last"]:
                    return
                self._take_upload(message["name"])
            elif "download" in message:
                self._download(message["download"])
            else:
                self._change(message["name"], message.get("value"))
            self._save()
            self._show()
        finally:
            pane.send({"done": True})

    def _take_upload(self, name: str) -> None:
        self._take(Source(files.kept_upload(name, bytes(self._upload))))
        self._upload.clear()

    def _take(self, source: Source) -> None:
        self._live = False
        self._bench.start_afresh(source)

    def _change(self, name: str, value: Any) -> None:
        bench = self._bench
        if name == "language":
            self._words = words_for(value)
        elif name == "bundled" and value:
            self._take(Source(value, bundled=True))
        elif name in ("text", "bundled"):
            self._form.text = self._form.text if value is None else value
            bench.paste(self._form.text)
        elif name == "choice" and "transpose" in value:
            bench.pick("transpose", value["transpose"])
        elif name == "choice" or name in view.READING:
            bench.settle(value if name == "choice" else {name: value})
        elif name == "replay":
            self._live = True
            bench.replay()
        else:
            bench.pick(name, value)
        if not bench.errors:
            self._replay_if_live()

    def _replay_if_live(self) -> None:
        bench = self._bench
        is_small = bench.reading and bench.reading.table.size <= MOST_LIVE_CELLS
        if self._live and is_small and not bench.run:
            bench.replay()

    def _show(self) -> None:
        bench, words, run = self._bench, self._words, self._bench.run
        if run and self._shown != (run, words.language):
            scenes = film(run.trace, language=words.language, **run.recipe.cut)
            if self.player and self._shown:
                self.player.load(scenes, self.player.index if self._shown[0] is run else 0)
            else:
                self.player = Player(scenes, language=words.language)
            self._shown = run, words.language
        self._form.view = view.form(bench, words)
        if run:
            self._result.view = view.result(bench, run, files.downloads(run), words)
        self.children = [self._form, self.player, self._result] if run else [self._form]

    def _download(self, name: str) -> None:
        run = self._bench.run
        if run and name in files.downloads(run):
            with self._bench.reporting("download"), tempfile.TemporaryDirectory() as folder:
                files.write_download(run, path := Path(folder, name), self._words.language)
                self._result.send({"file": name}, [path.read_bytes()])

    def __repr__(self) -> str:
        return self._words("workbench.still")

    def _still(self) -> str:
        return f'<p class="stepper-still">{escape(repr(self))}</p>'
