import numpy as np

import dcli
from dcli.testing import check


def test_conforms():
    check("clusterer", "leader")


def test_the_similarity_decides_who_follows():
    vectors = np.array([[1, 0], [1, 0.3], [0, 1]])
    for similarity, clusters in ((0.9, [0, 0, 1]), (0.99, [0, 1, 2])):
        leader = dcli.plugin("clusterer", "leader", similarity=similarity)
        assert dcli.cluster(vectors, leader).clusters.tolist() == clusters
