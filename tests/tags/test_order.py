"""What is learned of a language from its tagged text alone."""

import pytest

import dcrfae
from dcrfae import config
from dcrfae.tags.tagger import Tagger
from tests.support import tag_names


def corpus_of(tmp_path, text):
    (tmp_path / "text.pos").write_text(text)
    return dcrfae.read(tmp_path / "text.pos")


@pytest.mark.parametrize(
    ("sentence", "side", "head_final"),
    [("in/ADP May/NOUN came/VERB gulls/NOUN", 1, 0), ("gulls/NOUN came/VERB as/ADP", -1, 1)],
)
def test_word_order(sentence, side, head_final, tmp_path):
    tagset = Tagger.fit(corpus_of(tmp_path, f"{sentence}\n" * 99), config.compose().tags).tagset
    assert tagset.sides[tagset.names.index("ADP")] == pytest.approx(side, abs=0.1)
    assert tagset.head_final == pytest.approx(head_final, abs=0.01)


@pytest.mark.parametrize(("copula", "expected"), [("VERB", "COP"), ("AUX", "AUX")])
def test_a_copula_is_known_by_its_adjectives(copula, expected, tmp_path):
    text = f"it/PRON is/{copula} old/ADJ and/CONJ sank/VERB\n" + "it/PRON left/VERB\n" * 3
    names = tag_names(corpus_of(tmp_path, text * 20), name="ud")
    assert names[:7] == ["PRON", expected, "ADJ", "CONJ", "VERB", "PRON", "VERB"]


def test_endings_tell_apart_what_tags_do_not(tmp_path):
    text = "gulla/NOUN fisho/NOUN ate/VERB\n" * 30 + "tern/NOUN ate/VERB\n"
    corpus = corpus_of(tmp_path, text)
    tagger = Tagger.fit(corpus, config.compose(tags={"endings": True}).tags)
    text = tagger.tag(corpus).text
    assert len(set(text.endings[:3])) == 3 and text.endings[-2] == text.classes[-2]
    endings = dcrfae.fit(corpus, model="dmv", tags={"endings": True})._model.grammar.endings
    of_nouns = endings.log_probabilities[..., endings.owners == text.classes[0]].exp()
    assert of_nouns.sum(-1).flatten().tolist() == pytest.approx([1] * 2 * len(tagger.tagset))
