"""The mean of a run's parameters over its last epochs."""

import torch

from dcrfae.core.tensors import Tensors

_SPARSE = {"feature_keys": "feature_weights", "pairs": "pair_counts"}


def accumulate(total: Tensors, state: Tensors, share: float) -> Tensors:
    """Return `total + share · state`. Both are as a model's `state`, and `total` may be empty."""
    result = {name: share * t if t.is_floating_point() else t for name, t in state.items()}
    if not total:
        return result
    for name in state.keys() - _SPARSE.keys() - set(_SPARSE.values()):
        if state[name].is_floating_point():
            result[name] += total[name]
    for keys in _SPARSE.keys() & state.keys():
        values = _SPARSE[keys]
        both = torch.cat([total[values], result[values]])
        result[keys], places = torch.cat([total[keys], state[keys]]).unique(return_inverse=True)
        result[values] = both.new_zeros(len(result[keys])).index_add_(0, places, both)
    return result
