"""The three-point and four-point conditions: can a tree have exactly these distances?"""

from stepper.core.method import Method, Result
from stepper.core.options import ANY_TABLE, FORMS, MEASURING, Option

METHOD = Method(
    "tree_condition",
    ANY_TABLE,
    Result.TABLE,
    options=(
        *MEASURING,
        Option(
            "condition",
            "choice",
            "to test: additive, or ultrametric",
            default="four-point",
            choices=("four-point", "three-point"),
            forms=FORMS,
        ),
    ),
    frames="frames:Testing",
    pseudocode="pseudocode:lines",
    builds_on=("standardise", "distances"),
    answer="answer:ConditionRubric",
    exercise="exercise:DESIGN",
    trial="trial:TRIAL",
)
