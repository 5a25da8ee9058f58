"""A handout with every step worked out."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from stepper.exports.blanks import heads_of, is_sorted
from stepper.exports.deck import Deck
from stepper.exports.printed import (
    content_of,
    has_points,
    key_of,
    packed,
    panels_in,
    pictures,
    width_in_print,
)
from stepper.exports.sheets import AREA, GAP, Strip, lines, row, rule
from stepper.lessons.lesson import with_unit
from stepper.scene.panels import Groups, Key, Table, Working
from stepper.scene.plots import Plot
from stepper.scene.scene import Panel, Scene

NARROW = 0.45 * AREA.width  # a table this narrow has its arithmetic beside it


class Passage(NamedTuple):
    """What a worked solution prints of one frame, besides its sentences and formulas."""

    scene: Scene
    opens_stage: bool
    key: Key | None
    tables: list[Table]
    groups: list[Groups]
    plots: list[Plot]

    @property
    def only_pictures(self) -> bool:
        return not panels_in(self.scene, Table) and not panels_in(self.scene, Working)


def passages(deck: Deck) -> Iterator[Passage]:
    """A table when it has changed; the plots first and last."""
    scenes = [slide.scene for slide in deck.slides]
    printed: list[object] = []
    explained: set[tuple[str, str]] = set()
    for at, scene in enumerate(deck.watch(scenes)):
        key = _news(scene.key, explained)
        if scene.key and isinstance(scene.panels.get(scene.key.unless), Table):
            key = None
        later = [
            content_of(t, s) for s in scenes[at + 1 : at + 2] for t in panels_in(s, Table) if at
        ]
        tables = []
        for table in panels_in(scene, Table):
            content = content_of(table, scene)
            if content and content not in printed and not any(content < other for other in later):
                tables.append(table)
                printed.append(content)
        groups = [g for g in panels_in(scene, Groups) if heads_of(g.groups) not in printed[-6:]]
        printed += [heads_of(group.groups) for group in groups]
        plots = panels_in(scene, Plot) if at in (0, len(scenes) - 1) else []
        plots = [plot for plot in plots if at or (has_points(plot) and not is_sorted(plot, ()))]
        opens_stage = not at or scene.stage != scenes[at - 1].stage
        # A page has no context line for each frame, so a title says where a unit begins.
        if at in (0, len(scenes) - 1) or scene.words.unit != scenes[at - 1].words.unit:
            scene = replace(scene, idea=with_unit(scene.idea, scene.words))
        yield Passage(scene, opens_stage, key, tables, groups, plots)


def solution(deck: Deck) -> Iterator[list[Strip]]:
    for passage in passages(deck):
        scene, opens_stage, key, tables, groups, plots = passage
        blocks = [rule()] if opens_stage else []
        if scene.stage and opens_stage:
            blocks.append(lines(scene.stage, 28, bold=True))
        idea = scene.idea[:1].upper() + scene.idea[1:]
        blocks.append(lines(idea, 22 if scene.stage else 28, bold=True))
        blocks += key_of(replace(scene, key=key))
        blocks += _arithmetic(scene, tables, panels_in(scene, Working))
        if passage.only_pictures:
            yield blocks + _pictures_with_lines(scene)
        else:
            yield blocks + [row(scene, (group, AREA.width)) for group in groups]
            yield from pictures(scene, plots)


def _news(key: Key | None, explained: set[tuple[str, str]]) -> Key | None:
    """The entries of a key that are not among the `explained`, which they then join."""
    if key is None:
        return None
    objects, variables = (
        [e for e in part if e not in explained] for part in (key.objects, key.variables)
    )
    explained.update(objects, variables)
    return Key(objects, variables)


def _arithmetic(scene: Scene, tables: list[Table], workings: list[Working]) -> list[Strip]:
    if len(tables) == 1 == len(workings):
        width = max(width_in_print(tables[0], scene), 0.3 * AREA.width)
        if width <= NARROW:
            return [row(scene, (workings[0], AREA.width - width - 2 * GAP), (tables[0], width))]
    return [*(row(scene, (working, AREA.width)) for working in workings), *packed(scene, tables)]


def _pictures_with_lines(scene: Scene) -> list[Strip]:
    """A frame with no arithmetic, as of a comparison: the nth line belongs to the nth picture."""
    shown: list[Panel] = [p for p in scene.panels.values() if not isinstance(p, Groups)]
    groups, width = panels_in(scene, Groups), AREA.width / 2 - GAP if len(shown) > 1 else AREA.width
    return [
        row(scene, *((panel, width) for panel in panels))
        for at in range(0, max(len(shown), len(groups)), 2)
        for panels in (shown[at : at + 2], groups[at : at + 2])
        if panels
    ]
