"""The partition under which the data are likeliest, if each cluster is a normal distribution."""

from stepper.core.method import Method, Result
from stepper.core.options import COVARIANCE, PARTITION, SCALING, SEED, K, Option

METHOD = Method(
    "likeliest_partition",
    ("data",),
    Result.PARTITION,
    options=(
        *SCALING,
        COVARIANCE,
        K,
        Option("candidates", "python"),
        PARTITION,
        Option("search", "choice", "for the likeliest partition", choices=("exhaustive", "moves")),
        SEED,
    ),
    frames="frames.lesson:Scoring",
    pseudocode="pseudocode:lines",
    builds_on=("standardise",),
    trial="trial:TRIAL",
    code="code:LikelihoodCode",
)
