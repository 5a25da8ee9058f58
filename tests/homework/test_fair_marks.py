"""Properties of the forms and of the marking scheme, for every method and all of its working.

`STEPPER_SEEDS=5` tries every kind of task on so many tables, in place of a sample of kinds.
"""

import json
import os
import random
from itertools import product
from statistics import fmean

import pytest
from gaming import blind, changed, is_other_tie, kinds_of, omissions, places_in, slips, tasks
from sampling import share_of

import stepper
from stepper.homework.check import Checker, given_table
from stepper.registry import marked_methods

METHODS = marked_methods()
NAMES = ["Korea, South", "1.5", "a + b", "{x}", "北京", "Korea"]
SEEDS = int(os.environ.get("STEPPER_SEEDS", "0"))


def checker(method, seed, everything=True):
    usual, *others = tasks(method, 0, seed)
    return max([usual, *others], key=lambda task: len(task.working)) if everything else usual


def some_tasks(method):
    kinds = range(len(kinds_of(method)))
    runs = [(kind, seed) for kind in kinds for seed in range(SEEDS)] or [(0, 0), (1, 1)]
    return [task for kind, seed in runs for task in tasks(method, kind, seed)]


def numbers_in(task, answer):
    places = places_in(task, answer)
    return [place for place, field in places if field["kind"] in ("number", "table")]


@pytest.mark.parametrize("everything", [False, True])
@pytest.mark.parametrize("method", METHODS)
def test_a_right_form_gets_full_marks_and_reads_back(method, everything):
    for seed in range(4):
        task = checker(method, seed, everything)
        solution = json.loads(json.dumps(task.solution()))
        assert task.mark(solution).score == 1
        assert task.read(task.write(solution)) == (solution, [], True)
        assert task.check(task.model_answer()).score == 1


@pytest.mark.parametrize("language", ["en", "cs"])
@pytest.mark.parametrize("method", ["agglomerate", "divide", "distances", "standardise"])
def test_any_names_and_numbers_read_back_as_typed(method, language):
    trace = getattr(stepper, method)(given_table(checker(method, 0).right).set_axis(NAMES))
    task = Checker(trace, working=Checker(trace).parts, language=language)
    answer, typed = task.solution(), ["5,74", "√33", "(1 + 2)/3", "-2.5", "π/4"]
    for at, place in enumerate(numbers_in(task, answer)):
        answer = changed(answer, place, typed[at % len(typed)])
    assert task.read(task.write(answer)) == (answer, [], True)


def score(task, answer):
    return task.mark(answer).score or 0


@pytest.mark.parametrize("method", METHODS)
def test_an_omission_never_beats_a_slip(method):
    """In every field: on a right sheet, and on one that has another slip already."""
    dice = random.Random(method)
    for task in some_tasks(method):
        sheet, places = task.solution(), list(places_in(task, task.solution()))
        dice.shuffle(places)
        for place, field in {place[:3:2]: (place, field) for place, field in places}.values():
            wrong = slips(task, sheet, place, field, dice)
            omitted = max(score(task, own) for own in omissions(sheet, place, field))
            for value in wrong if SEEDS else dice.sample(wrong, min(len(wrong), 1)):
                slipped = changed(sheet, place, value)
                is_fair = score(task, slipped) >= omitted - 1e-9
                assert is_fair or is_other_tie(task, slipped, place), task.write(slipped)
            sheet = changed(task.solution(), place, dice.choice(wrong)) if wrong else sheet


@pytest.mark.parametrize("method", ["agglomerate", "divide", "neighbour_joining", "kmedoids"])
def test_a_miscopied_or_forgotten_row_costs_one_step(method):
    task, dice = checker(method, 0, everything=False), random.Random(0)
    sheet, steps = task.solution(), task.rubric.out_of
    place, field = next(places_in(task, sheet))
    for value in slips(task, sheet, place, field, dice):
        assert score(task, changed(sheet, place, value)) >= 1 - 1 / steps - 1e-9
    assert score(task, changed(sheet, place[:2], {})) == pytest.approx(1 - 1 / steps)


@pytest.mark.parametrize("method", METHODS)
def test_repetition_never_raises_a_score(method):
    for seed in range(share_of(3)):
        task = checker(method, seed, everything=False)
        answer = task.solution()
        for place in numbers_in(task, answer)[:1]:
            answer = changed(answer, place, "1.7")
        lines = task.write(answer).splitlines()
        for own in (lines, lines[:1], lines[-1:]):
            once = task.check("\n".join(own)).score
            for padded in (own * 3, own + own[-1:] * 9, own[:1] * 5 + own):
                assert once is None or (task.check("\n".join(padded)).score or 0) <= once


@pytest.mark.parametrize("method", METHODS)
def test_answers_made_without_the_data_average_under_fifteen_percent(method):
    seeds = range(max(8, 4 * SEEDS))
    usual, whole = ([checker(method, seed, all_) for seed in seeds] for all_ in (False, True))
    order = list(range(len(checker(method, 0).form()["objects"])))
    constants = ["0.5", "0", "1", "5", ""][: share_of(5)]  # 0.5 gives equal responsibilities
    for some, constant in product([usual] if usual == whole else [usual, whole], constants):
        scores = [score(task, blind(task, constant, order)) for task in some]
        assert fmean(scores) < 0.15, (constant, scores)
        order.reverse()  # which also takes another option of each choice


def test_a_copy_of_the_start_earns_next_to_nothing():
    scores = []
    for seed in range(8):
        fit = checker("mixture", seed).right
        start = {"weights": fit.weights_after(0), "means": fit.means_after(0)}
        start["variances"] = fit.covariances_after(0)
        scores.append(stepper.check(fit, start).score)
        table = given_table(checker("standardise", seed).right)
        scores.append(checker("standardise", seed).check(table).score)
    assert fmean(scores) < 0.15
    fit = stepper.kmeans([0, 2, 3, 10], partition=[1, 2, 1, 2])
    assert Checker(fit).check("{1, 3} {2, 4}: (1.5) (6)").score == 0


def test_a_task_that_asks_for_working_does_not_accept_a_bare_result():
    fit = stepper.kmeans([0, 2, 3, 10], centres=[0, 2])
    split = stepper.optimal_split(stepper.dataset("sunspots"), 3)
    slipped = stepper.model_answer(fit).replace("6.5", "6.6")
    for trace, bare, slip in [
        (fit, "{1, 2, 3} {4}", slipped),
        (split, "(112)(54 38)(28 10 15)", "(112)(54 38)(28 10 15): 310"),
    ]:
        assert stepper.check(trace, bare).score == 1
        assert Checker(trace).check(bare).score <= Checker(trace).check(slip).score < 1
    with pytest.raises(stepper.InputError, match="centres"):
        stepper.check(fit, "x", working=["matrix"])


def test_a_slip_in_a_table_of_distances_is_followed_through():
    fit = stepper.kmeans([0, 4, 5, 10], centres=[0, 10], max_iter=1)
    table = "1: 0 10\n2: 7 6\n3: 5 5\n4: 10 0\n{1} {2, 3, 4}"
    assert stepper.check(fit, table, working=["distances"]).score == (7 / 8 + 1) / 2


def test_a_small_number_rounded_to_two_decimals_is_only_coarse():
    tree = stepper.agglomerate([0, 0.006, 0.05], "single")
    assert stepper.check(tree, "1 + 2: 0.01\n{1, 2} + 3: 0.044").steps[0].status == "coarse"


def test_a_row_that_is_miscopied_from_a_later_one_does_not_spoil_that_one():
    task = checker("divide", 0)
    _, *rest = task.solution()["splits"]
    assert score(task, {"splits": [rest[-2], *rest]}) == score(task, {"splits": rest}) == 0.8


def test_a_form_gives_nothing_away():
    short, long = (stepper.kmeans([0, 2, 3, 10], centres=c) for c in ([0, 10], [0, 2]))
    assert Checker(short).form() == Checker(long).form()


@pytest.mark.parametrize(
    "answer", [3, {"merges": 3}, {"merges": [{"pair": [[0], [99]]}]}, {"merges": [{"height": "x"}]}]
)
def test_a_damaged_form_is_not_marked(answer):
    assert checker("agglomerate", 0).mark(answer).correct is None


def test_a_wrong_last_round_is_no_worse_than_none():
    task = Checker(stepper.kmeans([0, 2, 3, 10], centres=[0, 2]))
    rounds = task.solution()["rounds"]
    slipped = [*rounds[:-1], {"clusters": [[0, 3], [1, 2]]}]
    assert task.mark({"rounds": slipped}).score >= task.mark({"rounds": rounds[:-1]}).score


def test_centres_that_coincide_do_not_make_every_partition_right():
    task = Checker(stepper.kmeans([0, 2, 3, 10], centres=[0, 2]))
    assert task.check("{1, 3} {2, 4}: (1) (1)\n{1, 4} {2, 3}: (1) (1)").score < 0.1
