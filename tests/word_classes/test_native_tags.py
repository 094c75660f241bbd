"""A treebank's own tags, and the maps that give them universal ones."""

import pytest

import dcrfae
from dcrfae import InputError
from dcrfae.corpus.universal_tags import UniversalMap
from tests.support import tag_names

TAGS = [("NC", "NNIS1"), ("VA", "VB-S-"), ("SP", "RR--6"), ("XP", "Z:---")]


@pytest.fixture
def corpus(tmp_path):
    rows = (f"{i}\tw\t_\t{a}\t{b}\t_\t{i - 1}\t_\t_\t_\n" for i, (a, b) in enumerate(TAGS, 1))
    (tmp_path / "own.conll").write_text("".join(rows))
    return dcrfae.read(tmp_path / "own.conll")


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"map": "prague"}, "NNIS1 VB-S- RR--6"),
        ({"map": "prague", "letters": 2}, "NN VB RR"),
        ({"map": "parole", "gold": "upos"}, "NC VA SP"),
    ],
    ids=str,
)
def test_a_class_is_a_column_or_its_start(corpus, keys, expected):
    assert tag_names(corpus, name="native", **keys) == expected.split()
    assert UniversalMap.load(keys["map"]).tags(corpus) == ["NOUN", "VERB", "ADP", "PUNCT"]


def test_a_whole_tag_beats_a_prefix_and_a_long_prefix_a_short_one(corpus, tmp_path):
    text = "NOUN: [N...]\nPROPN: [NN...]\nVERB: [V...]\nAUX: [VB-S-]\n"
    (tmp_path / "map.yaml").write_text(text)
    assert UniversalMap.load(str(tmp_path / "map.yaml")).tags(corpus)[:2] == ["PROPN", "AUX"]


def test_a_parser_keeps_its_letters_and_map(corpus, tmp_path):
    tags = {"name": "native", "letters": 2, "map": "prague"}
    dcrfae.fit(corpus, tags=tags, epochs=1).save(tmp_path / "model")
    parse = dcrfae.load(tmp_path / "model").annotate(["a", "b", "c"], ["NNFP4", "VB-P-", "Z:"])
    assert sorted(parse.relations) == ["dep", "punct", "root"]


def test_an_empty_column_is_refused():
    corpus = dcrfae.Corpus.from_lists([["a"]])
    with pytest.raises(InputError, match=r"no .*tags"):
        dcrfae.fit(corpus, tags="native")
