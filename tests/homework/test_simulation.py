"""Thousands of seeded sheets by the independent students of pencil.py, typed in several styles."""

import math
import random
import statistics
from collections import Counter
from itertools import chain

import numpy as np
import pandas as pd
import pencil
import pytest
from pencil import exact, two_decimals
from sampling import share_of

import stepper

LINKAGES = ["single", "complete", "average", "weighted", "within", "centroid", "ward"]
NAMES = [
    list("123456"),
    list("ABCDEF"),
    ["Brno", "Nové Město", "北京", "St. Gallen", "Łódź", "A-1"],
]
LINES = [
    "{a} + {b}: {h}",
    "{a} + {b} at {h}",
    "{step}. {b} a {a} ve výšce {h}",
    "Schritt {step}: {a} und {b} bei {h}",
    "{a} ∪ {b} = {h}",
    "第{step}步：合并{a}和{b}，距离{h}",
]
VISIBLE = 0.035  # a difference that two decimals, carried through five steps, cannot account for


def points_for(dice, limit=10):
    cells = dice.sample([(x, y) for x in range(limit) for y in range(limit)], 6)
    return (
        cells
        if all(len(set(column)) > 1 for column in zip(*cells, strict=True))
        else points_for(dice)
    )


def typist(dice, names):
    comma = dice.random() < 0.5
    separator = dice.choice([",", ", ", "; ", " "] if len(names[0]) == 1 else [", ", "; "])

    def number(value):
        text = f"{value:.2f}" if value == round(value, 2) else repr(value)
        return text.replace(".", ",") if comma else text

    def group(rows, braces=False):
        text = separator.join(names[row] for row in dice.sample(list(rows), len(rows)))
        return "{" + text + "}" if braces or len(rows) > 1 else text

    return number, group


def tree_sheet(dice, names, merges):
    if dice.random() < 0.2:
        return [([names[row] for row in a], [names[row] for row in b], h) for a, b, h in merges]
    (number, group), line = typist(dice, names), dice.choice(LINES)
    return "\n".join(
        line.format(step=step, a=group(a), b=group(b), h=number(h))
        for step, (a, b, h) in enumerate(merges, 1)
    )


def test_no_valid_tree_is_marked_wrong():
    other_trees = 0
    for seed in range(share_of(600)):
        dice = random.Random(seed)
        points, names, linkage = (
            points_for(dice, dice.choice([5, 10, 30])),
            dice.choice(NAMES),
            dice.choice(LINKAGES),
        )
        metric = (
            "euclidean" if linkage in ("centroid", "ward") else dice.choice(list(pencil.METRICS))
        )
        keep, scale = (
            dice.choice([exact, two_decimals, lambda x: round(x, 2)]),
            dice.choice([None, None, "zscore"]),
        )
        tree = stepper.agglomerate(pd.DataFrame(points, names), linkage, metric=metric, scale=scale)
        merges = pencil.tree(
            pencil.zscores(points, keep) if scale else points, linkage, metric, keep, dice
        )
        feedback = stepper.check(tree, tree_sheet(dice, names, merges))
        assert feedback.correct and feedback.score == 1, (seed, feedback)
        made = {frozenset(names[row] for row in a + b) for a, b, _ in merges}
        other_trees += made != {frozenset(step.left + step.right) for step in tree.steps}
    assert other_trees > share_of(30)  # so the ties were really taken in other ways


# The linkage asked for (None is any), and what the student does differently.
TREE_MISTAKES = {
    "wrong-linkage": ("complete", {"linkage": "single"}),
    "sizes-ignored": ("average", {"linkage": "weighted"}),
    "centroid-for-average": ("average", {"linkage": "centroid"}),
    "root-forgotten": (None, {"metric": "sqeuclidean"}),
    "wrong-metric": (None, {"metric": "cityblock"}),
    "not-standardised": (None, {}),
    "wrong-sd": (None, {}),
    "unsquared-update": ("ward", {}),
    "not-minimum": (None, {}),
    "newest-cluster": (None, {}),
    "stale-row": ("complete", {}),
    "halved-heights": (None, {}),
    "step-as-height": (None, {}),
}


def planted_tree(mistake, seed):
    """The feedback, and for each step how wrong its pair and its height really are."""
    dice = random.Random(f"{mistake} {seed}")
    linkage, changes = TREE_MISTAKES[mistake]
    linkage, names = linkage or dice.choice(LINKAGES[:4]), dice.choice(NAMES)
    points = used = seen = points_for(dice)
    keep, scale = dice.choice([exact, two_decimals]), None
    if mistake in ("not-standardised", "wrong-sd"):
        scale, seen = "zscore", pencil.zscores(points, exact)
        used = pencil.zscores(points, keep, statistics.pstdev) if mistake == "wrong-sd" else points
    options = {"linkage": linkage, "metric": "euclidean", **changes}
    merges = pencil.tree(
        used, **options, keep=keep, dice=dice, mistake=mistake, at=dice.randrange(4)
    )
    tree = stepper.agglomerate(pd.DataFrame(points, names), linkage, scale=scale)
    errors = list(pencil.tree_errors(seen, linkage, "euclidean", merges))
    return stepper.check(tree, tree_sheet(dice, names, merges)), errors, keep is exact and not scale


def test_planted_mistakes_in_trees_are_found_and_named():
    changed, named = Counter(), Counter()
    for mistake in TREE_MISTAKES:
        for seed in range(share_of(40)):
            feedback, errors, is_exact = planted_tree(mistake, seed)
            assert feedback.unreadable is None, (mistake, seed, feedback)
            visible = [step for step, error in enumerate(errors, 1) if max(error) > VISIBLE]
            if not visible:
                continue
            # Never after the first step that is plainly wrong, nor on one that is exactly right.
            assert feedback.correct is False and feedback.first_error <= visible[0], (mistake, seed)
            assert max(errors[feedback.first_error - 1]) > (1e-9 if is_exact else 0.004)
            for step, (too_far, _) in zip(feedback.steps, errors, strict=True):
                assert step.status != "right" or too_far <= VISIBLE
            changed[mistake] += 1
            named[mistake] += feedback.mistake == mistake
    assert changed.total() > share_of(400)
    assert named.total() >= 0.95 * changed.total(), (named, changed)


def test_one_slip_costs_once():
    for seed in range(share_of(100)):
        feedback, _, _ = planted_tree("not-minimum", seed)
        assert feedback.score >= 0.8, (seed, feedback)


def test_every_valid_divisive_tree_is_accepted():
    for seed in range(share_of(100)):
        dice = random.Random(seed)
        points, names = points_for(dice, dice.choice([4, 10])), dice.choice(NAMES)
        number, group = typist(dice, names)
        steps = pencil.splits(points, dice.choice([exact, two_decimals]), dice)
        text = "\n".join(f"{group(a, True)} | {group(b, True)}: {number(h)}" for a, b, h in steps)
        assert stepper.check(stepper.divide(pd.DataFrame(points, names)), text).correct, seed


def kmeans_sheet(dice, mistake):
    points, names, k = points_for(dice), dice.choice(NAMES), dice.choice([2, 3])
    variant = "lloyd" if mistake else dice.choice(["lloyd", "macqueen", "hartigan", "best-move"])
    used = "macqueen" if mistake == "centres-wrong-time" else variant
    passes = pencil.kmeans(
        points, points[:k], used, dice.choice([exact, two_decimals]), dice, mistake
    )
    if not passes or (mistake == "stopped-early" and not (passes := passes[:-1])):
        return None
    if mistake == "object-missing":
        max(passes[0][0], key=len).pop()
    if mistake == "object-twice":
        passes[0][0][0].append(passes[0][0][1][0])
    (number, group), order = typist(dice, names), dice.sample(range(k), k)
    line = dice.choice(
        [
            "{groups}: {centres}",
            "Krok {step}: {groups}, středy {centres}",
            "{groups}\ncentres {centres}",
        ]
    )
    text = "\n".join(
        line.format(
            step=step,
            groups=" ".join(group(groups[c], True) for c in order),
            centres=" ".join(f"({'; '.join(map(number, centres[c]))})" for c in order),
        )
        for step, (groups, centres) in enumerate(passes, 1)
    )
    fit = stepper.kmeans(pd.DataFrame(points, names), variant=variant, centres=points[:k])
    ends = pencil.kmeans(points, points[:k], variant, exact, dice)
    is_result = len(passes) == 1 and ends and sorted(ends[-1][0]) == sorted(passes[0][0])
    start = ends[-1][1] if is_result and mistake == "centres-wrong-time" else points[:k]
    return fit, text, pass_errors(points, start, passes)  # a lone line may be the final result


def pass_errors(points, centres, passes):
    """How wrong each pass of Lloyd's method is, and last, how far the work is from rest."""

    def too_far(groups):
        lengths = [[math.dist(point, centre) for centre in centres] for point in points]
        return max(lengths[r][c] - min(lengths[r]) for c, rows in enumerate(groups) for r in rows)

    for groups, written in passes:
        if sorted(chain(*groups)) != list(range(len(points))):
            yield math.inf
            return
        means = [pencil.mean([points[row] for row in rows]) for rows in groups]
        yield max(too_far(groups), np.abs(np.subtract(means, written)).max())
        centres = written
    yield too_far(groups)


def split_sheet(dice, mistake):
    values, k = [dice.randrange(dice.choice([6, 40])) for _ in range(7)], dice.choice([3, 4])
    segments, loss = pencil.split(values, k, dice.choice([exact, two_decimals]), dice, mistake)
    number, _ = typist(dice, NAMES[0])
    between = dice.choice([" ", ", ", ","])
    text = "".join(f"({between.join(map(str, segment))})" for segment in segments)
    best, least = pencil.split(values, k, exact, dice)
    own = sum(len(segment) * statistics.pvariance(segment) for segment in segments)
    are_runs = [*chain(*segments)] == values or sorted(segments) == sorted(map(sorted, best))
    error = max(own - least, abs(loss - least)) if are_runs else math.inf
    return stepper.optimal_split(values, k), f"{text}: {number(loss)}", [error]


def em_sheet(dice, mistake):
    values, weight = dice.sample(range(12), 5), dice.choice([0.2, 0.3, 0.7])
    start = {
        "weights": [weight, 1 - weight],
        "means": dice.sample(values, 2),
        "variances": [4, dice.choice([4, 9])],
    }
    answer = pencil.em(values, *start.values(), dice.choice([exact, two_decimals]), mistake)
    if not answer:
        return None
    shares = np.array(answer["responsibilities"]).T
    right = {  # each from the student's own numbers before it
        "responsibilities": pencil.em(values, *start.values(), exact)["responsibilities"],
        "weights": shares.mean(axis=1),
        "means": [statistics.fmean(values, own) for own in shares],
        "variances": [
            statistics.fmean([(x - mean) ** 2 for x in values], own)
            for mean, own in zip(answer["means"], shares, strict=True)
        ],
    }
    errors = [np.abs(np.subtract(answer[name], right[name])).max() for name in right]
    if dice.random() < 0.5:
        number, _ = typist(dice, NAMES[0])
        rows = [" ".join(map(number, row)) for row in answer.pop("responsibilities")]
        lists = [f"{name}: {'; '.join(map(number, numbers))}" for name, numbers in answer.items()]
        answer = "\n".join(["r:", *rows, *lists])
    return stepper.mixture(values, max_iter=1, **start), answer, errors


def marked(make, mistake, count):
    sheets = (make(random.Random(f"{mistake} {seed}"), mistake) for seed in range(count))
    return [(stepper.check(trace, text), errors) for trace, text, errors in filter(None, sheets)]


@pytest.mark.parametrize("make", [kmeans_sheet, split_sheet, em_sheet])
def test_no_valid_sheet_of_another_method_is_marked_wrong(make):
    results = marked(make, None, share_of(150))
    assert len(results) > share_of(120)
    assert not [feedback for feedback, _ in results if not feedback.correct]


RARELY_SHOW = ("centres-wrong-time", "greedy-split")
OTHER_MISTAKES = {
    kmeans_sheet: [
        "centres-wrong-time",
        "wrong-divisor",
        "old-centre-counted",
        "object-twice",
        "object-missing",
        "stopped-early",
    ],
    split_sheet: ["sorted-first", "variance-for-ss", "greedy-split"],
    em_sheet: ["sd-for-variance", "weights-left-out", "not-normalised", "old-mean-in-variance"],
}


@pytest.mark.parametrize("make", OTHER_MISTAKES)
def test_planted_mistakes_in_other_methods_are_found_and_named(make):
    named = []
    for mistake in OTHER_MISTAKES[make]:
        results = marked(make, mistake, 80 if mistake in RARELY_SHOW else share_of(25))
        wrong = [feedback for feedback, _ in results if not feedback.correct]
        assert len(wrong) >= (2 if mistake in RARELY_SHOW else 0.8 * len(results)), mistake
        for feedback, errors in ((feedback, list(errors)) for feedback, errors in results):
            # Never after the first step that is plainly wrong, nor on one that is right.
            visible = [step for step, error in enumerate(errors, 1) if error > VISIBLE]
            if visible:
                assert feedback.correct is False and feedback.first_error <= visible[0], mistake
            if not feedback.correct:
                assert errors[feedback.first_error - 1] > 0.004, mistake
        named += [feedback.mistake == mistake for feedback in wrong]
    assert sum(named) >= 0.95 * len(named)
