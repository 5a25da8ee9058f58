"""Advice is tried before it is given: a choice is offered only if it leads to a whole table."""

from collections.abc import Callable
from itertools import chain

from stepper.core.errors import InputError
from stepper.tables.grid import Choice, Unsettled

MOST_QUESTIONS, MOST_TRIALS = 5, 80  # in a row, and in all


def tried(question: Unsettled, read: Callable[[Choice], object]) -> InputError:
    """One error that has this question, those that follow it, and the answers that work.

    If none works, it is no question, and goes on to the fault that the first answer ran into.
    """
    doubts, answers, dead_ends, trials = [question.doubt], [], [], 0
    waiting: list[tuple[Choice, list[InputError]]] = [(way, []) for way in question.choices]
    while waiting and (trials := trials + 1) <= MOST_TRIALS:
        answer, asked = waiting.pop(0)
        try:
            read(answer)
        except Unsettled as following:
            further = [answer | way for way in following.choices if answer | way != answer]
            if len(asked) < MOST_QUESTIONS:
                waiting[:0] = [(way, [*asked, following.doubt]) for way in further]
        except InputError as error:
            dead_ends.append(error)
        else:
            known = {key for doubt in doubts[1:] for key, _ in doubt.sentences}
            doubts += [doubt for doubt in asked if doubt.sentences[0][0] not in known]
            if answer not in answers:
                answers.append(answer)
    said = {str(error): error.sentences for error in doubts + ([] if answers else dead_ends[:1])}
    doubt = InputError(" ".join(said))
    doubt.sentences = list(chain(*said.values()))
    return Unsettled(doubt, *answers) if answers else doubt
