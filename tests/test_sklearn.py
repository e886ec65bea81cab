"""The scikit-learn adapter."""

import numpy as np
import pandas as pd
import pytest
from helpers import EXAMPLES
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator

import dcli
from dcli_dedupe import dedupe
from dcli_sklearn import Estimator

TRUTH = np.repeat(range(4), 10)
ARRAY = np.eye(8)[TRUTH] + np.random.default_rng(0).normal(0, 0.02, (40, 8))


@pytest.mark.filterwarnings("ignore")
def test_it_passes_scikit_learns_own_checks():
    check_estimator(Estimator("kmeans", 2))


@pytest.mark.parametrize("algo", ["linkage", "kmeans", "birch"])
def test_it_gives_what_the_step_gives(algo):
    fitted = clone(Estimator(algo, 4, random_state=3)).fit(ARRAY)
    assert fitted.labels_.tolist() == dcli.cluster(ARRAY, algo, k=4, seed=3).clusters.tolist() == TRUTH.tolist()
    assert fitted.n_clusters_ == 4


def test_options_can_be_searched():
    everything = np.arange(len(TRUTH))
    search = GridSearchCV(
        Estimator(),
        {"options__threshold": [0.99999, 0.5]},
        scoring=lambda fitted, _, truth: adjusted_rand_score(truth, fitted.labels_),
        cv=[(everything, everything)],
    ).fit(ARRAY, TRUTH)
    assert (search.best_params_, search.best_score_) == ({"options__threshold": 0.5}, 1)
    with pytest.raises(dcli.UsageError, match="no option 'treshold'"):
        Estimator().set_params(options__treshold=0.5).fit(ARRAY)


def test_a_clusterer_that_reads_fields_takes_a_frame():
    frame = pd.read_csv(EXAMPLES / "customers.csv", dtype=str)
    assert Estimator("resolve").fit_predict(frame).tolist() == dedupe(frame)["cluster"].tolist()
