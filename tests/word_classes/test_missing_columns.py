"""Files that lack the tags, or the words, that a parser reads."""

from collections import Counter

import pytest

import dcrfae
from dcrfae import InputError
from dcrfae.word_classes.classifier import warn_of_unseen
from tests.support import INPUTS, parse, refusal

UNTAGGED = INPUTS / "more/no-tags.conllu"
CAUSE = r"has no tags.*\+preset=raw"


def test_a_parser_that_reads_tags_refuses_a_file_with_none(model_file, tmp_path):
    parser = dcrfae.load(model_file)
    with pytest.raises(InputError, match=rf"no-tags\.conllu {CAUSE}"):
        parser.parse_corpus(dcrfae.read([INPUTS / "clean.conllu", UNTAGGED]))
    with pytest.raises(InputError, match=CAUSE):
        parser.parse(["go"], ["_"])
    with pytest.raises(InputError, match=r"\+preset=raw"):
        parser.parse(["go"])
    with pytest.raises(InputError, match=CAUSE):
        parse(model_file, UNTAGGED, tmp_path / "out.conllu")


@pytest.mark.parametrize("command", ["show", "tag"])
def test_so_do_the_other_commands(command, model_file, tmp_path):
    assert "+preset=raw" in refusal(
        command, f"model={model_file}", f"input={UNTAGGED}", cwd=tmp_path
    )


def test_a_long_file_may_end_with_untagged_sentences(model_file, tmp_path):
    (tmp_path / "a.pos").write_text("gulls/NOUN left/VERB\n" * 5000 + "we/_ slept/_\n")
    assert len(dcrfae.read(parse(model_file, tmp_path / "a.pos", tmp_path / "a.conllu"))) == 5001


def test_a_treebank_without_its_text(tmp_path):
    (tmp_path / "a.pos").write_text("_/NOUN _/VERB\n")
    with pytest.raises(InputError, match=r"a\.pos has no text: the FORM of every word is _"):
        dcrfae.fit(dcrfae.read(tmp_path / "a.pos"), preset="raw", device="cpu")


def test_the_warning_names_a_rare_unseen_tag(caplog):
    warn_of_unseen(Counter(["INTJ"]), 13_972)
    assert "under 0.1% of the words (1 of 13,972)" in caplog.text and "'INTJ'" in caplog.text
