import pytest
import torch

import dcrfae
from dcrfae import config
from dcrfae.models.prior import Prior
from dcrfae.tags.text import TagSet
from tests.support import started, whole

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
    bonus = prior(torch.zeros(1, 7, 7), torch.arange(7)[None])[0]
    assert {f"{NAMES[h]}-{NAMES[c]}" for h, c in bonus.nonzero().tolist()} == set(arcs.split())
    assert bonus.sum() == 2 * len(arcs.split())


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
