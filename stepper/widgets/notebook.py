"""What every widget does in a notebook: it leaves Lab its keys, and says when it cannot work."""

from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from stepper.core.stills import WIDGET_VIEW
from stepper.language.words import Words
from stepper.widgets.saved import SavedWork

HERE = Path(__file__).parent


def in_notebook(*scripts: str) -> str:
    """One module from several scripts. The last exports the widget, which notebook.js wraps."""
    *helpers, widget = scripts
    return "\n".join(
        [
            *(script.partition("export default")[0] for script in helpers),
            widget.replace("export default", "const widget ="),
            (HERE / "notebook.js").read_text("utf-8"),
        ]
    )


class NotebookWidget(anywidget.AnyWidget):
    """A subclass's `_esm` comes from `in_notebook`, and its `_style` begins with this one."""

    _style = (HERE / "notebook.css").read_text("utf-8")
    _ipython_display_ = None  # that of ipywidgets 7 would leave the still picture out

    _sheet = traitlets.Unicode().tag(sync=True)
    _no_kernel = traitlets.Unicode().tag(sync=True)
    _not_saved = traitlets.Unicode().tag(sync=True)

    def __init__(self, words: Words, **traits: Any) -> None:
        super().__init__(_sheet=self._style, _no_kernel=words("notebook.no-kernel"), **traits)

    def report(self, work: SavedWork, words: Words) -> None:
        """Show why the work could not be loaded or saved just now, or stop showing it."""
        self._not_saved = work.problem and words("notebook.not-saved", problem=work.problem)


class WidgetColumn(ipywidgets.VBox):
    """Widgets one above another. A reader with no kernel sees `_still` in their place."""

    _ipython_display_ = None

    def _still(self) -> str:
        raise NotImplementedError

    def _repr_mimebundle_(self, **_: Any) -> Any:
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return {"text/plain": repr(self), "text/html": self._still(), WIDGET_VIEW: view}
