"""Sets of model-written, model-labelled answers in students' styles."""

import json
import random
import re
from functools import cache
from pathlib import Path

import pandas as pd
import pytest

import stepper
from stepper.homework.check import Checker

WITH_PROSE = ["answers_with_working", "class_answers", "prose_answers", "reworded_answers"]


@cache
def checker(task):
    method, data, arguments = json.loads(task)
    method, labels = getattr(stepper, method), list(map(str, data["labels"]))
    if "matrix" in data:
        trace = method(distances=pd.DataFrame(data["matrix"], labels, labels), **arguments)
    else:
        trace = method(pd.DataFrame(data["rows"], labels), **arguments)
    return Checker(trace, working=())


def cases(name):
    for case in json.loads(Path(__file__).with_name(f"{name}.json").read_text("utf-8")):
        yield case, checker(json.dumps([case[key] for key in ("method", "data", "arguments")]))


def outcomes(name):
    return [(case["id"], case["truth"], task.check(case["answer"])) for case, task in cases(name)]


@pytest.mark.parametrize("name", ["answers", "blind_answers"])
def test_right_answers_pass_and_no_others_do(name):
    marked = outcomes(name)
    assert [id_ for id_, truth, own in marked if truth == "right" and own.score != 1] == []
    assert [id_ for id_, truth, own in marked if truth != "right" and own.correct] == []
    assert all((own.score or 0) < 0.15 for _, truth, own in marked if truth == "no work")
    wrong = [own.correct is False for _, truth, own in marked if truth == "wrong"]
    assert sum(wrong) >= 0.85 * len(wrong)


@pytest.mark.parametrize("name", [*WITH_PROSE, "held_out_answers"])
def test_answers_with_working_are_marked_rightly_or_not_at_all(name):
    marked = outcomes(name)
    assert [id_ for id_, truth, own in marked if own.correct is (truth != "right")] == []
    right = [own.score == 1 for _, truth, own in marked if truth == "right"]
    assert sum(right) >= (0.9 if name in WITH_PROSE else 0.85) * len(right)


def test_no_number_can_be_changed_unseen():
    """Wherever a number with decimals stands, in a field, a sum or a remark."""
    rng, passed = random.Random(0), []
    for case, task in cases("prose_answers"):
        text = case["answer"]
        numbers = list(re.finditer(r"\d+\.\d+", text)) if case["truth"] == "right" else []
        for number in rng.sample(numbers, min(len(numbers), 2)):
            changed = (
                f"{text[: number.start()]}{float(number[0]) + 37.13:.2f}{text[number.end() :]}"
            )
            passed += [changed] if task.is_right(changed) else []
    assert passed == []
