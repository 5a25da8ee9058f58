"""The class report: what needs a look, and each task's mistakes by frequency."""

from collections import Counter, defaultdict
from statistics import fmean, median
from urllib.parse import quote

from stepper.classroom.assignment import Assignment
from stepper.classroom.folder import FEEDBACK
from stepper.classroom.items import written
from stepper.classroom.marks.results import Problem, StudentMarks, TaskMark, gathered
from stepper.classroom.marks.sitting import MarkChange
from stepper.classroom.markup import page, safe, table_html, tag
from stepper.classroom.students import Student
from stepper.classroom.tasks import Task
from stepper.homework.feedback import Feedback
from stepper.language.words import Words


def report_page(
    plan: Assignment,
    results: list[StudentMarks],
    problems: list[Problem],
    changes: list[MarkChange],
) -> str:
    words = plan.words
    totals = [result.total for result in results if result.total is not None]
    body = [tag("p", counts(plan, results))]
    if totals:
        body.append(tag("p", _spread(totals, plan.points, words)))
    body += [tag("p", sentence) for sentence in in_words(problems, words)]
    if listed := list(gathered(problems)):
        heads = [words(f"classroom.report.{key}") for key in ("student", "task", "problem")]
        rows = [
            [
                _link(p.student, p.student.label) if p.student else "?",
                safe(", ".join(plan.labels[number - 1] for number in tasks)),
                "<br>".join(filter(None, [safe(p.say(words)), tag("small", p.place)])),
            ]
            for p, tasks in listed
        ]
        body += [tag("h2", words("classroom.report.attention")), table_html(heads, rows)]
    if changes:
        heads = [words(f"classroom.report.{key}") for key in ("student", "task", "before", "now")]
        rows = [
            [_link(student, student.label), safe(title), _mark(before, words), _mark(now, words)]
            for student, title, before, now in changes
        ]
        body += [tag("h2", words("classroom.report.changes")), table_html(heads, rows)]
    for at, task in enumerate(plan.tasks):
        body += _task_report(task, [(r.student, r.tasks[at]) for r in results], words)
    return page(
        words("classroom.report.title", title=plan.title), body + _overrides(plan, results), words
    )


def counts(plan: Assignment, results: list[StudentMarks]) -> str:
    done = sum(result.total is not None for result in results)
    return plan.words("classroom.report.totals", count=len(results), done=done)


def in_words(problems: list[Problem], words: Words) -> list[str]:
    count = sum(problem.kind == "words" for problem in problems)
    return [words("classroom.in-words", count=count)] if count else []


def _spread(points: list[float], most: float, words: Words) -> str:
    figures = {"mean": fmean(points), "median": median(points), "most": most}
    return words(
        "classroom.report.spread", **{k: written(round(x, 2), words) for k, x in figures.items()}
    )


def _mark(points: float | None, words: Words) -> str:
    return "–" if points is None else written(points, words)


def _link(student: Student, text: str) -> str:
    return f'<a href="../{FEEDBACK}/{quote(student.stem)}.html">{safe(text)}</a>'


def _finding(feedback: Feedback, words: Words) -> str:
    if feedback.mistake and (note := feedback.marks.causes[0].note):
        return note.say(words)
    return words("classroom.report.several" if feedback.candidates else "classroom.report.slip")


def _task_report(task: Task, answers: list[tuple[Student, TaskMark]], words: Words) -> list[str]:
    judged = [
        (student, m.feedback)
        for student, m in answers
        if m.feedback is not None and m.points is not None
    ]
    wrong = [(student, feedback) for student, feedback in judged if not feedback.correct]
    body = [tag("h2", task.title(words)), tag("p", task.text)]
    right, figures = len(judged) - len(wrong), []
    if judged:
        figures.append(words("classroom.report.wholly-right", count=len(judged), right=right))
    if points := [marked.points for _, marked in answers if marked.points is not None]:
        figures.append(_spread(points, task.points, words))
    body.append(tag("p", " ".join(figures)))
    if not wrong:
        return body
    findings = defaultdict(list)
    for student, feedback in wrong:
        findings[_finding(feedback, words)].append(student)
    rows = [
        [
            f'{len(who)}<span class="bar" style="width:{6 * len(who) / len(wrong):.2f}em"></span>',
            f"{safe(finding)}<br><small>{' '.join(_link(s, s.id) for s in who)}</small>",
        ]
        for finding, who in sorted(findings.items(), key=lambda item: (-len(item[1]), item[0]))
    ]
    heads = [words("classroom.report.students"), words("classroom.report.mistake")]
    steps = sorted(Counter(feedback.first_error or 0 for _, feedback in wrong).items())
    first = words.listed(words("classroom.report.step", step=step, count=n) for step, n in steps)
    return [
        *body,
        table_html(heads, rows),
        tag("p", words("classroom.report.first", steps=first)),
    ]


def _overrides(plan: Assignment, results: list[StudentMarks]) -> list[str]:
    words, rows = plan.words, []
    for result in results:
        marks = [(t.task.title(words), t.automatic, t.override) for t in result.tasks]
        marks.append((words("classroom.total"), result.sum, result.typed))
        name = _link(result.student, result.student.label)
        rows += [
            [name, safe(title), _mark(automatic, words), _mark(own, words)]
            for title, automatic, own in marks
            if own is not None
        ]
    heads = [words(f"classroom.report.{key}") for key in ("student", "task", "automatic", "yours")]
    return [tag("h2", words("classroom.report.overrides")), table_html(heads, rows)] if rows else []
