"""Agreement with known classes: Rand's indices, purity, entropy and mutual information."""

from stepper.core.method import Method, Result
from stepper.core.options import FORMS, NOISE, Option

INDICES = ("rand", "adjusted_rand", "purity", "entropy", "nmi")

METHOD = Method(
    "agreement",
    ("data",),
    Result.SCORE,
    options=(
        Option("classes", "python", from_classes=True),
        Option("indices", "labels", f"work out only some of {', '.join(INDICES)}", forms=FORMS),
        NOISE,
    ),
    frames="frames:Matching",
    pseudocode="pseudocode:lines",
    answer="answer:AgreementRubric",
    exercise="exercise:DESIGN",
    trial="trial:TRIAL",
    code="code:AgreementCode",
    reading={"kind": "data"},  # a square cross-table is no matrix of similarities
)
