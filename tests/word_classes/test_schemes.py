"""The schemes that give words classes of their own."""

import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import v_measure_score

import dcrfae
from dcrfae import InputError, config
from dcrfae.corpus import synthetic
from dcrfae.scoring.classes import many_to_one, v_measure
from dcrfae.word_classes.classifier import Classifier
from tests.oracles import is_tree
from tests.support import tag_names

INDUCED = ["lexical_full", "lexical_partial", "lexical_none", "brown", "clark", "untagger"]
REMAPPED = ["most_frequent", "most_frequent_pair", "union_all"]
WORDS = ["The", "never-seen", "zebras", "left", "…"]


def blanked(corpus):
    return replace(
        corpus, **{name: ["_"] * len(corpus.forms) for name in ("upos", "xpos", "feats")}
    )


def text_file(tmp_path, text, name="text.txt"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return dcrfae.read(tmp_path / name)


@pytest.mark.parametrize("tags", INDUCED + REMAPPED)
def test_a_saved_parser_needs_no_tags_and_knows_new_words(small, tags, tmp_path):
    parser = dcrfae.fit(small, tags=tags, variant="wl_fl", prior="leaves", epochs=1)
    parser.save(tmp_path / "model")
    loaded = dcrfae.load(tmp_path / "model")
    assert loaded.parse_corpus(blanked(small)) == parser.parse_corpus(small)
    assert is_tree(loaded.parse(WORDS))


@pytest.mark.parametrize("tags", INDUCED)
def test_no_gold_tag_is_read(small, tags, tmp_path):
    for name, corpus in (("with", small), ("without", blanked(small))):
        dcrfae.fit(corpus, preset="raw", tags=tags, epochs=1).save(tmp_path / name)
    assert (tmp_path / "with").read_bytes() == (tmp_path / "without").read_bytes()


@pytest.mark.parametrize("model", sorted(set(config.options("model")) - {"universal"}))
def test_every_model_takes_induced_classes(small, model):
    """The universal model is the exception, since its weights are of universal tags."""
    quick = {"model.steps": 5, "model.start_steps": 10} if model == "neural_dmv" else {}
    assert is_tree(dcrfae.fit(small, model=model, tags="brown", epochs=1, **quick).parse(WORDS))


@pytest.mark.parametrize("tags", ["brown", "clark", "untagger"])
def test_the_classes_are_nearly_the_grammars_own(tags):
    corpus = synthetic.splits()["train"]
    names = tag_names(corpus, name=tags, classes=15)
    assert many_to_one([tag for tag in corpus.upos if tag != "PUNCT"], names) > 90


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ({"name": "most_frequent"}, "NOUN NOUN NOUN VERB NOUN NOUN NOUN"),
        ({"name": "most_frequent_pair"}, "NOUN+VERB " * 3 + "VERB" + " NOUN+VERB" * 3),
        ({"name": "union_all"}, "ADJ+NOUN+VERB " * 3 + "VERB" + " ADJ+NOUN+VERB" * 3),
        ({"name": "lexical_full"}, "fish fish fish swim fish fish fish"),
        ({"name": "lexical_partial", "classes": 2}, "fish fish fish RARE fish fish fish"),
    ],
)
def test_one_class_a_word(tags, expected, tmp_path):
    text = "Fish/NOUN fish/VERB fish/NOUN swim/VERB ./PUNCT\nfish/ADJ FISH/NOUN fish/VERB"
    assert tag_names(text_file(tmp_path, text, "text.pos"), **tags) == expected.split()


@pytest.mark.parametrize("tags", REMAPPED)
def test_many_marks_do_not_make_a_class_punctuation(tags, tmp_path):
    text = "Ann/PROPN ,/PUNCT ,/PUNCT ,/PUNCT Bo/PROPN left/VERB left/VERB ./PUNCT"
    names = tag_names(text_file(tmp_path, text, "text.pos"), name=tags)
    assert names == ["PROPN", "PROPN", "VERB", "VERB"]


def test_case_and_composition_do_not_make_types(tmp_path):
    text = f"Café {unicodedata.normalize('NFD', 'café')} « STRASSE straße »"
    assert (
        tag_names(text_file(tmp_path, text), name="lexical_full") == ["café"] * 2 + ["strasse"] * 2
    )


def test_more_text_teaches_words_that_training_lacks(tmp_path):
    text_file(tmp_path, "the gull left\na tern fell\nthe tern left\na gull fell\n" * 9, "more.txt")
    corpus = text_file(tmp_path, "the gull left")
    keys = {"name": "brown", "classes": 3, "text": str(tmp_path / "more.txt")}
    classifier = Classifier.fit(corpus, config.compose(tags=keys).tags)
    other = classifier.classify(text_file(tmp_path, "a tern fell", "other.txt"))
    assert other.text.classes.tolist() == classifier.classify(corpus).text.classes.tolist()


def test_closed_classes_are_leaves_and_only_the_others_swap(treebanks):
    corpus = dcrfae.read(treebanks("ud2") / "swedish/train.conllu")
    classifier = Classifier.fit(corpus, config.compose(tags="clark").tags)
    text, marks, _ = classifier.classify(corpus)
    leaves, gold = (
        np.array(classifier.inventory.leaves)[text.classes],
        np.array(corpus.upos)[~marks],
    )
    assert leaves[np.isin(gold, ["DET", "ADP", "CCONJ"])].mean() > 0.9
    assert leaves[gold == "NOUN"].mean() < 0.1
    swapped = np.array([group is not None for group in classifier.inventory.groups])[text.classes]
    assert (swapped != leaves).all()


def test_embedding_clusters_an_encoders_vectors(small, tmp_path):
    transformers = pytest.importorskip("transformers")
    pieces = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *sorted(set(map(str.lower, small.forms))),
    ]
    transformers.BertTokenizer({p: i for i, p in enumerate(pieces)}).save_pretrained(tmp_path)
    sizes = {"hidden_size": 24, "num_hidden_layers": 1, "intermediate_size": 1}
    encoder = transformers.BertModel(transformers.BertConfig(vocab_size=len(pieces), **sizes))
    usual = dict(zip(map(str.lower, small.forms), small.upos, strict=True))
    kinds = sorted(set(usual.values()))
    for word, tag in usual.items():  # an encoder that knows each word's tag
        encoder.embeddings.word_embeddings.weight.data[pieces.index(word), kinds.index(tag)] = 9
    encoder.save_pretrained(tmp_path)
    names = tag_names(small, name="embedding", encoder=str(tmp_path), classes=len(kinds) - 1)
    assert many_to_one([tag for tag in small.upos if tag != "PUNCT"], names) > 95
    with pytest.raises(InputError, match=r"tags\.encoder="):
        tag_names(small, name="embedding", encoder=str(tmp_path / "no/such/folder"))


def test_scores_of_classes():
    gold, classes = np.random.default_rng(0).integers(0, [[4], [7]], (2, 60))
    assert v_measure(gold, classes) == pytest.approx(100 * v_measure_score(gold, classes))
    assert many_to_one(list("NNVVV"), [1, 1, 1, 2, 3]) == pytest.approx(80)


def test_embedding_gives_roberta_whole_words(small, tmp_path, monkeypatch):
    transformers = pytest.importorskip("transformers")
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "Ġ", *"abcdefghijklmnopqrstuvwxyz"]
    tokenizer = transformers.RobertaTokenizer({p: i for i, p in enumerate(pieces)}, [])
    tokenizer.save_pretrained(tmp_path)
    sizes = {"hidden_size": 12, "num_hidden_layers": 1, "intermediate_size": 1}
    kind = transformers.RobertaModel
    kind(transformers.RobertaConfig(vocab_size=len(pieces), **sizes)).save_pretrained(tmp_path)
    spaces, forward = [], kind.forward

    def watched(self, input_ids, **more):
        spaces.append(input_ids[:, 1] == pieces.index("Ġ"))
        return forward(self, input_ids, **more)

    monkeypatch.setattr(kind, "forward", watched)
    tag_names(small, name="embedding", encoder=str(tmp_path), classes=3, device="cpu")
    assert spaces and all(batch.all() for batch in spaces)
