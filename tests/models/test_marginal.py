"""Marginalised noise."""

from itertools import product

import pytest
import torch

from tests import oracles
from tests.support import started, text_of, whole

P = 0.3


def test_z_is_the_mean_over_all_masks(small):
    templates = [["left"], ["left", "right"]]
    trainer = started(small, variant="marginal", p=P, model={"templates": templates})
    encoder, batch = trainer.model.encoder.table, whole(text_of([2, 3]))
    keys = trainer.model.encoder.features(batch)
    encoder.reserve(keys)
    encoder.weight.data.normal_(generator=torch.Generator().manual_seed(0))
    entries = encoder.weight.detach()[0][encoder.bags(keys, batch.runs[batch.arcs.row])].double()

    mean_z = mean_log_z = mean_scores = 0
    for bits in product([0, 1], repeat=entries.numel()):
        chance = P ** bits.count(0) * (1 - P) ** bits.count(1)
        scores = batch.to_grid((entries * torch.tensor(bits).view_as(entries)).sum(1))
        z = oracles.tree_scores(scores[0], 2).exp().sum()
        mean_z, mean_log_z = mean_z + chance * z, mean_log_z + chance * z.log()
        mean_scores += chance * scores

    with torch.no_grad():
        visit = trainer.visit(batch, trainer.noise.keys([0], 1, 0))
        log_z = float(trainer.model.log_z(batch, visit.phi_in_log_z))
    assert log_z == pytest.approx(float(mean_z.log()), abs=1e-5) and log_z > mean_log_z
    torch.testing.assert_close(visit.phi, mean_scores.float())
