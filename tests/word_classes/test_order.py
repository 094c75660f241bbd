"""What is learned of a language from its tagged text alone."""

import pytest

import dcrfae
from dcrfae import config
from dcrfae.word_classes.classifier import Classifier
from tests.support import tag_names


def corpus_of(tmp_path, text):
    (tmp_path / "text.pos").write_text(text)
    return dcrfae.read(tmp_path / "text.pos")


@pytest.mark.parametrize(
    ("sentence", "side", "verb_last"),
    [("in/ADP May/NOUN came/VERB gulls/NOUN", 1, 0), ("gulls/NOUN came/VERB as/ADP", -1, 1)],
)
def test_word_order(sentence, side, verb_last, tmp_path):
    inventory = Classifier.fit(
        corpus_of(tmp_path, f"{sentence}\n" * 99), config.compose().tags
    ).inventory
    assert inventory.sides[inventory.names.index("ADP")] == pytest.approx(side, abs=0.1)
    assert inventory.orders["verb_last"] == pytest.approx(verb_last, abs=0.01)


def test_the_side_of_adjectives_is_counted_within_sentences(tmp_path):
    text = "gulls/NOUN white/ADJ\n" * 20 + "old/ADJ gulls/NOUN\n" * 5
    orders = Classifier.fit(corpus_of(tmp_path, text), config.compose().tags).inventory.orders
    assert orders == {"verb_last": 0, "adjective_first": 0, "adjective_last": 0.5}


def test_no_copula_is_sought_where_verbs_come_last(tmp_path):
    text = "said/VERB old/ADJ gulls/NOUN left/VERB ./PUNCT\n" + "it/PRON left/VERB ./PUNCT\n" * 3
    assert "COP" not in tag_names(corpus_of(tmp_path, text * 20), name="ud")


@pytest.mark.parametrize(("copula", "expected"), [("VERB", "COP"), ("AUX", "AUX")])
def test_a_copula_is_known_by_its_adjectives(copula, expected, tmp_path):
    text = f"it/PRON is/{copula} old/ADJ and/CONJ sank/VERB\n" + "left/VERB it/PRON\n" * 3
    names = tag_names(corpus_of(tmp_path, text * 20), name="ud")
    assert names[:7] == ["PRON", expected, "ADJ", "CONJ", "VERB", "VERB", "PRON"]


def test_endings_tell_apart_what_tags_do_not(tmp_path):
    text = "gulla/NOUN fisho/NOUN ate/VERB\n" * 30 + "tern/NOUN ate/VERB\n"
    corpus = corpus_of(tmp_path, text)
    classifier = Classifier.fit(corpus, config.compose(tags={"endings": True}).tags)
    text = classifier.classify(corpus).text
    assert len(set(text.endings[:3])) == 3 and text.endings[-2] == text.classes[-2]
    endings = (
        dcrfae.fit(corpus, model="dmv", tags={"endings": True}).steps[-1].model.decoder.endings
    )
    of_nouns = endings.log_probabilities[..., endings.owners == text.classes[0]].exp()
    assert of_nouns.sum(-1).flatten().tolist() == pytest.approx([1] * 2 * len(classifier.inventory))
