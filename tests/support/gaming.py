"""Every kind of task, and what a careless or a sly student does to its form.

All of it is read from the methods' records and forms, so a new method needs no code here.
"""

import copy
from functools import cache

import stepper
from stepper.homework.check import Checker
from stepper.registry import METHODS

# Settings that are typed, or that only Python and assignment files give.
TYPED = {
    "agglomerate": [{"linkage": "ward", "ward_height": "total"}, {"objects": 5}],
    "kmeans": [{"k": 3}, {"max_iter": 1}, {"variables": 1}, {"partition": [1, 2] * 3}],
    "kmedoids": [{"k": 3, "objects": 7}, {"max_iter": 1}],
    "optimal_split": [{"k": 2}, {"k": 4}, {"min_size": 2, "objects": 8}, {"variables": 2}],
    "dbscan": [{"objects": 9}],
    "mixture": [{"k": 3}, {"max_iter": 0}, {"variables": 2}],
    "tree_condition": [{"objects": 4}, {"objects": 5}],
    "agreement": [{"indices": [name]} for name in ("adjusted_rand", "purity", "entropy", "nmi")],
    "silhouette": [{"only": ["A"]}, {"cluster": 1}],
}


def kinds_of(method):
    """The usual task, then one for each kind of table and each choice that the desk offers."""
    record = METHODS[method]
    kinds = [{}, *TYPED.get(method, []), {"ties": True}]
    kinds += [{"given": kind} for kind in record.inputs if kind != "correlations"]
    for option in record.options_for().values():
        needs = dict([option.shown_with[:2]]) if option.shown_with else {}
        values = [not option.default] if option.type == "switch" else option.choices
        if "desk" in option.forms:
            kinds += [needs | {option.name: x} for x in values if x not in (None, option.default)]
    return kinds


@cache
def tasks(method, kind, seed):
    """With no working, with the usual, with each part alone, and with all."""
    try:
        trace = stepper.exercise(method, seed=seed, **kinds_of(method)[kind])
    except stepper.InputError:  # these settings do not go together
        return []
    usual = Checker(trace)
    workings = [usual.working, (), *((part,) for part in usual.parts), tuple(usual.parts)]
    return [Checker(trace, working=working) for working in dict.fromkeys(workings)]


@cache
def fields_of(task):
    return {(s["name"], f["name"]): f for s in task.form()["sections"] for f in s["fields"]}


def places_in(task, answer):
    """The keys that lead to each filled field or cell, with the field."""
    fields = fields_of(task)
    for section, rows in answer.items():
        for at, row in enumerate(rows):
            for name, value in row.items():
                cells = [(cell,) for cell in value] if isinstance(value, dict) else [()]
                yield from (((section, at, name, *cell), fields[section, name]) for cell in cells)


def value_at(answer, place):
    return value_at(answer[place[0]], place[1:]) if place else answer


def changed(answer, place, value):
    answer = copy.deepcopy(answer)
    value_at(answer, place[:-1])[place[-1]] = value
    return answer


def slips(task, answer, place, field, dice):
    """Wrong values for one place: near, far, and copied from elsewhere on the sheet."""
    value, n = value_at(answer, place), len(task.form()["objects"])
    copied = [value_at(answer, own) for own, other in places_in(task, answer) if other == field]
    found = [dice.choice(copied)]
    if field["kind"] in ("number", "table"):
        x = float(value)
        found += [f"{y:.2f}" for y in (x + 0.3, x - 0.7, x + 9, -x, x * x, x / 2, 0)]
    elif field["kind"] == "choice":
        found += [option for option, _ in field["options"]]
    elif field["kind"] == "objects" and field["count"] is None:
        found += [sorted([i] for i in {i for (i,) in value} ^ {dice.randrange(n)}) for _ in "12"]
    elif field["kind"] == "objects":
        groups = [[i] for i in range(n)]
        for row in answer[place[0]][: place[1]] if field["effect"] else ():
            joined = sorted(i for group in row[place[2]] for i in group)
            groups = [group for group in groups if not {*group} & {*joined}] + [joined]
        found += [dice.sample(groups, len(value)) for _ in "123" if len(groups) >= len(value)]
        found.append([*value[1:], [dice.randrange(n)]])
    elif field["kind"] == "partition":
        for _ in "123":
            moved = dice.choice([i for group in value for i in group])
            groups = [[i for i in group if i != moved] for group in value]
            found.append(copy.deepcopy(groups))  # the object is forgotten
            dice.choice(groups).append(moved)
            found.append([sorted(group) for group in groups])
    return [own for at, own in enumerate(found) if own and own != value and own not in found[:at]]


def omissions(answer, place, field):
    """With that place left blank; and with its row left out, where the rest hangs on it."""
    yield changed(answer, place, None)
    if field["kind"] in ("objects", "partition"):
        yield changed(answer, place[:2], {})


def blind(task, constant, order):
    """The solution's shape, with one number everywhere and the objects taken in this order."""
    answer, n = task.solution(), len(order)
    for place, field in list(places_in(task, answer)):
        at, count = place[1], len(value_at(answer, place))
        if field["kind"] in ("number", "table"):
            value = constant
        elif field["kind"] == "choice":
            value = field["options"][order[0] % len(field["options"])][0]
        elif field["effect"] == "join":
            value = [order[: at + 1], [order[at + 1]]]
        elif field["effect"] == "split":
            value = [[order[at]], order[at + 1 :]]
        elif field["kind"] == "objects":
            value = [[i] for i in order[:count]]
        else:
            value = [order[c * n // count : (c + 1) * n // count] for c in range(count)]
        value_at(answer, place[:-1])[place[-1]] = value
    return answer


def is_other_tie(task, answer, place):
    """Whether a choice is right after all, on a sheet that ends with it."""
    section, at, name, *_ = place
    if not isinstance(value_at(answer, place), list):
        return False
    row = answer[section][at]
    kept = {own: row[own] for own in list(row)[: list(row).index(name) + 1]}
    steps = task.mark(answer | {section: [*answer[section][:at], kept]}).steps
    return not any(step.status == "wrong" for step in steps if step.place == (section, at))
