"""`+preset=universal` on text that has no tags."""

import gzip
from dataclasses import replace

import numpy as np
import pytest
import torch
from udtools import Validator
from udtools.incident import Error

import dcrfae
from dcrfae import Corpus, InputError, config
from dcrfae.pipeline.training import prepare
from dcrfae.steps import weights
from dcrfae.steps.tagger import tagger
from dcrfae.steps.tagger.networks import TAGS
from dcrfae.steps.tagger.step import words_of
from tests.support import parse, succeeds, with_columns

WORDS = ["Her", "dog", "chased", "cats", "."]


def fit(text, **keys):
    return dcrfae.fit(text.without_tags(), **{"preset": "universal", "device": "cpu"} | keys)


def figures(parser, gold):
    return dcrfae.score(gold, parser.annotate_corpus(gold))


def labelled_tree(found):
    return found.heads, found.relations, found.tags


def tags_only(corpus):
    return with_columns(corpus, [None] * len(corpus.forms), "_" * len(corpus.forms))


@pytest.fixture(scope="module")
def parser(small):
    return fit(small[:100])


def test_a_saved_parser_tags_and_parses_as_it_did(parser, small, tmp_path):
    parser.save(tmp_path / "model")
    parses = parser.annotate_corpus(small[100:130])
    assert dcrfae.load(tmp_path / "model", device="cpu").annotate_corpus(small[100:130]) == parses
    assert all(set(own.tags[:-1]) <= set(TAGS) and own.tags[-1] == "PUNCT" for own in parses)


def test_neither_training_nor_parsing_reads_the_tags_of_the_text(parser, small):
    told = dcrfae.fit(small[:100], preset="universal", tags="predicted", device="cpu")
    assert told.annotate_corpus(small[:30]) == parser.annotate_corpus(small[:30].without_tags())


def test_a_sentence_is_parsed_the_same_alone_and_among_others(parser, small):
    for sentence, among in zip(small[:9], parser.annotate_corpus(small[:9]), strict=True):
        assert labelled_tree(parser.annotate(sentence.words)) == labelled_tree(among)


@torch.no_grad()
@pytest.mark.parametrize("part", [3, 1024])
def test_the_taggers_shortcuts_give_what_two_plain_rounds_do(parser, small, monkeypatch, part):
    (own,) = (step.tagger for step in parser.steps if hasattr(step, "tagger"))
    text = words_of(small[90:130], np.array(small[90:130].upos) == "PUNCT")
    words, networks = own.statistics.read(text), own.networks
    plain = initial = tagger.initial_probabilities(
        networks.initial_taggers, own.statistics, words, own.order
    )
    for _ in range(2):
        plain = tagger.refined_once(networks, words, initial, plain, own.given, own.posteriors)
    monkeypatch.setattr(tagger, "_PART", part)
    np.testing.assert_allclose(own.predict(text)[:, : len(TAGS)], plain, atol=1e-5)


def test_keep_keeps_given_tags(parser):
    given = Corpus.from_lists([WORDS], [["_", "INTJ", "_", "PUNCT", "_"]])
    (kept,) = parser.annotate_corpus(given, keep=True)
    assert (kept.tags[1], kept.tags[3], kept.relations[3]) == ("INTJ", "PUNCT", "punct")
    whole = Corpus.from_lists([WORDS], [kept.tags])
    assert parser.annotate_corpus(whole, keep=True)[0].tags == kept.tags
    assert parser.annotate_corpus(whole) == [parser.annotate(WORDS)]


def test_sentences_with_tags_and_no_trees_teach_the_tagger(parser, small):
    taught = fit(small[:100], annotated=tags_only(small[:40]))
    assert figures(parser, small[100:])["upos"] < 85 < figures(taught, small[100:])["upos"]


def test_a_word_list_teaches_the_tagger(parser, small, tmp_path):
    pairs = sorted(set(zip(small.upos, small.types(), strict=True)))
    (tmp_path / "list").write_text("".join(f"{tag}: {word}\n" for tag, word in pairs))
    taught = fit(small[:100], tags={"words": tmp_path / "list"})
    assert figures(parser, small[100:])["upos"] < 85 < figures(taught, small[100:])["upos"]


def test_the_parser_learns_from_guesses_that_have_not_seen_their_own_tags(small):
    """One sentence alone has INTJ, so nothing else suggests that tag for its words."""
    odd = replace(small[:1], upos=["INTJ"] * len(small[:1].forms))
    settings = config.compose(preset="universal", device="cpu")
    learner = prepare(small[20:60].without_tags(), settings, annotated=odd + small[1:20])
    own = learner.trees.trainer.text.select(np.array([0]))
    assert set(own.annotation.tags) == {"INTJ"}
    assert own.tagger_output[:, TAGS.index("INTJ")].max() < 0.1


def test_few_trees_are_also_shown_with_their_right_tags(small):
    settings = config.compose(preset="universal", device="cpu")
    trainer = prepare(small[20:60].without_tags(), settings, annotated=small[:20]).trees.trainer
    right, guessed = (own.select(trainer.annotated) for own in (trainer.with_tags, trainer.text))
    places = np.arange(len(right.classes)), list(map(TAGS.index, right.annotation.tags))
    assert right.tagger_output[places].min() == 1 > guessed.tagger_output[places].mean()


@pytest.mark.parametrize("words", [["a"], ["a", "a", "."], ["1", "%"]])
def test_the_shortest_text_gives_a_parser(words):
    found = fit(Corpus.from_lists([words])).annotate(["b", "&", "!"])
    assert [tag == "PUNCT" for tag in found.tags] == [False, False, True]
    assert found.heads.count(0) == 1


def test_a_sentence_of_marks_gets_a_tree(parser):
    assert labelled_tree(parser.annotate(["…", "!"])) == ([0, 1], ["root", "punct"], ["PUNCT"] * 2)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"preset": None, "tags": "predicted"}, r"only in dcrfae train, with \+preset=universal"),
        ({"model.weights": None}, "has no tagger either"),
        ({"model.weights": weights.path_of(with_tagger=False)}, "is for tagged text"),
        ({"tags": "upos"}, "has no tags"),
    ],
)
def test_refusals(small, keys, cause):
    keys = {key: v for key, v in ({"preset": "universal"} | keys).items() if v or key != "preset"}
    with pytest.raises(InputError, match=cause):
        dcrfae.fit(small[:9].without_tags(), **keys)


def test_a_text_of_marks_is_refused():
    with pytest.raises(InputError, match="nothing but punctuation"):
        fit(Corpus.from_lists([["?", "!"]]))


def test_an_encoder_feeds_the_tagger_and_the_parser(small, tmp_path):
    """Each word's vector shows its tag. The words of the new sentences are all new."""
    transformers = pytest.importorskip("transformers")
    new = replace(small[100:], forms=[f + "x" * f.isalpha() for f in small[100:].forms])
    usual = dict(zip(small.types() + new.types(), small.upos + new.upos, strict=True))
    pieces, kinds = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *usual], sorted(set(small.upos))
    transformers.BertTokenizer({p: i for i, p in enumerate(pieces)}).save_pretrained(tmp_path)
    sizes = {"hidden_size": 24, "num_hidden_layers": 1, "intermediate_size": 1}
    torch.manual_seed(0)
    encoder = transformers.BertModel(transformers.BertConfig(vocab_size=len(pieces), **sizes))
    for word, tag in usual.items():
        encoder.embeddings.word_embeddings.weight.data[pieces.index(word), kinds.index(tag)] = 9
    encoder.save_pretrained(tmp_path)

    without = fit(small[:100], annotated=small[:10])
    fit(small[:100], annotated=small[:10], tags={"encoder": tmp_path}).save(tmp_path / "model")
    loaded = dcrfae.load(tmp_path / "model", device="cpu")
    assert figures(loaded, new)["upos"] > figures(without, new)["upos"] + 2
    assert loaded.steps[-1].model.networks[0].vectors.weight.any()


def test_running_text_becomes_valid_and_accurate_ud(treebanks, tmp_path):
    """The universal model has not seen Greek."""
    folder = treebanks("world") / "greek"
    lines = gzip.decompress((folder / "test.conllu.gz").read_bytes()).decode().splitlines()
    text = " ".join(line.partition(" = ")[2] for line in lines if line.startswith("# text ="))
    (tmp_path / "book.txt").write_text(text, encoding="utf-8")
    (tmp_path / "list.txt").write_text("ADP: σε από με για\nCCONJ: και\n", encoding="utf-8")
    arguments = "data.train=book.txt", "format=raw", "+preset=universal", "tags.words=list.txt"
    arguments += "device=cpu", "out=run"
    assert "seems to be [svo,prepositions," in succeeds("train", *arguments, cwd=tmp_path).stderr

    output = parse(tmp_path / "run/model", tmp_path / "book.txt", tmp_path / "out", format="raw")
    state = Validator(lang="ud", level=2, output=None).validate_files([str(output)])
    assert not {found.testid for found in state.error_tracker if isinstance(found, Error)}
    found = figures(dcrfae.load(tmp_path / "run/model"), dcrfae.read(folder / "dev.*")[:100])
    assert found["upos"] > 55 and found["all"] > 55


@pytest.mark.cuda
def test_it_trains_on_a_gpu_and_tags_there_as_on_the_cpu(small, tmp_path):
    parser = fit(small[:60], annotated=small[:20], device="cuda")
    parser.save(tmp_path / "model")
    on_cpu = dcrfae.load(tmp_path / "model", device="cpu")
    assert labelled_tree(parser.annotate(WORDS)) == labelled_tree(on_cpu.annotate(WORDS))
