"""A right answer, however it is reworded, is read as meant or not at all."""

import random
import re
from functools import cache

import pandas as pd
import pytest
from sampling import share_of

import stepper
from stepper import check
from stepper.homework.check import given_table
from stepper.registry import marked_methods

COUNTERS = [
    "",
    "",
    "- ",
    "{}. ",
    "{}) ",
    "({}) ",
    "{}: ",
    "{step} {}: ",
    "{step} {} ",
    "{}. {step}: ",
]
# For each language: a step, what opens one, what joins two things, what announces a number, "then".
WORDS = {
    "en": ("Step", ["merge", "I get", "A new step joins", "then I find a pair,", "the 2 best are"],
           ["and", "with"], ["at", "at a height of"], "then"),
    "cs": ("Krok", ["sloučíme", "a pak", "A nyní", "v tomto kroku", "k tomu", "z toho 2 shluky"],
           ["a", "s", "i"], ["ve výšce", "a to je", "s výškou", "u hodnoty"], "a"),
    "pl": ("Krok", ["łączymy", "i potem", "I teraz", "W tym kroku", "o tak"], ["i", "z", "oraz"],
           ["na wysokości", "i to daje", "w odległości"], "i"),
    "de": ("Schritt", ["vereinige", "also", "die 2 nächsten sind"], ["und", "mit"],
           ["bei", "in der Höhe"], "dann"),
    "zh": ("步骤", ["合并", "得到"], ["和", "与"], ["高度为", "距离"], "然后"),
}  # fmt: skip
NAMES = ["ABCDEFGHI", "ABCDEFGHI", "abcdefghi", "123456789", "aikosuvwz", "123456789"]


@cache
def task(method, seed):
    names = NAMES[seed % len(NAMES)]
    trace = stepper.exercise(method, seed=seed, objects=9 if seed % 3 else 5)
    renamed = dict(zip(trace.data.names, names, strict=False))
    (kind, _), *options = trace.arguments.items()
    arguments = dict(options)
    if arguments.get("objects"):
        arguments["objects"] = [renamed[name] for name in arguments["objects"]]
    table = given_table(trace).rename(index=renamed, columns=renamed)
    return getattr(stepper, method)(**{kind: table}, **arguments)


def reworded(answer, rng):
    language = rng.choice(list(WORDS))
    step, openings, ands, ats, then = WORDS[language]
    counter, opening = rng.choice(COUNTERS), rng.choice(["", "", *openings])
    joining, announcing = rng.choice([None, *ands]), rng.choice([None, None, ", h =", *ats])
    cluster = rng.choice([r"{{{}}}", r"{{{}}}", "({})", "{}"])
    between = "" if cluster == "{}" else rng.choice([", ", ",", " "])
    if rng.random() < 0.3:  # one change at a time gets further into the stricter readers
        opening, announcing = "", None
    if rng.random() < 0.3:
        answer = re.sub(r": \(.*", "", answer)  # centres are optional
    closing = rng.choice(["", "", "\nThanks, I hope I got it", "\nJan Novák, group 2"])
    lines = []
    for number, line in enumerate(answer.splitlines(), 1):
        if joining:
            line = re.sub(r" [+|] |(?<=[})]) ?(?=[{(])", f" {joining} ", line)
        line = re.sub(r"\{(.*?)\}", lambda m: cluster.format(m[1].replace(", ", between)), line)
        if announcing:
            line = line.replace(":", f" {announcing}")
        lines.append(f"{counter.format(number, step=step)}{opening} {line}".strip())
    text = rng.choice(["\n"] * 8 + [" ", "; ", ", ", ". ", "\t", f" {then} "]).join(lines)
    if language in ("cs", "de", "pl") and rng.random() < 0.7:
        text = re.sub(r"(?<=\d)\.(?=\d)", ",", text.replace(", ", "; "))
    return text + closing


def outcomes(method, count):
    for seed in range(count):
        trace = task(method, seed % 12)
        text = reworded(stepper.model_answer(trace), random.Random(f"{method} {seed}"))
        yield text, check(trace, text)


@pytest.mark.parametrize("method", marked_methods())
def test_a_reworded_answer_is_never_marked_wrong(method):
    marked = outcomes(method, share_of(100))
    assert [text for text, feedback in marked if feedback.correct is False] == []
    assert any(feedback.correct for _, feedback in outcomes(method, 100))


FOUR = stepper.agglomerate(stepper.dataset("four_points"), "complete")
POINTS = [[0, 0], [6, 6], [1, 6], [3, 10], [1, 10], [7, 9]]
SIX = stepper.agglomerate(pd.DataFrame(POINTS, list("ABCDEF")), "complete")
SPLIT = stepper.optimal_split([2, 3, 7, 8, 12], 3)


def test_a_conjunction_between_run_together_labels_is_no_object():
    answer = (
        "1. D a E ve výšce 2,00\n2. B a F ve výšce 3,16\n3. C a DE ve výšce 4,47\n"
        "4. BF a CDE ve výšce 6,71\n5. A a BFCDE ve výšce 11,40"
    )
    assert check(SIX, answer).correct
    assert check(SIX, answer.replace("6,71", "6,17")).first_error == 4


def test_steps_that_run_on_cost_no_mark():
    merges = "- merge (2) with (4), h=sqrt(6) - merge (2 4) with (3), h=sqrt(33)"
    assert check(FOUR, merges).line == 1
    assert check(FOUR, "2 + 4: 2.45, branch length = 1.22").line == 1
    fit = stepper.exercise("kmeans", seed=1)
    assert check(fit, stepper.model_answer(fit).replace("\n", " ")).correct is not False


@pytest.mark.parametrize(
    "line",
    [
        "{2,4} + 3: max(3.61, 5.74) = 5.74",
        "{2,4} + 3: d({2,4}, 3) = max{d(2,3), d(4,3)} = √33 ≈ 5.74",
        "{2,4} + 3 -> {2,3,4}: 5.74",
        "{2,4} + 3: 5.74 -> {2,3,4}",
        "{2,4} + 3 = 5.74 -> {1} {2,3,4}",
        "Krok 2 spojíme {2; 4} a 3: 5,74",
        "d({2,4}, 3) = max(3.61, 5.74) = 5.74\n{2,4} + 3",
    ],
)
def test_working_on_a_line_is_no_second_step(line):
    assert check(FOUR, f"2 + 4: 2.45\n{line}\n1 + {{2,3,4}}: 8.12").correct


def test_a_merge_of_clusters_that_do_not_exist_is_still_wrong():
    for line in ("{1,4} + 3: 5.74", "merge {1,4} and 3 at 5.74"):
        assert check(FOUR, f"2 + 4: 2.45\n{line}").mistake == "no-such-cluster"


def test_two_splits_for_one_k_are_unreadable_unless_they_agree_or_are_compared():
    assert check(SPLIT, "(2)(3 7)(8 12)\nor else:\n(2 3)(7 8)(12)").correct is None
    assert check(SPLIT, "(2)(3 7)(8 12): 16\n(2 3)(7 8)(12): 1").correct  # tried, and summed
    assert check(SPLIT, "(2)(3 7)(8 12): 61\n(2 3)(7 8)(12): 1").correct is None
    assert check(SPLIT, "(2 3)(7 8)(12)\n(2 3)(7 8)(12): 1").correct


def test_a_cut_may_follow_its_working():
    working = stepper.model_answer(FOUR)
    assert check(FOUR, f"{working}\nSo we get {{1}} and {{2, 3, 4}}", k=2).correct
    assert check(FOUR, f"{working}\nCut: {{1, 3}} {{2, 4}}", k=2).correct is False
    assert check(FOUR, "{1, 3} {2, 4}\n{1} {2, 3, 4}", k=2).line == 2
    assert check(FOUR, working, k=2).correct is None


def test_a_right_total_does_not_cover_for_wrong_terms():
    assert check(SPLIT, "(2 3)(7 8)(12)\nSS = 0.5 + 0.5 + 0 = 1").correct
    assert check(SPLIT, "(2 3)(7 8)(12)\nSS = 0.5 + 2.5 + 0 = 1").line == 2
    assert check(SPLIT, "(2 3)(7 8)(12)\nSS = 0.5 + 0.5 + 0 = 3").correct is False


def test_values_that_are_no_labels_are_read_as_values():
    fit = stepper.kmeans([2, 4, 10, 12, 3, 20, 30, 11, 25], objects=["2", "4"])
    assert check(fit, "{2,3} {4,10,12,20,30,11,25}").reading == "{1, 5} {2, 3, 4, 6, 7, 8, 9}"
