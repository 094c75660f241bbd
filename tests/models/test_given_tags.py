"""`+preset=universal` on text in which only some words have tags."""

from dataclasses import replace

import numpy as np
import pytest

import dcrfae
from dcrfae import config
from dcrfae.pipeline.training import prepare
from tests.support import conllu, parse


def fit(text, **keys):
    return dcrfae.fit(text, preset="universal", device="cpu", **keys)


def scores(parser, text, gold):
    return dcrfae.score(gold, parser.annotate_corpus(text))


def with_some_tags(corpus, share):
    is_kept = np.random.default_rng(0).random(len(corpus.forms)) < share
    upos, xpos = (np.where(is_kept, c, "_").tolist() for c in (corpus.upos, corpus.xpos))
    return replace(corpus, upos=upos, xpos=xpos)


@pytest.fixture(scope="module")
def untagged(tmp_path_factory):
    path = conllu(tmp_path_factory.mktemp("plain") / "plain.conllu", "gulls/_/_/_ left/_/_/_")
    return dcrfae.read(path)


def test_one_untagged_file_costs_the_others_nothing(small, untagged, tmp_path):
    parser, test = fit(small[:100] + untagged), small[200:]
    assert scores(parser, test, test)["all"] == scores(fit(small[:100]), test, test)["all"]
    assert np.mean(np.array(parser.process(test.without_tags()).upos) == test.upos) > 0.9
    parser.save(tmp_path / "model")
    path = conllu(tmp_path / "w.conllu", "the/DET/_/_ boat/INTJ/_/_ saw/_/_/_ gulls/_/_/_")
    (sentence,) = dcrfae.read(parse(tmp_path / "model", path, path))
    assert sentence.tags == ["DET", "INTJ", "VERB", "NOUN"]
    assert sentence.draft.guessed["upos"] == [2, 3]


@pytest.mark.parametrize("share", [0.2, 0.7])
def test_scattered_tags_teach_the_tagger(small, share):
    test = small[200:]
    without, some = fit(small[:100].without_tags()), fit(with_some_tags(small[:100], share))
    parses = (parser.annotate_corpus(test.without_tags()) for parser in (without, some))
    found = [np.mean(np.concatenate([p.tags for p in own]) == test.upos) for own in parses]
    assert found[1] > max(found[0] + 0.1, 0.85)


def test_a_slice_forgets_a_file_that_it_no_longer_holds(small, untagged):
    part = (small[:9] + untagged)[:9]
    assert len(fit(part).steps) == 1


@pytest.mark.parametrize("format", [None, "raw"])
def test_a_parser_from_annotation_alone_takes_running_text(small, format, tmp_path):
    settings = config.compose(preset="universal", format=format)
    tags = prepare(small[:0], settings, annotated=small[:2]).settings.tags
    assert (tags.name, tags.keep) == ("predicted", not format)
    fit(small[:0], annotated=small[:20]).save(tmp_path / "model")
    (tmp_path / "new.raw").write_text(" ".join(small[0].words))
    (found,) = dcrfae.read(parse(tmp_path / "model", tmp_path / "new.raw", tmp_path / "o.conllu"))
    assert (found.tags, found.heads) == (small[0].tags, small[0].heads)


def test_the_network_learns_from_tags_that_need_mapping(small):
    few = replace(small[:3], upos=[tag.lower() for tag in small[:3].upos])
    settings = config.compose(preset="universal", tags="predicted")
    trainer = prepare(small[3:30], settings, annotated=few).trees.trainer
    assert (trainer.targets.tags >= 0).sum() == sum(tag != "punct" for tag in few.upos)


def test_signs_of_any_width_or_script_are_words(words_file):
    assert "PUNCT" not in dcrfae.load(words_file).annotate(["two", "％", "＆", "٪"]).tags


def test_a_tagger_fills_the_gaps_of_partly_tagged_input(words_file, tmp_path, monkeypatch):
    monkeypatch.setattr("dcrfae.pipeline.processing.PART", 1)  # the first part has no gap
    tagged, partly = "the/DET/_/_ boat/INTJ/_/_", "the/_/_/_ boat/SYM/_/_"
    path = conllu(tmp_path / "w.conllu", tagged, partly)
    expected = [p.tags for p in dcrfae.load(words_file).annotate_corpus(dcrfae.read(path))]
    assert expected in ([["DET", "INTJ"], [guess, "SYM"]] for guess in ("DET", "PRON"))
    for _ in range(2):
        assert [s.tags for s in dcrfae.read(parse(words_file, path, path))] == expected
    whole = parse(words_file, conllu(tmp_path / "t.conllu", tagged), tmp_path / "o.conllu")
    assert dcrfae.read(whole).upos == ["DET", "NOUN"]
