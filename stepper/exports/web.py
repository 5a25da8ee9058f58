"""One web page that needs no kernel and no network. It runs the notebook's own player."""

import base64
import json
import zlib
from collections import Counter
from collections.abc import Iterator
from html import escape
from itertools import product
from pathlib import Path
from sys import intern
from typing import Any

from stepper.core.files import replacing
from stepper.exports.deck import Deck
from stepper.render import player
from stepper.render.drawing import Part
from stepper.render.markup import working_html
from stepper.render.shapes import Box
from stepper.render.tables import Grid
from stepper.render.type import printable
from stepper.scene.panels import Heat, Table, Working

HERE = Path(__file__).parent
SCRIPT = player.SCRIPT + (HERE / "web.js").read_text("utf-8")
STYLE = player.STYLE + (HERE / "web.css").read_text("utf-8")
OFFLINE = (
    '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; img-src data:; '
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">"
)
MARKUP = ("wide", "narrow", "tips")  # the parts of a frame that are lists of pieces
MOST_SHADES = 200  # a larger heat map is not explained cell by cell


def write(deck: Deck, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_text(deck_page(deck), "utf-8")


def deck_page(deck: Deck) -> str:
    colours = f"body{{{deck.theme.as_variables()}}}"
    body = f'{holder(reel_of(deck))}\n<script type="module">{SCRIPT}</script>'
    return page(deck.title, deck.words.language, colours, body, "stepper-deck")


def page(title: str, language: str, style: str, body: str, kind: str) -> str:
    return (
        f'<!doctype html>\n<html lang="{language}"><head><meta charset="utf-8">{OFFLINE}\n'
        '<meta name="viewport" content="width=device-width,initial-scale=1">\n'
        f'<title>{escape(printable(title))}</title><link rel="icon" href="data:,">\n'
        f'<style>{STYLE}{style}</style></head>\n<body class="{kind}">\n{body}</body></html>\n'
    )


def packed(data: Any, effort: int = 4) -> str:
    """JSON as `unpacked` in web.js reads it. No text in it can end a script element."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode(), effort)).decode()


def holder(reel: dict[str, Any]) -> str:
    """The element that `web.js` turns into a player."""
    note = escape(reel["words"]["no-script"])
    return (
        f'<div class="stepper-reel"><script type="text/plain">{packed(reel)}</script>'
        f"<noscript>{note}</noscript></div>"
    )


def reel_of(deck: Deck, index: int = 0) -> dict[str, Any]:
    seen, frames = Counter[int](), list[dict[str, Any]]()
    for slide in deck.watch(deck.slides):
        drawing = player.on_screen(slide.scene)
        seen[slide.step] += 1
        turn = f"-{seen[slide.step]}" if seen[slide.step] > 1 else ""
        origins = [(name, *own) for name, part in drawing.parts.items() for own in _origins(part)]
        frames.append(
            {
                "link": f"step-{slide.step}{turn}",
                "remarks": player.remarks(slide.scene),
                "wide": [*map(intern, player.markup(drawing, narrow=False))],
                "narrow": [*map(intern, player.markup(drawing, narrow=True))],
                "cells": [(name, *map(round, box)) for name, box, _ in origins],
                "tips": [intern(working_html(why)) for *_, why in origins],
            }
        )
    words = player.labels(deck.words)
    words |= {"pick": deck.words("slides.point"), "no-script": deck.words("site.no-script")}
    return {
        "index": index,
        "height": deck.slides[0].scene.height,
        "words": words,
        "pseudocode": player.pseudocode_of([slide.scene for slide in deck.slides]),
        **_pooled(frames),
    }


def _pooled(frames: list[dict[str, Any]]) -> dict[str, Any]:
    """Each piece of markup is kept once. Sorting brings similar ones together, to compress well."""
    pool = sorted({piece for frame in frames for part in MARKUP for piece in frame[part]})
    place = {piece: at for at, piece in enumerate(pool)}
    for frame, part in product(frames, MARKUP):
        frame[part] = [place[piece] for piece in frame[part]]
    return {"pool": pool, "frames": frames}


def _origins(part: Part) -> Iterator[tuple[Box, Working]]:
    panel, fit = part.panel, part.fit
    if not isinstance(panel, Table | Heat) or not panel.explain:
        return
    places: list[tuple[int | None, int | None, Box]] = []
    if isinstance(fit, Grid):
        places = [(row, column, box) for row, column, _, box in fit.places()]
    elif isinstance(panel, Heat) and isinstance(fit, Box) and panel.shades.size <= MOST_SHADES:
        rows, columns = panel.shades.shape
        width, height = fit.width / columns, fit.height / rows
        places = [
            (row, column, Box(fit.x + column * width, fit.y + row * height, width, height))
            for row in range(rows)
            for column in range(columns)
        ]
    for row, column, box in places:
        if row is not None and column is not None and (working := panel.explain(row, column)):
            yield box, working
