import pytest
import torch

import dcrfae
from dcrfae import config
from dcrfae.models.prior import Prior
from dcrfae.tags.text import TagSet
from tests.support import started, text_of, whole

NAMES = ["<root>", "<unknown>", "VBD", "NNS", "IN", "PRP$", "MD"]
TAGSET = TagSet(NAMES, ["ROOT", "_", "VERB", "NOUN", "ADP", "DET", "AUX"], [None] * 7)


@pytest.mark.parametrize(
    ("name", "arcs"),
    [
        ("none", ""),
        ("ud", "<root>-VBD <root>-NNS VBD-VBD VBD-NNS VBD-MD NNS-NNS NNS-IN NNS-PRP$"),
        ("function_head", "VBD-VBD VBD-NNS VBD-IN NNS-NNS NNS-PRP$ IN-NNS"),
        ("penn", "<root>-VBD <root>-MD MD-VBD VBD-VBD VBD-NNS VBD-PRP$ NNS-NNS IN-NNS"),
    ],
)
def test_rules(name, arcs):
    prior = Prior(config.compose(prior={"name": name, "weight": 2}).prior, TAGSET)
    batch = whole(text_of([*range(1, 7)] * 2))
    bonus, names = prior(torch.zeros(batch.grid), batch)[0], [NAMES[t] for t in batch.tags[0]]
    assert {f"{names[h]}-{names[c]}" for h, c in bonus.nonzero().tolist()} == set(arcs.split())
    assert set(bonus.unique().tolist()) <= {0, 2}


def test_penn_rules_need_penn_tags(small):
    with pytest.raises(dcrfae.InputError, match="needs tags=xpos"):
        dcrfae.fit(small, prior="penn")


def test_parsing_uses_the_prior_only_when_told(small):
    plain, off, on = (
        started(small, prior=prior) for prior in ("none", "ud", {"name": "ud", "at_parse": True})
    )
    batch = whole(plain.text)
    assert torch.equal(off.model.scores(batch), plain.model.scores(batch))
    assert (on.model.scores(batch) - plain.model.scores(batch)).max().item() == pytest.approx(
        1, 1e-4
    )
