"""A lesson's exercise."""

from collections.abc import Sequence
from html import escape
from typing import Any

from stepper.core.errors import InputError
from stepper.core.trace import Trace
from stepper.homework.check import Checker, given_table, model_answer
from stepper.homework.feedback import Feedback, fold
from stepper.homework.notes import localised
from stepper.homework.predictions import choice_form
from stepper.language.words import Words, words_for
from stepper.widgets.answer_box import (
    AnswerBox,
    Json,
    buttons,
    heading,
    paragraph,
    quiet,
    task_and_notation,
    typed,
)
from stepper.widgets.fresh import can_vary, new_seed, task_like
from stepper.widgets.saved import SavedWork, fingerprint

MOST_SHOWN_CELLS = 200  # a larger table is the lesson's own, and the prompt refers to it


class Exercise(AnswerBox):
    """A question with a form to answer it in, and with a hint and a solution folded away.

    In a notebook the answer and its tick are kept, and come back when the cell is run again.

    Parameters
    ----------
    prompt : str
        The question.
    right : trace, number, table, partition or word
        The right answer. A trace asks for the whole run, and its table and conventions are shown.
    hint, solution : str, optional
        A nudge, and an explanation to go with the model answer.
    k, height : optional
        Ask for the clusters from cutting the tree `right` there.
    choices : list of str, optional
        Words to choose from, among which is `right`.
    working : list of str, optional
        The working to ask for, as in `check`. By default it is the method's usual working.
    language : {"en", "cs", "de", "pl", "zh"}, optional
        By default, the one given to `set_language`.

    Attributes
    ----------
    feedback : Feedback or None
        The marking of the last answer.

    Examples
    --------
    >>> exercise = stepper.Exercise("How far is (0, 0) from (2, 5)?", 29**0.5)
    >>> exercise.check("5.39").correct
    True
    """

    def __init__(
        self,
        prompt: str,
        right: Any,
        hint: str = "",
        solution: str = "",
        *,
        k: int | None = None,
        height: float | None = None,
        choices: Sequence[str] = (),
        working: Sequence[str] | None = None,
        language: str | None = None,
    ) -> None:
        for name, text in [("prompt", prompt), ("hint", hint), ("solution", solution)]:
            if not isinstance(text, str):
                raise InputError(f"{name} must be text, not {type(text).__name__}.")
        is_offered = isinstance(right, str) and right in choices
        if isinstance(choices, str) or (choices and not is_offered):
            raise InputError("choices must be a list of words that includes the right answer.")
        self.prompt, self._hint, self._solution = prompt, hint, solution
        self._right, self._choices, self._words = right, list(choices), words_for(language)
        self._options: Json = {"k": k, "height": height, "working": working}
        self._is_run = isinstance(right, Trace) and k is None and height is None
        self.feedback: Feedback | None = None
        super().__init__(
            self._words,
            {
                "edit": self._edited,
                "check": self._check_form,
                "fresh": lambda: self._vary(new_seed()),
                "back": lambda: self._vary(None),
            },
        )
        self._tries: Json = {"own": {}}  # the answer to the lesson's task, and to a "fresh" one
        self._ask()
        self._still = self.view["question"] + paragraph(" / ".join(choices)) + self.view["extras"]
        task = fingerprint(right) if isinstance(right, Trace) else model_answer(right)
        self._work = SavedWork("exercise", prompt, task, k, height)
        if tries := self._work.load():
            self._tries = tries
            self._ask()
        self.report(self._work, self._words)

    @property
    def _try(self) -> Json:
        """The `answer` to the task in sight, whether it was `checked`, and a fresh one's `seed`."""
        return self._tries["fresh" if "fresh" in self._tries else "own"]

    def _ask(self) -> None:
        words, is_fresh = self._words, "fresh" in self._tries
        right = task_like(self._right, self._try.get("seed"))
        self._checker = checker = Checker(right, language=words.language, **self._options)
        question = heading(words("answer-box.fresh-task") if is_fresh else self.prompt)
        task, _ = task_and_notation(checker)
        # For a cut the prompt names the tree, so where to cut it is enough.
        question += _table(right, words) + quiet(*task) if self._is_run else quiet(*task[-1:])
        # The lesson's hint and explanation are about the lesson's numbers.
        hint, explanation = ("", "") if is_fresh else (self._hint, self._solution)
        folds = {"hint": paragraph(hint)}
        folds["solution"] = typed(checker.model_answer()) + paragraph(explanation)
        actions = ["check"]
        if self._is_run and can_vary(right):
            actions += ["fresh", "back"] if is_fresh else ["fresh"]
        self.ask(
            words,
            self._try.get("answer"),
            question=question,
            form=choice_form(self._choices, words) if self._choices else checker.form(),
            buttons=buttons(words, *actions),
            clears=True,
            extras="".join(fold(words(f"homework.level.{n}"), x) for n, x in folds.items() if x),
        )
        self.feedback = None
        if self._try.get("checked"):
            self._reply(self._marked())

    def _vary(self, seed: int | None) -> None:
        try:
            task_like(self._right, seed)
        except InputError:
            return self.show(reply=paragraph(self._words("answer-box.no-fresh-task")))
        self._tries = {"own": self._tries["own"]}
        if seed is not None:
            self._tries["fresh"] = {"seed": seed}
        self._ask()
        self._save()

    def _marked(self) -> Feedback:
        if self._choices:
            return self._checker.check(self.answer.get("answer", [{}])[0].get("answer", ""))
        return self._checker.mark(self.answer)

    def _edited(self) -> None:
        self._try.update(answer=self.answer, checked=False)
        if not self.answer:
            self._try.pop("solved", None)
            self.show(reply="", marks={})
        self._save()

    def _check_form(self) -> None:
        self._reply(feedback := self._marked())
        self._try.update(answer=self.answer, checked=True)
        if feedback.correct:
            self._try["solved"] = True
        self._save()

    def _save(self) -> None:
        self._work.save(self._tries, solved=self._tries["own"].get("solved", False))
        self.report(self._work, self._words)

    def _reply(self, feedback: Feedback) -> None:
        self.feedback, reply = feedback, feedback.html("hint")
        if len(feedback.steps) > 1 and feedback.worked:  # a lone step is the solution
            reply += fold(self._words("homework.level.worked"), typed(feedback.worked))
        self.show(reply=reply, marks=feedback.rows)

    def check(self, answer: Any) -> Feedback:
        """Mark an answer given in Python, and show the reply. The form is left as it is.

        Parameters
        ----------
        answer : str or Python values
            Anything that `stepper.check` takes.

        Examples
        --------
        >>> stepper.Exercise("Which linkage chains?", "single").check("ward").correct
        False
        """
        self._reply(feedback := self._checker.check(answer))
        self.show(marks={})
        return feedback

    def __repr__(self) -> str:
        return self.prompt

    def _repr_mimebundle_(self, **_: Any) -> Any:
        """The widget, and for a reader with no kernel the question with its folds."""
        data, metadata = super()._repr_mimebundle_() or ({}, {})
        still = f'<div class="stepper-still mathjax_ignore">{self._still}</div>'
        return {**data, "text/plain": repr(self), "text/html": still}, metadata


def _table(trace: Trace[Any], words: Words) -> str:
    """The given table as HTML; a short single variable lies on its side."""
    table = given_table(trace)
    if table.size > MOST_SHOWN_CELLS:
        return ""
    table = table.T if len(table.columns) == 1 and len(table) <= 15 else table
    cell = '<{0} style="text-align:right;padding:.1em .8em">{1}</{0}>'.format
    rows = [[cell("th", escape(name)) for name in ["", *table.columns]]]
    rows += [
        [cell("th", escape(name)), *(cell("td", localised(f"{x:.12g}", words)) for x in values)]
        for name, *values in table.itertuples(name=None)
    ]
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in rows)
    return f'<table style="margin:.4em 0;font-size:inherit;table-layout:auto">{body}</table>'
