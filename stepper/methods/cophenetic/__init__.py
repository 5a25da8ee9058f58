"""The cophenetic correlation: how faithfully does a tree keep the distances?"""

from stepper.core.method import Method, Result
from stepper.core.options import ANY_TABLE, MEASURING
from stepper.methods.agglomerate import METHOD as MERGING

METHOD = Method(
    "cophenetic",
    ANY_TABLE,
    Result.SCORE,
    options=(*MEASURING, *(o for o in MERGING.options if o.name in ("linkage", "beta"))),
    frames="frames:Correlating",
    pseudocode="pseudocode:lines",
    builds_on=("standardise", "distances"),
    answer="answer:CopheneticRubric",
    exercise="exercise:DESIGN",
    trial="trial:TRIAL",
    code="code:CopheneticCode",
)
