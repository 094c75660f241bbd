"""Lemmas, FEATS, XPOS and capitals under `+preset=universal`."""

from random import Random

import numpy as np
import pytest
from udtools import Validator
from udtools.incident import Error

import dcrfae
from dcrfae import Corpus
from dcrfae.corpus.spacing import running_text
from dcrfae.scoring.printed import evaluation
from dcrfae.steps.base import TrainingData
from dcrfae.steps.truecaser import Truecaser
from tests.scoring.test_own_words import official
from tests.support import evaluate, parse

COLUMNS = "lemma", "upos", "xpos", "feats", "head", "deprel"


def invented(count, seed):
    """A language in which every stem is new, and endings show case, number and tense."""
    random, rows = Random(seed), []

    def stem():
        return "".join(random.choice("bdgklmnprt") + random.choice("aeiou") for _ in "123")

    for _ in range(count):
        roles = random.sample([("", "Nom", "nsubj"), ("x", "Acc", "obj")], 2)
        for ending, case, relation in roles:
            own, (plural, number) = stem(), random.choice([("", "Sing"), ("zz", "Plur")])
            feats = f"Case={case}|Number={number}"
            rows.append((own + plural + ending, own, "NOUN", f"N{case[0]}", feats, 3, relation))
        own = stem()
        rows.append((f"ge{own}wy", f"{own}n", "VERB", "V", "Tense=Past", 0, "root"))
        rows.append((".", ".", "PUNCT", "Z", "_", 3, "punct"))
    forms, *columns = zip(*rows, strict=True)
    corpus = Corpus.from_lists(forms[start : start + 4] for start in range(0, len(forms), 4))
    return corpus.with_columns(dict(zip(COLUMNS, columns, strict=True)))


def without(corpus, *names):
    return corpus.with_columns(dict.fromkeys(names or COLUMNS, ["_"] * len(corpus.forms)))


def right(parsed, gold, name):
    return np.mean(np.array(parsed.column(name)) == gold.column(name))


def fit(trees, **keys):
    return dcrfae.fit(without(invented(60, 1)), annotated=trees, preset="universal", **keys)


@pytest.fixture(scope="module")
def parser():
    return fit(invented(20, 0))


def test_twenty_sentences_teach_every_column_of_words_never_seen(parser, tmp_path):
    gold = invented(50, 2)
    parser.save(tmp_path / "model")
    parsed = dcrfae.load(tmp_path / "model").process(without(gold))
    assert all(right(parsed, gold, name) > 0.95 for name in COLUMNS)
    assert parsed.to_conllu() == parser.process(without(gold)).to_conllu()
    assert parsed[0].draft.guessed.keys() == set(COLUMNS)


@pytest.mark.parametrize("name", ["lemma", "xpos", "feats"])
def test_a_column_that_the_annotation_never_fills_stays_as_it_is(name):
    gold, parser = invented(9, 2), fit(without(invented(20, 0), name))
    assert set(parser.process(without(gold)).column(name)) == {"_"}
    assert parser.process(gold).column(name) == gold.column(name)


def test_sentences_that_lack_a_column_do_not_teach_that_it_is_empty():
    parser, gold = (
        fit(invented(15, 0) + without(invented(45, 3), "lemma", "xpos", "feats")),
        invented(30, 2),
    )
    assert all(right(parser.process(without(gold)), gold, name) > 0.9 for name in COLUMNS)


def test_keep_keeps_given_cells_and_the_others_suit_them(parser):
    given = without(invented(1, 2)).with_columns(lemma=["mine", *"___"], xpos=["NN", "NN", *"__"])
    (found,) = parser.process(given, keep=True)
    assert found.lemmas[0] == "mine" and found.draft.guessed["lemma"] == [1, 2, 3]
    assert all(feats.startswith("Case=Nom") for feats in found.feats[:2])
    some = without(invented(1, 2), "feats").with_columns(feats=["Odd=Yes", *"___"])
    assert parser.process(some, keep=True).feats == some.feats


def test_a_parser_of_tagged_text_fills_only_the_gaps():
    parser, gold = (
        dcrfae.fit(invented(9, 1), annotated=invented(20, 0), preset="universal"),
        invented(30, 2),
    )
    parsed = parser.process(without(gold, "lemma", "xpos", "feats"))
    assert all(right(parsed, gold, name) > 0.95 for name in COLUMNS)
    odd = gold.with_columns(lemma=gold.upos, feats=["Odd=Yes"] * len(gold.forms))
    assert all(right(parser.process(odd), odd, name) == 1 for name in ("lemma", "feats"))


def test_a_parser_of_annotation_alone_keeps_given_tags_and_predicts_others():
    trees, gold = invented(20, 0), invented(9, 2)
    parser = dcrfae.fit(trees[:0], annotated=trees, preset="universal")
    assert right(parser.process(without(gold)), gold, "feats") > 0.95
    assert set(parser.process(gold.with_columns(upos=["X"] * len(gold.forms))).upos) == {"X"}


def test_a_text_in_capitals_is_parsed_as_it_is_in_small_letters(words_file, small):
    parser, plain = dcrfae.load(words_file), small[100:140].without_tags()
    loud = parser.process(plain.with_columns(form=[form.upper() for form in plain.forms]))
    assert all(form == form.upper() for form in loud.forms)
    assert all(right(loud, parser.process(plain), name) > 0.97 for name in ("upos", "head"))


def test_a_long_corpus_goes_through_in_parts(parser, monkeypatch):
    whole = parser.process(text := without(invented(30, 2)))
    for module in ("processing", "parser"):
        monkeypatch.setattr(f"dcrfae.pipeline.{module}.PART", 10)
    assert parser.process(text).to_conllu() == whole.to_conllu()


def test_real_text_becomes_valid_ud_and_evaluate_scores_it_officially(treebanks, tmp_path):
    """The universal model has not seen French."""
    train, dev = (dcrfae.read(treebanks("world") / f"french/{s}.*") for s in ("train", "dev"))
    model, gold, text = (tmp_path / name for name in ("model", "gold.conllu", "text.raw"))
    dcrfae.fit(train[:200], annotated=train[:40], preset="universal", tags="predicted").save(model)
    dev.write(gold)
    text.write_text(running_text(dev), encoding="utf-8")
    output = parse(model, text, tmp_path / "out.conllu")
    state = Validator(lang="ud", level=3, output=None).validate_files([str(output)])
    assert not {found.testid for found in state.error_tracker if isinstance(found, Error)}

    figures = evaluate(gold, model)
    for name, expected in official(gold, output).items():
        assert figures["from_text"][name] == pytest.approx(expected), name
    assert figures["from_text"]["las"]["f1"] > 55 and "from text" in evaluation(figures)
    assert all(65 < figures["official"][name]["f1"] < 97 for name in ("lemmas", "ufeats"))


@pytest.mark.parametrize(
    ("annotated", "expected"), [(0, "Ο house και το NATO ήρθαν"), (1, "Ο House και το NATO ήρθαν")]
)
def test_accents_and_acronyms_come_back_and_names_if_they_are_annotated(annotated, expected):
    text = Corpus.from_lists([["Ήρθαν", "ο", "House", "και", "το", "NATO"]])
    truecaser = Truecaser.fit(TrainingData(text[:annotated], text[annotated:]))
    loud = Corpus.from_lists([["Ο", "HOUSE", "ΚΑΙ", "ΤΟ", "NATO", "ΗΡΘΑΝ"], ["The", "UN", "ΗΡΘΑΝ"]])
    assert [" ".join(own.words) for own in truecaser(loud)] == [expected, "The UN ΗΡΘΑΝ"]
