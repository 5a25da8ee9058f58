"""A notebook that has been run, as a web page."""

import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape, unescape
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from latex2mathml.converter import convert
from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from stepper.core.stills import WIDGET_VIEW
from stepper.exports.web import page
from stepper.language.words import Words
from stepper.render.themes import THEMES
from stepper.site.parts import PART, PARTS_STYLE, Part, place_for, scripts

STYLE = (
    f"body{{{THEMES['light'].as_variables()}}}"
    + HtmlFormatter(style="friendly", nobackground=True).get_style_defs(".highlight")
    + PARTS_STYLE
    + Path(__file__).with_name("site.css").read_text("utf-8")
)
INDEX = "index.html"
_FORMULA = re.compile(r"<code>.*?</code>|(\$\$?)([^$]+)\1", re.DOTALL)
_BREAKS = (r"\\qquad", r"=|\\approx", r"\+")  # where a formula may break, the best place first
_HEADING = re.compile(r"<th>[^<]{12,}")  # a name such as flipper_length_mm may break too
_FOR_THE_SITE = re.compile(r"<!-- site:\s*(.*?)\s*-->", re.DOTALL)  # Jupyter hides a comment
_LESSON_LINK = re.compile(r'href="(?:\./)?([^":/#]+)\.ipynb(?=[#"])')


class Link(NamedTuple):
    address: str
    text: str


def page_name(notebook: str) -> str:
    return INDEX if notebook.startswith("00-") else f"{notebook}.html"


def title_of(notebook: Any, otherwise: str) -> str:
    texts = (cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    heading = re.search(r"^# (.+)", "\n".join(texts), re.MULTILINE)
    return heading[1].strip() if heading else otherwise


class Body:
    """A page's HTML, and the parts whose places it holds."""

    def __init__(self, words: Words) -> None:
        self.words, self.blocks, self.parts = words, list[str](), list[Part]()

    @property
    def ticks(self) -> list[str]:
        return [tick for part in self.parts for tick in part["ticks"]]

    def place(self, part: Part) -> str:
        self.parts.append(part)
        return place_for(part, len(self.parts) - 1, self.words)

    def note(self, key: str, kind: str = "note") -> str:
        return f'<p class="{kind}">{escape(self.words(key))}</p>'


def site_page(
    title: str,
    body: Body,
    before: Link | None = None,
    after: Link | None = None,
    ticks: Mapping[str, Sequence[str]] | None = None,
) -> str:
    words = body.words
    turns = "".join(
        _anchor(Link(link.address, words(key, title=link.text))) if link else "<span></span>"
        for key, link in [("site.previous", before), ("site.next", after)]
    )
    home = _anchor(Link(INDEX, words("site.course")))
    more = "".join(
        _anchor(Link(f"{INDEX}#{at}", words(f"site.{at}"))) for at in ("tasks", "slides")
    )
    main = "\n".join(body.blocks)
    html = f"<nav>{home}{more}</nav>\n<main>{main}</main>\n<nav>{turns}</nav>\n"
    return page(title, "en", STYLE, html + scripts(body.parts, ticks or {}, words), "stepper-site")


def listing(name: str, links: Sequence[Link], words: Words) -> str:
    heading, about = escape(words(f"site.{name}")), escape(words(f"site.{name}-about"))
    items = "".join(f"<li>{_anchor(link)}</li>" for link in links)
    return f'<h2 id="{name}">{heading}</h2><p>{about}</p><ul>{items}</ul>'


def forgetting(words: Words) -> str:
    button = f'<button id="forget">{escape(words("site.forget"))}</button>'
    return f'<p class="note">{escape(words("site.kept"))} {button}</p>'


def _anchor(link: Link) -> str:
    return f'<a href="{escape(link.address)}">{escape(link.text)}</a>'


def pool_body(title: str, pools: Iterable[tuple[str, Part]], words: Words) -> Body:
    """Where a method has variants, each is folded away under its name."""
    body = Body(words)
    body.blocks += [f"<h1>{escape(title)}</h1>", body.note("site.tasks-about", "lead")]
    for name, part in pools:
        place = body.place(part)
        folded = f'<details class="variant"><summary>{escape(name)}</summary>{place}</details>'
        body.blocks.append(folded if name else place)
    return body


def body_of(notebook: Any, words: Words) -> Body:
    body = Body(words)
    unexplained = [body.note("site.has-run")]  # said once, under the first code
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if "lab-only" in tags:
            body.blocks += map(_prose, _FOR_THE_SITE.findall(cell.source))
        elif cell.cell_type == "markdown":
            body.blocks.append(_prose(cell.source))
        elif cell.cell_type == "code" and cell.source.strip():
            if "output-only" not in tags:
                code = highlight(cell.source, get_lexer_by_name("python"), HtmlFormatter())
                body.blocks += [f'<div class="cell">{code}</div>', *unexplained]
                unexplained = []
            body.blocks += [f'<div class="output">{_output(o, body)}</div>' for o in cell.outputs]
    return body


def _output(output: Any, body: Body) -> str:
    data = output.get("data", {})
    note = body.note("site.needs-kernel", "needs-kernel") if WIDGET_VIEW in data else ""
    if PART in data:
        return note + body.place(data[PART])
    if note:  # its still would only say to run the cell
        return note
    if "text/html" in data:
        return _HEADING.sub(lambda found: found[0].replace("_", "_<wbr>"), data["text/html"])
    if "text/markdown" in data:
        return _prose(data["text/markdown"])
    text = escape(
        strip_ansi(output.get("text") or data.get("text/plain") or output.get("evalue", ""))
    )
    if "image/png" in data:
        return f'<img alt="{text}" src="data:image/png;base64,{data["image/png"]}">'
    return f"<pre>{text}</pre>"


def _prose(markdown: str) -> str:
    html = MarkdownWithMath(renderer=_Renderer(escape=False, exclude_anchor_links=True)).render(
        markdown
    )
    return _LESSON_LINK.sub(lambda found: f'href="{page_name(found[1])}', html)


def _breakable(latex: str, *signs: str) -> str:
    """A browser never breaks a formula, so it comes in nested pieces that a phone can wrap."""
    if not signs:  # without the braces, a sign at the start would lose its space
        return str(convert("{}" + latex.removeprefix(r"\qquad"), display="block"))
    cuts, depth = [0], 0
    for found in re.finditer(rf"([{{(\[]|\\begin)|([}})\]]|\\end)|{signs[0]}", latex):
        depth += bool(found[1]) - bool(found[2])
        if not (depth or found[1] or found[2]):
            cuts.append(found.start())
    pieces = (_breakable(latex[start:end], *signs[1:]) for start, end in pairwise([*cuts, None]))
    return "".join(f"<span>{piece}</span>" for piece in pieces)


class _Renderer(IPythonRenderer):
    """Jupyter's Markdown, with formulas as MathML, which a browser sets without any script."""

    def inline_math(self, body: str) -> str:
        return str(convert(body))

    def block_math(self, body: str) -> str:
        return f'<span class="formula">{_breakable(body, *_BREAKS)}</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")

    def block_html(self, html: str) -> str:
        def formula(found: re.Match[str]) -> str:
            write = self.block_math if found[1] == "$$" else self.inline_math
            return write(unescape(found[2])) if found[1] else found[0]

        return _FORMULA.sub(formula, html)

    def heading(self, text: str, level: int, **_: Any) -> str:
        """With the anchor that JupyterLab gives it, so that links to sections still work."""
        anchor = re.sub("<[^>]*>", "", text).replace(" ", "-")
        return f'<h{level} id="{anchor}">{text}</h{level}>\n'
