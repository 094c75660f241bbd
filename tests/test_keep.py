"""`dcrfae parse keep=true`."""

import random

import pytest
import torch

import dcrfae
from dcrfae import Corpus, InputError
from tests import oracles
from tests.support import conllu, parse


def random_partial_trees(tags, count):
    draw, all_tags, heads = random.Random(1), [], []
    for _ in range(count):
        n = draw.randint(1, 5)
        tree = draw.choice(oracles.all_trees(n, projective=False).tolist())
        heads.append([head if draw.random() < 0.6 else None for head in tree])
        all_tags.append(draw.choices(tags, k=n))
    words = [["," if tag == "PUNCT" else "w" for tag in own] for own in all_tags]
    return Corpus.from_lists(words, all_tags, heads=heads)


def test_it_gives_the_best_tree_with_the_given_arcs_crossing_only_if_it_must(model_file):
    parser, corpus = dcrfae.load(model_file), random_partial_trees(["NOUN", "VERB", "DET"], 150)
    crossing = 0
    for sentence, found in zip(corpus, parser.annotate_corpus(corpus, keep=True), strict=True):
        n, given = len(found.heads), torch.tensor([-1 if h is None else h for h in sentence.heads])
        for trees in (oracles.all_trees(n), oracles.all_trees(n, projective=False)):
            if len(trees := trees[((trees == given) | (given < 0)).all(1)]):
                break
        scores = parser.distribution(sentence.words, sentence.tags).scores[0]
        totals = oracles.tree_scores(scores, n, trees)
        own = totals[(trees == torch.tensor(found.heads)).all(1)]
        assert float(own) == pytest.approx(float(totals.max()), abs=1e-4)
        crossing += not oracles.is_projective(found.heads)
    assert crossing > 10


@pytest.mark.parametrize("model", ["model_file", "universal_file"])
def test_arcs_to_and_from_punctuation_are_kept(model, request):
    parser = dcrfae.load(request.getfixturevalue(model))
    corpus = random_partial_trees(["NOUN", "VERB", "PUNCT", "PUNCT"], 400)
    for sentence, found in zip(corpus, parser.annotate_corpus(corpus, keep=True), strict=True):
        assert oracles.is_tree(found.heads)
        assert all(
            given in (None, head) for given, head in zip(sentence.heads, found.heads, strict=True)
        )
        assert [r == "root" for r in found.relations] == [head == 0 for head in found.heads]


def test_with_nothing_given_it_changes_nothing(universal_file, small):
    parser, blank = (
        dcrfae.load(universal_file),
        Corpus.from_lists(*zip(*((s.words, s.tags) for s in small[:30]), strict=True)),
    )
    assert parser.annotate_corpus(blank, keep=True) == parser.annotate_corpus(blank)


@pytest.mark.parametrize("ensemble", [False, True])
def test_given_relations_stay_and_the_others_suit_them(tmp_path, universal_file, ensemble):
    given = "Dogs/NOUN/_/_ chase/VERB/_/_ cats/NOUN/2/nsubj:odd !/PUNCT/1/_"
    if ensemble:
        for name in "ab":
            (tmp_path / f"{name}.model").write_bytes(universal_file.read_bytes())
    model = tmp_path / "*.model" if ensemble else universal_file
    output = parse(
        model,
        conllu(tmp_path / "in.conllu", given),
        tmp_path / "out.conllu",
        keep=True,
        confidence=True,
    )
    (sentence,) = dcrfae.read(output)
    assert sentence.heads == [2, 0, 2, 1] and sentence.relations[1:] == [
        "root",
        "nsubj:odd",
        "punct",
    ]
    assert "subj" not in sentence.relations[0]
    assert "nsubj:odd\t_\tConfidence=1.0000" in output.read_text()


def test_a_contradiction_is_refused_and_harms_no_output(tmp_path, model_file):
    source = conllu(tmp_path / "in.conllu", "a/NOUN/0/_ b/VERB/0/_")
    before = source.read_text()
    with pytest.raises(InputError, match="line 2: a second root"):
        parse(model_file, source, source, keep=True)
    assert source.read_text() == before
