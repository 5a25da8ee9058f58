"""The players and tasks of a page. Their data come last, so that the text is shown at once."""

import json
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

from stepper.exports import web
from stepper.language.words import Words, catalogue
from stepper.render import form
from stepper.widgets import answer_box

PART = "application/vnd.stepper.part+json"  # the type of such an output in a notebook
HERE = Path(__file__).parent
# The player and the answer box are modules that each export a `render`.
SCRIPT = "\n".join(
    [
        web.SCRIPT.replace("export default { render };", ""),
        form.SCRIPT,
        f"const AnswerBox = (() => {{{answer_box.SCRIPT.replace('export default', 'return')}}})();",
        *((HERE / f"{name}.js").read_text("utf-8") for name in ("lookup", "progress", "tasks")),
    ]
)
PARTS_STYLE = form.STYLE + answer_box.STYLE
SENTENCES = (
    "site.page.", "answer-box.", "homework.where.", "homework.level.", "homework.practice.",
    "homework.unreadable.empty", "homework.unreadable.number",
)  # fmt: skip

Part = dict[str, Any]


def part_of(data: Mapping[str, Any]) -> Part:
    """`ticks` name the tasks in it that count towards a student's progress."""
    first = data.get("tasks", [data])[0]
    height = first["reel"]["height"] if "reel" in first else None
    own = {"kind": data["kind"], "ticks": data.get("ticks", []), "height": height}
    return own | {"data": web.packed(data, effort=9)}


def place_for(part: Part, number: int, words: Words) -> str:
    """It has about the part's size, so that the text below does not jump."""
    shape = f' style="--aspect:1280/{part["height"]}"' if part["height"] else ""
    note = f"<noscript>{escape(words('site.needs-script'))}</noscript>"
    return f'<div id="part-{number}" class="part part-{part["kind"]}"{shape}>{note}</div>'


def scripts(parts: Sequence[Part], ticks: Mapping[str, Sequence[str]], words: Words) -> str:
    """`ticks` has the tasks of each page whose progress is to be shown beside the links to it."""
    known = catalogue(words.language)
    sentences = {key: text for key, text in known.items() if key.startswith(SENTENCES)}
    given = {"words": sentences, "formWords": form.labels(words), "ticks": ticks}
    start = json.dumps(given, ensure_ascii=False).replace("<", r"\u003c")
    # The smallest come first, so that no exercise waits for a long replay.
    in_turn = sorted(enumerate(parts), key=lambda own: len(own[1]["data"]))
    calls = (f'<script>arrive({at},"{part["data"]}")</script>' for at, part in in_turn)
    return "\n".join([f'<script>"use strict";\nconst PAGE = {start};\n{SCRIPT}</script>', *calls])
