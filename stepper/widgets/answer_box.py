"""A question, its form and the reply: the box that exercises, practice and the desk share."""

from collections.abc import Callable, Mapping
from html import escape
from pathlib import Path
from typing import Any

import traitlets

from stepper.homework.check import Checker
from stepper.language.words import Words, paragraph_of
from stepper.render import form
from stepper.widgets.notebook import NotebookWidget, in_notebook

SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")
STYLE = Path(__file__).with_suffix(".css").read_text("utf-8")
Json = dict[str, Any]


class AnswerBox(NotebookWidget):
    """Shows a `view` (see answer_box.js), and calls one of `actions` for each message.

    The action "edit" follows every change to the form, and the others are buttons.
    """

    _esm = in_notebook(form.SCRIPT, SCRIPT)
    _style = NotebookWidget._style + form.STYLE + STYLE

    view = traitlets.Dict().tag(sync=True)
    _entry = traitlets.Dict().tag(sync=True)  # the form's `answer`, pasted `text`, and `by` whom

    def __init__(self, words: Words, actions: Mapping[str, Callable[[], object]]) -> None:
        super().__init__(words, view={"turn": 0, "count": 0}, _entry={"answer": {}, "text": ""})
        self._actions = actions
        self.on_msg(self._receive)

    @property
    def answer(self) -> Json:
        """What stands in the form, as JSON."""
        return self._entry["answer"]

    @property
    def text(self) -> str:
        """The answer as it was typed or pasted, if it was."""
        return self._entry["text"]

    def fill(self, answer: Json, text: str = "") -> None:
        """Put an answer into the form."""
        self._entry = {"answer": answer, "text": text}

    def ask(self, words: Words, answer: Json | None = None, text: str = "", **view: Any) -> None:
        """Put another question. Whatever is still on its way for the last one is ignored."""
        own = {name: words(f"answer-box.{name}") for name in ("clear", "undo", "paste")}
        with self.hold_sync():
            self.view = {"turn": self.view["turn"] + 1, "count": 0, **view}
            self.show(words=form.labels(words) | own)
            self.fill(answer or {}, text)

    def show(self, **changes: Any) -> None:
        """Change parts of the view. The count makes a reply arrive even if it equals the last."""
        self.view = {**self.view, **changes, "count": self.view["count"] + 1}

    def _receive(self, _: Any, message: Json, __: Any) -> None:
        if message["turn"] == self.view["turn"]:  # so a double click answers only once
            self._entry = message.get("entry", self._entry)
            self._actions[message["action"]]()


def buttons(words: Words, *actions: str) -> list[tuple[str, str]]:
    return [(action, words(f"answer-box.{action}")) for action in actions]


def task_and_notation(checker: Checker) -> tuple[list[str], list[str]]:
    """The instructions in two parts. Who fills in a form can do without the second."""
    sentences = checker.instructions()
    count = sum(note.key.startswith("task.hand-in") for note in checker.rubric.task())
    return sentences[: len(sentences) - count], sentences[len(sentences) - count :]


def paragraph(text: str, style: str = "") -> str:
    return f'<p style="white-space:pre-line;{style}">{escape(text)}</p>' if text else ""


def heading(text: str) -> str:
    return paragraph(text, "font-weight:600")


def quiet(*sentences: str) -> str:
    return paragraph(paragraph_of(*sentences), "opacity:.75")


def typed(text: str) -> str:
    """Text in the notation in which answers are printed."""
    return f'<pre style="margin:.3em 0;white-space:pre-wrap">{escape(text)}</pre>'
