import pytest

import dcrfae
from dcrfae import config
from dcrfae.word_classes.classifier import Classifier
from dcrfae.word_classes.text import UNSEEN


def fitted(corpus, tags):
    return Classifier.fit(corpus, config.compose(tags=tags).tags)


def groups(classifier):
    pairs = zip(classifier.inventory.names, classifier.inventory.groups, strict=True)
    return {name: group for name, group in pairs if group}


def tagged_text(tmp_path, text):
    (tmp_path / "text.pos").write_text(text)
    return dcrfae.read(tmp_path / "text.pos")


def test_swap_groups(small):
    assert groups(fitted(small, "upos")) == {"NOUN": "noun", "PROPN": "noun", "VERB": "verb"}
    nouns, verbs = dict.fromkeys(["NN", "NNS", "NNP"], "noun"), dict.fromkeys(["VB", "VBD"], "verb")
    assert groups(fitted(small, "xpos")) == nouns | verbs
    assert groups(fitted(small, "fine")) == {
        "NOUN|Number=Plur": "noun",
        "NOUN|Number=Sing": "noun",
        "PROPN": "noun",
        "VERB|Tense=Past": "verb",
        "VERB|VerbForm=Inf": "verb",
    }


def test_penn_and_older_tags_have_universal_ones(tmp_path):
    corpus = tagged_text(tmp_path, "``/`` Gulls/NNS and/CONJ $/$ 5/CD flew/VBD ./.")
    classifier = fitted(corpus, "upos")
    classified = classifier.classify(corpus)
    assert [classifier.inventory.names[c] for c in classified.text.classes] == [
        "NOUN", "CCONJ", "SYM", "NUM", "VERB",
    ]  # fmt: skip
    assert classified.punctuation.tolist() == [True, False, False, False, False, False, True]


def test_an_unseen_tag_takes_the_commonest_class_of_its_universal_tag(small, tmp_path):
    classifier = fitted(small, "xpos")
    classified = classifier.classify(tagged_text(tmp_path, "Alps/NNPS rise/VBP oh/UH"))
    names = classifier.inventory.names
    assert classified.text.classes.tolist() == [names.index("NNP"), names.index("VBD"), UNSEEN]
    assert classified.unseen.total() == 3


def test_a_tag_set_of_the_users_own(tmp_path, caplog):
    corpus = tagged_text(tmp_path, "gulls/NO fly/01 +/STOP !/END")
    assert fitted(corpus, "upos").inventory.names[2:] == ["01", "NO", "STOP"]
    assert "text.pos, line 1: 'STOP' is no universal tag" in caplog.text
    (tmp_path / "map.yaml").write_text("NOUN: [NO]\nverb: 01\nPUNCT: [STOP]\n", "utf-8-sig")
    assert fitted(corpus, {"map": str(tmp_path / "map.yaml")}).inventory.names[2:] == [
        "NOUN",
        "VERB",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("NN: NOUN", "the entry 'NN' must look like"),
        ("NOUN: [N]\nPUNCT: [,]", "line 2: not YAML"),
        ("NOUN: [N]\nVERB: [N]", "'N' stands under two"),
        ("N\tNOUN", "map.yaml"),
    ],
)
def test_a_malformed_map_is_refused(small, text, cause, tmp_path):
    (tmp_path / "map.yaml").write_text(text)
    with pytest.raises(dcrfae.InputError, match=cause):
        fitted(small, {"map": str(tmp_path / "map.yaml")})


@pytest.mark.parametrize("language", config.options("lang"))
def test_fine_gives_20_to_60_tags_with_nouns_and_verbs_to_swap(treebanks, language):
    classifier = fitted(dcrfae.read(treebanks("ud2") / language / "train.conllu"), "fine")
    assert 20 <= len(classifier.inventory) - 2 <= 60
    assert all(classifier.inventory.groups.count(group) >= 2 for group in ("noun", "verb"))
