"""DBSCAN in other programs."""

from collections.abc import Iterator

import numpy as np

from stepper.dialects.matlab import Matlab
from stepper.dialects.python import Python
from stepper.dialects.r import R
from stepper.dialects.script import numeral
from stepper.dialects.translation import Fork, Translation
from stepper.methods.dbscan.trace import DensityClusters


class DensityCode(Translation[DensityClusters]):
    def python(self, script: Python) -> None:
        script.measure()
        script.head.append("from sklearn.cluster import DBSCAN")
        script.note("noise")
        script.add(
            f'fit = DBSCAN({self._eps}, min_samples={self.trace.enough}, metric="precomputed")',
            "clusters = fit.fit_predict(squareform(D)) + 1",
            script.SHOW_CLUSTERS,
        )

    def r(self, script: R) -> None:
        script.measure()
        script.note("noise")
        script.add(
            f"fit <- dbscan::dbscan(d, eps = {self._eps}, minPts = {self.trace.enough})",
            "clusters <- setNames(fit$cluster, labels)",
            "print(clusters)",
        )

    def matlab(self, script: Matlab) -> None:
        script.measure()
        script.note("noise")
        call = f"dbscan(squareform(D), {self._eps}, {self.trace.enough}, 'Distance', 'precomputed')"
        script.add(f"clusters = max({call}, 0);", script.SHOW_CLUSTERS)

    @property
    def _eps(self) -> str:
        """A little wider where a distance equals ε, which rounding could push beyond it."""
        eps = self.trace.eps
        is_met = np.isclose(self.trace.source.condensed(), eps, 1e-9, 0).any()
        return f"{numeral(eps)} + {eps * 1e-9 or 1e-12:.0e}" if is_met or not eps else numeral(eps)

    def forks(self) -> Iterator[Fork]:
        if self.trace.has_shared_border:
            yield "shared-border", {}
