"""Any dcli clusterer as a scikit-learn estimator.

labels = Estimator("edesc", n_clusters=8).fit_predict(array)
"""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_array, check_random_state

import dcli
from dcli import defaults, registry
from dcli.clustering import needs
from dcli.options import settings

__all__ = ["Estimator"]

_NESTED = "options__"


class Estimator(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Clusters the rows of an array with the plugin ``algo``; one that reads fields takes a frame instead.

    ``options`` holds the plugin's options, which are also the parameters ``options__<name>`` for searches.
    ``n_clusters`` is estimated if it is None. Fitting sets ``labels_``, ``scores_`` and ``n_clusters_``.
    An outlier is a cluster of its own, never -1.
    """

    def __init__(
        self,
        algo: str = defaults.CLUSTERERS["rows"],
        n_clusters: int | None = None,
        *,
        options: dict[str, Any] | None = None,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
        device: str = "auto",
    ) -> None:
        self.algo, self.n_clusters, self.options = algo, n_clusters, options
        self.random_state, self.n_jobs, self.device = random_state, n_jobs, device

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params: dict[str, Any] = super().get_params(deep)
        if deep and isinstance(self.algo, str) and registry.works("clusterer", self.algo):
            given = self.options if isinstance(self.options, dict) else {}
            declared = settings(registry.find("clusterer", self.algo))
            params |= {_NESTED + one.name: given.get(one.name, one.default) for one in declared}
        return params

    def set_params(self, **params: Any) -> Self:
        nested = {key.removeprefix(_NESTED): params.pop(key) for key in list(params) if key.startswith(_NESTED)}
        super().set_params(**params)
        current = self.get_params()
        if changed := {key: value for key, value in nested.items() if current.get(_NESTED + key, self) is not value}:
            self.options = (self.options or {}) | changed
        return self

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster ``X``. ``y`` is ignored."""
        clusterer = dcli.plugin("clusterer", self.algo, **self.options or {})
        data: Any = dcli.load(X) if "items" in needs(clusterer) else check_array(X, dtype=np.float32)
        seed = self.random_state
        if not isinstance(seed, int):
            seed = int(check_random_state(seed).randint(2**31 - 1))
        jobs = max(self.n_jobs or 0, 0)
        found = dcli.cluster(data, clusterer, k=self.n_clusters, seed=seed, jobs=jobs, device=self.device, quiet=True)
        self.labels_, self.scores_, self.n_clusters_ = found.clusters, found.scores, len(np.unique(found.clusters))
        self.n_features_in_ = len(data.fields) if isinstance(data, dcli.Rows) else data.shape[1]
        return self
