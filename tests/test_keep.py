"""`dcrfae parse keep=true`."""

import random

import pytest
import torch
from udtools import Validator
from udtools.incident import Error

import dcrfae
from dcrfae import Corpus, InputError
from dcrfae.corpus.filling import without_drafts
from dcrfae.corpus.given import without_guesses
from dcrfae.corpus.sentences import DEPREL, FEATS, HEAD, UPOS, XPOS
from tests import oracles
from tests.support import conllu, edit, parse, write_conllu


def random_partial_trees(tags, count):
    draw, all_tags, heads = random.Random(1), [], []
    for _ in range(count):
        n = draw.randint(1, 5)
        tree = draw.choice(oracles.all_trees(n, projective=False).tolist())
        is_chain = tree == [0, 1, 2, 3, 4]  # which would be a placeholder
        heads.append([None if is_chain or draw.random() >= 0.6 else head for head in tree])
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
    given = "Dogs/NOUN/_/_ chase/VERB/_/_ cats/NOUN/2/nsubj:odd !/PUNCT/3/_"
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
    assert sentence.heads == [2, 0, 2, 3] and sentence.relations[1:] == [
        "root",
        "nsubj:odd",
        "punct",
    ]
    assert "subj" not in sentence.relations[0]
    assert "nsubj:odd\t_\tConfidence=1.0000" in output.read_text()


def test_a_contradiction_is_refused_and_harms_no_output(tmp_path, model_file):
    source = conllu(tmp_path / "in.conllu", "a/NOUN/0/root b/VERB/0/root c/NOUN/2/obj")
    before = source.read_text()
    with pytest.raises(InputError, match="line 2: a second root"):
        parse(model_file, source, source, keep=True)
    assert source.read_text() == before


ENHANCED = """\
# sent_id = c1
# text = Sue likes tea and Bob coffee
1\tSue\tSue\tPROPN\t_\t_\t2\tnsubj\t2:nsubj\t_
2\tlikes\tlike\tVerb\t_\t_\t0\tROOT\t0:root\t_
3\ttea\ttea\tNUON\t_\t_\t2\tobj\t2:obj\tConfidence=high
4\tand\tand\tCONJ\t_\t_\t5\tcc\t5.1:cc\t_
5\tBob\tBob\tPROPN\t_\t_\t2\tconj\t5.1:nsubj\t_
5.1\tlikes\tlike\tVERB\t_\t_\t_\t_\t2:conj\t_
6\tcoffee\tcoffee\tNOUN\t_\t_\t5\torphan\t5.1:obj\t_

"""


@pytest.mark.parametrize("model", ["model_file", "universal_file", "words_file"])
def test_a_whole_sentence_is_written_back_as_it_was_typed(model, request, tmp_path):
    path = tmp_path / "w.conllu"
    path.write_text(ENHANCED)
    parsed = dcrfae.read(parse(request.getfixturevalue(model), path, path, keep=True))
    if model != "model_file":  # the others have learned two columns that the sentence lacks
        assert parsed[0].draft.guessed.keys() <= {"xpos", "feats"}
        parsed = without_drafts(without_guesses(parsed))
    assert parsed.to_conllu() == ENHANCED


@pytest.mark.parametrize("keep", [False, True])
def test_no_confidence_outlives_its_head(keep, universal_file, tmp_path):
    source = conllu(tmp_path / "in.conllu", "a/DET/_/_ dog/NOUN/_/_ left/VERB/_/_")
    first = parse(universal_file, source, tmp_path / "first.conllu", confidence=True)
    edit(first, 1, HEAD, "3")
    second = parse(universal_file, first, tmp_path / "second.conllu", keep=keep)
    assert "Confidence" in first.read_text() and "Confidence" not in second.read_text()


@pytest.mark.parametrize("model", ["model_file", "universal_file", "words_file"])
def test_given_relations_steer_the_tree(model, request, tmp_path):
    sentences = [
        "Dogs/NOUN/_/_ bark/VERB/_/advcl loudly/ADV/_/_",
        "now/ADV/_/_ Dogs/NOUN/_/conj bark/VERB/_/_",
        "Dogs/NOUN/_/nsubj saw/VERB/_/_ cats/NOUN/_/nsubj happy/ADJ/_/_",
    ]
    path = conllu(tmp_path / "w.conllu", *sentences)
    first, second, third = dcrfae.read(parse(request.getfixturevalue(model), path, path, keep=True))
    assert first.heads[1] != 0 and first.relations[first.heads.index(0)] == "root"
    assert second.heads[1] == 1
    assert third.heads[0] != third.heads[2]


def test_extpos_counts_as_the_tag(universal_file):
    words, tags = ["left", "instead", "today"], ["VERB", "ADV", "NOUN"]
    parser = dcrfae.load(universal_file)
    assert parser.annotate(words, tags).relations[1] == "advmod"
    assert parser.annotate(words, tags, ["_", "ExtPos=SCONJ", "_"]).relations[1] != "advmod"


def syntax_errors(path):
    state = Validator(lang="ud", level=3, output=None).validate_files([str(path)])
    errors = (found for found in state.error_tracker if isinstance(found, Error))
    return [(e.lineno, e.testid) for e in errors if e.testclass.name == "SYNTAX"]


@pytest.mark.parametrize(
    ("model", "shares"),
    [
        ("universal_file", {HEAD: 0.67, DEPREL: 0.67}),
        ("universal_file", {HEAD: 1, DEPREL: 0}),
        ("universal_file", {HEAD: 0.5, DEPREL: 1}),
        ("words_file", {HEAD: 0.8, DEPREL: 0.3, UPOS: 1}),
        ("model_file", {HEAD: 0.8, DEPREL: 0}),
    ],
    ids=str,
)
def test_blanked_treebank_sentences_become_valid_ud(model, shares, request, treebanks, tmp_path):
    """`shares` are those of each column's cells that are blanked."""
    draw, sentences = random.Random(0), list(dcrfae.read(treebanks("world") / "greek/test.*")[:80])
    assert not syntax_errors(write_conllu(tmp_path / "gold.conllu", sentences))
    for row in (row for sentence in sentences for row in sentence.rows):
        row[XPOS] = "_"
        for column, share in shares.items():
            row[column] = "_" if draw.random() < share else row[column]
        row[FEATS] = "_" if row[UPOS] == "_" and "ExtPos" not in row[FEATS] else row[FEATS]
    path = write_conllu(tmp_path / "w.conllu", sentences)
    assert not syntax_errors(parse(request.getfixturevalue(model), path, path, keep=True))


def test_given_relations_lead_words_to_the_heads_that_suit_them(treebanks):
    corpus = dcrfae.read(treebanks("world") / "hungarian/dev.*")[:120]
    parser, gold = dcrfae.fit(corpus[:20], preset="universal"), corpus[20:]
    given = gold.with_columns(head=[None] * len(gold.forms))
    free, kept = (
        dcrfae.score(gold, parser.process(given, keep=own))["all"] for own in (False, True)
    )
    assert kept > free + 7
