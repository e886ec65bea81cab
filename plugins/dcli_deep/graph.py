"""Message passing for the graph networks, on torch-geometric."""

from __future__ import annotations

import warnings

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

with warnings.catch_warnings(action="ignore"):  # It uses parts of torch that are deprecated.
    from torch_geometric.utils import scatter, spmm, to_torch_csr_tensor


class Relation:
    """Edges of one kind. Calling it gives each row's node the mean of its neighbours' features."""

    def __init__(self, edges: csr_array, device: torch.device) -> None:
        edges = edges.astype(bool).sorted_indices()
        degrees = np.diff(edges.indptr)
        shares = (1 / np.repeat(degrees, degrees)).astype(np.float32)
        self.matrix = csr_array((shares, edges.indices, edges.indptr), shape=edges.shape)
        self._index = torch.as_tensor(np.array(self.matrix.nonzero(), np.int64), device=device)
        self._sparse = None
        if device.type != "mps":  # Which has no compressed sparse tensors.
            with warnings.catch_warnings(action="ignore", category=UserWarning):  # They are "in beta".
                values = torch.as_tensor(shares, device=device)
                self._sparse = to_torch_csr_tensor(self._index, values, edges.shape, is_coalesced=True)

    def __call__(self, features: Tensor) -> Tensor:
        mean: Tensor
        with torch.autocast("cpu", enabled=False):
            if self._sparse is None:
                mean = scatter(features.float()[self._index[1]], self._index[0], 0, self.matrix.shape[0], "mean")
            else:
                mean = spmm(self._sparse, features.float())
        return mean
