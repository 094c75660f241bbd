"""A dev set from the end of the training file."""

from dataclasses import replace

import pytest

import dcrfae
from dcrfae import InputError, config
from dcrfae.runs import splits


def loaded(**keys):
    settings = config.compose()
    return splits.load(replace(settings, data=replace(settings.data, **keys)))


def test_the_last_sentences_become_dev(data):
    path = str(data / "toy/train.conllu")
    corpora, whole = loaded(train=path, hold_out=40), dcrfae.read(path)
    assert [len(corpora[split]) for split in ("train", "dev")] == [260, 40]
    assert corpora["train"].forms + corpora["dev"].forms == whole.forms
    assert corpora["dev"].heads == whole[260:].heads


def test_it_needs_sentences_to_spare_and_no_other_dev_set(data):
    path = str(data / "toy/train.conllu")
    with pytest.raises(InputError, match="under 300"):
        loaded(train=path, hold_out=300)
    with pytest.raises(InputError, match="there is one already"):
        loaded(train=path, dev=path, hold_out=1)
