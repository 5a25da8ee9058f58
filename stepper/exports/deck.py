"""The slides that every format writes: chosen frames, their notes, and the questions between."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, NamedTuple

from tqdm import tqdm

from stepper.core.errors import InputError, one_of
from stepper.exports.asking import is_open, prompt_of, question_before, with_only
from stepper.exports.selection import beats_of, named, spaced, thinned
from stepper.language.words import Words
from stepper.lessons.lesson import DOT
from stepper.render.text import narration
from stepper.render.themes import THEMES, Theme
from stepper.scene.scene import Film, Scene

HEIGHTS = {"16:9": 720, "4:3": 960}
LECTURE, PLAYER = 60, 200  # the most frames, unless steps are named
MOST_SLIDES = 2000


class Slide(NamedTuple):
    scene: Scene
    step: int
    frame: int  # its place in the film
    notes: str
    asks: bool = False


@dataclass(frozen=True)
class Deck:
    film: Film
    slides: Sequence[Slide]
    theme: Theme = field(default_factory=lambda: THEMES["light"])
    selection: str = ""  # says that steps were left out
    progress: bool = False

    @property
    def words(self) -> Words:
        return self.film.words

    @property
    def title(self) -> str:
        first = self.film[self.slides[0].frame]
        return first.context or first.title or first.words("slides.untitled")

    @property
    def height(self) -> int:
        """Of a whole slide; a still picture may be lower."""
        return min(HEIGHTS.values(), key=lambda height: abs(height - self.slides[0].scene.height))

    def watch(self, items: Collection[Any]) -> Iterable[Any]:
        """The items, with a progress bar if they take long."""
        bar: Iterable[Any] = tqdm(items, delay=2, leave=False, disable=not self.progress)
        return bar


def deck_of(
    film: Film,
    steps: Any = None,
    per: str = "beat",
    panels: Any = None,
    questions: bool = False,
    room: int = LECTURE,
) -> Deck:
    """Without `steps`, a film of more than `room` frames is thinned."""
    beats = beats_of(film)
    chosen = thinned(beats, room, per) if steps is None else named(beats, steps, per)
    count = sum(map(len, chosen.values()))
    if count > MOST_SLIDES:
        raise InputError(
            f"That is {count:,} slides, and at most {MOST_SLIDES:,} are written. "
            "Choose fewer with steps=.",
            "error.many-slides",
            found=count,
            most=MOST_SLIDES,
        )
    selection = ""
    if steps is None and len(chosen) < len(beats):
        shown = sum(step > 0 for step in chosen)
        selection = film.words("slides.selection", shown=shown, count=film.steps[-1])
    elif steps is None and per == "beat" and count < len(film):
        selection = film.words("slides.some-frames", shown=count, count=len(film))
    slides = [
        slide
        for step, frames in chosen.items()
        for slide in _slides(film, step, frames, beats[step], questions)
    ]
    if questions and not any(slide.asks for slide in slides):
        raise InputError("questions=True, but these frames have nothing to ask.")
    if panels is not None:
        slides = _with_panels(slides, panels)
    if selection:
        slides = [_saying(slide, selection) for slide in slides]
    return Deck(film, slides, selection=selection)


def _slides(
    film: Film, step: int, frames: list[int], beats: list[int], questions: bool
) -> Iterable[Slide]:
    groups = _summed_up(film, beats) if len(frames) == 1 else [[at] for at in frames]
    for group in groups:
        scenes = {at: film[at] for at in spaced(group, 12)}
        unanswered = (at for at, scene in scenes.items() if at and is_open(scene, film[at - 1]))
        if questions and (asking := next(unanswered, None)):
            scene = question_before(scenes[asking], film[asking - 1])
            notes = f"{prompt_of(scene)}\n\n{narration(scenes[asking])}"
            yield Slide(scene, step, asking - 1, notes, asks=True)
        notes = "\n\n".join(map(narration, scenes.values()))
        yield Slide(scenes[group[-1]], step, group[-1], notes)


def _summed_up(film: Film, beats: list[int]) -> list[list[int]]:
    """One slide stands for a step, but the opening and closing frames are no part of one."""
    if beats[0] > 0 and beats[-1] < len(film) - 1:
        return [beats]
    return [list(same) for _, same in groupby(beats, lambda at: film[at].stage or at)]


def _with_panels(slides: list[Slide], panels: Any) -> list[Slide]:
    known = dict.fromkeys(name for slide in slides for name in slide.scene.panels)
    listed = panels if isinstance(panels, Iterable) and not isinstance(panels, str) else [panels]
    names = [one_of("panels", name, known) for name in listed]
    if not names:
        raise InputError("panels= names no panel.")
    kept = (slide._replace(scene=with_only(slide.scene, names)) for slide in slides)
    return [slide for slide in kept if slide.scene.layout]


def _saying(slide: Slide, selection: str) -> Slide:
    context = DOT.join(filter(None, [selection, slide.scene.context]))
    return slide._replace(scene=replace(slide.scene, context=context))
