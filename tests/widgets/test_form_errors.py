"""What the workbench or the desk refuses, it says in its own terms and the reader's language."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest

import stepper
from stepper.language.words import LANGUAGES, catalogue, words_for
from stepper.registry import METHODS
from stepper.widgets import workbench_view
from stepper.widgets.desk import _HomeworkBench
from stepper.widgets.workbench_state import Bench, values_of

GOOD = "n,x,y\nA,1,2\nB,2,5\nC,7,1\nD,9,4"
UNSUITABLE = [
    "n,x\nA,1",
    "n,x,y\nA,1,2\nB,3,5",
    "n,x,y\nA,1,1\nB,1,1\nC,1,1",
    "n,x,y\nA,0,0\nB,2,4\nC,3,6",
    "n,x,y\nA,1,2\nB,1,5\nC,1,-1.5",
    "n,x,y\nA,1e200,1\nB,2,3\nC,1,1",
    "n,x,y\nA,1e-200,1\nB,0,3\nC,0,5",
    "n,cluster,y\nA,1,1\nB,1,2\nC,2,2\nD,1,2",
    "A 0\nB 0 0\nC 0 0 0",
]
TYPED = {
    "whole": ["", "x", "0", "2.5", "9"],
    "real": ["", "x", "-1", "1e200"],
    "numbers": ["x", "1", "0; 1", "1; 4", "1e300; 1"],
    "points": ["", "x", "1 2; 3", "1 2 3", "1e90 1; 2 2"],
    "labels": ["", "A A", "Z", ","],
    "partition": ["", "A B; C", "A B; B C", "1 2", "1 1 1 1", "{} {A}"],
}
FILLED = {"means": "1 2; 8 3", "partition": "A B; C D", "objects": "A C", "centres": "1 2; 8 3"}


def refusal(bench):
    """What the form says of its state, which must need no English and no Python."""
    bench.replay()
    for error in bench.errors.values():
        assert "error.as-is" not in dict(error.sentences), (error, bench.picks)
    said = workbench_view._errors(bench, words_for("zh"))
    assert not any(re.search(r"\w=", error["text"]) for error in said.values())


def try_each_field(bench, tried):
    """Every value of every field, and of the fields that a value brings up."""
    fields = {name: option for name, option in bench.offered().items() if name not in tried}
    picks = dict(bench.picks)
    for name, option in fields.items():
        for value in values_of(option) or TYPED[option.type]:
            bench.picks = picks | {name: value}
            refusal(bench)
            try_each_field(bench, {*tried, *fields})


@pytest.mark.parametrize("method", METHODS)
def test_every_method_refuses_bad_fields_and_tables_in_the_readers_language(method):
    for bench in (Bench(), _HomeworkBench()):
        bench.picks = FILLED | {"method": method}
        bench.paste(GOOD)
        if bench.method == method:
            try_each_field(bench, {"method"})
    for table in UNSUITABLE:
        bench = Bench()
        bench.paste(table)
        for picks in ({}, {"scale": "zscore"}, {"metric": "mahalanobis"}, {"metric": "cosine"}):
            bench.picks = picks | {"method": method}
            refusal(bench)


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("A 0\nB -2 0\nC 5 9 0", {}),
        ("A 0\nB 2 0\nA 5 9 0", {}),
        ("A 0\nB 2 0\nC 5 9 0", {"kind": "correlations"}),
        (",A,B,C\nA,0,1,2\nB,1,0,3\nD,2,3,0", {}),
        (GOOD, {"classes": "gone"}),
        (GOOD, {"totals": True}),
        (GOOD, {"sheet": "one"}),
    ],
)
def test_so_does_the_reading_of_a_table(table, options):
    bench = Bench()
    bench.paste(table)
    bench.settle(options)
    assert bench.errors
    refusal(bench)


@pytest.mark.parametrize(
    ("language", "picks", "said"),
    [
        ("en", {"method": "kmeans", "begin": "centres"}, "Fill in “Centres”."),
        ("de", {"method": "kmeans", "begin": "objects", "objects": "A A"}, "„Objekte“ nennt „A“"),
        ("cs", {"metric": "minkowski", "p": "0,05"}, "„Exponent p“ musí být číslo od 0,1 do 100"),
        ("en", {"metric": "jaccard"}, "“Metric: Jaccard distance” needs yes/no data, but “A”"),
    ],
)
def test_fields_and_values_are_named_as_they_are_shown(language, picks, said):
    bench = stepper.Workbench(language=language)
    bench._set(GOOD, picks, {})
    bench._receive(bench._form, {"name": "replay"}, [])
    assert said in bench._form.view["errors"]["method"]["text"]


def test_errors_at_limits_too_costly_to_reach_have_the_facts_that_their_sentences_need():
    texts = (path.read_text("utf-8") for path in Path(stepper.__file__).parent.rglob("*.py"))
    trees = [ast.parse(text) for text in texts if '"error.' in text]
    calls = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)]
    keyed = [call for call in calls if getattr(call.func, "id", "") == "InputError"]
    keyed = [call for call in keyed if call.args[1:] and isinstance(call.args[1], ast.Constant)]
    assert len(keyed) > 60
    for call in keyed:
        given = {keyword.arg for keyword in call.keywords}
        given |= {"label", "column", "value"} if None in given else set()  # `Data.place`
        for language in LANGUAGES:
            parts = Formatter().parse(catalogue(language)[call.args[1].value])
            assert {name for _, name, _, _ in parts if name and "[" not in name} <= given
