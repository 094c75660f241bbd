import math

import pytest
import torch

import dcrfae
from dcrfae import config
from dcrfae.parts.priors.prior import Prior
from dcrfae.word_classes.text import Inventory
from tests.support import started, text_of, whole

NAMES = ["<root>", "<unknown>", "VBD", "NNS", "IN", "PRP$", "MD"]
INVENTORY = Inventory(NAMES, ["ROOT", "_", "VERB", "NOUN", "ADP", "DET", "AUX"], [None] * 7)


@pytest.mark.parametrize(
    ("name", "arcs"),
    [
        ("none", ""),
        ("ud", "<root>-VBD <root>-NNS VBD-VBD VBD-NNS VBD-MD NNS-NNS NNS-IN NNS-PRP$"),
        (
            "function_head",
            "VBD-VBD VBD-MD VBD-NNS VBD-IN MD-VBD MD-MD MD-NNS MD-IN NNS-NNS NNS-PRP$ IN-NNS",
        ),
        ("penn", "<root>-VBD <root>-MD MD-VBD VBD-VBD VBD-NNS VBD-PRP$ NNS-NNS IN-NNS"),
    ],
)
def test_rules(name, arcs):
    prior = Prior(config.compose(prior={"name": name, "weight": 2}).prior, INVENTORY)
    batch = whole(text_of([*range(1, 7)] * 2))
    bonus, names = prior(torch.zeros(batch.grid), batch)[0], [NAMES[t] for t in batch.classes[0]]
    assert {f"{names[h]}-{names[c]}" for h, c in bonus.nonzero().tolist()} == set(arcs.split())
    assert set(bonus.unique().tolist()) <= {0, 2}


def bonus_of(tags, punctuation_before=(), verb_last=0, **keys):
    """Under `prior=none` with these keys, for a sentence of universal tags."""
    names = ["ROOT", "_", *dict.fromkeys(tags)]
    inventory = Inventory(names, names, [None] * len(names), orders={"verb_last": verb_last})
    text = text_of([names.index(tag) for tag in tags])
    for word in punctuation_before:
        text.marks_before[word - 1 :] += 1
    batch = whole(text)
    return Prior(config.compose(prior=keys).prior, inventory)(torch.zeros(batch.grid), batch)[0]


def test_leaves_pay_to_head_and_function_words_also_to_be_the_root():
    bonus = bonus_of(["DET", "ADJ", "NOUN"], leaves={"DET": 10, "ADJ": 1})
    assert bonus[:, 1:].tolist() == [[-10, 0, 0], [0, -10, -10], [-1, 0, -1], [0, 0, 0]]


def test_length_spares_the_root():
    bonus = bonus_of(["NOUN"] * 4, length=0.5, log_length=2)
    assert bonus[4, 1] == bonus[1, 4] == pytest.approx(-1.5 - 2 * math.log(3))
    assert not bonus[0].any()


def test_preferences_know_the_side_and_the_word_order():
    liked = {"heads": ["NOUN"], "children": ["NUM"], "left": 2, "right": -4}
    tags = ["NUM", "NOUN", "NUM"]
    assert bonus_of(tags, preferences=[liked])[2].tolist() == [0, 2, 0, -4]
    bonus = bonus_of(tags, verb_last=0.25, preferences=[liked | {"order": "verb_last"}])
    assert bonus[2].tolist() == [0, 0.5, 0, -1] and bonus.count_nonzero() == 2


def test_crossing_punctuation_costs_all_but_a_verb():
    bonus = bonus_of(["NOUN", "ADJ", "VERB", "NOUN"], punctuation_before=[3], punctuation=2)
    assert bonus[1].tolist() == [0, 0, 0, 0, -2] and bonus[3].tolist() == [0, -2, -2, 0, 0]


def test_the_first_of_two_like_conjuncts_is_the_head():
    bonus = bonus_of(["NOUN", "CCONJ", "NOUN", "VERB"], coordination=2)
    assert (bonus[1, 3], bonus[3, 1], bonus[1, 4], bonus[3, 2]) == (2, 0, -1, 0)


def test_a_function_word_keeps_to_its_side():
    names = ["ROOT", "_", "NOUN", "ADP"]
    inventory = Inventory(names, names, [None] * 4, sides=[0, 0, 1, 0.5])
    prior = Prior(config.compose(prior={"sides": 2, "leaves": {"ADP": 10}}).prior, inventory)
    batch = whole(text_of([2, 3, 2]))
    bonus = prior(torch.zeros(batch.grid), batch)[0]
    assert (bonus[3, 2], bonus[1, 2], bonus[1, 3], bonus[3, 1]) == (1, -1, 0, 0)


def test_penn_rules_need_penn_tags(small):
    with pytest.raises(dcrfae.InputError, match="needs tags=xpos"):
        dcrfae.fit(small, prior="penn")


def test_parsing_uses_the_prior_only_when_told(small):
    plain, off, on = (
        started(small, prior=prior) for prior in ("none", "ud", {"name": "ud", "at_parse": True})
    )
    batch = whole(plain.text)
    assert torch.equal(off.model.distribution(batch).scores, plain.model.distribution(batch).scores)
    assert (
        on.model.distribution(batch).scores - plain.model.distribution(batch).scores
    ).max().item() == pytest.approx(1, 1e-4)


def test_a_negative_cost_is_a_bonus_for_heading():
    assert bonus_of(["VERB", "NOUN"], leaves={"VERB": -2})[1].tolist() == [0, 0, 2]
