"""Where the sentences of running text end."""

import pytest

import dcrfae
from tests.support import INPUTS


@pytest.mark.parametrize(("opening", "closing"), [(":(", ":)"), ('6"', '7"'), ("<", ">")])
def test_stray_marks_do_not_join_sentences(opening, closing, tmp_path):
    (tmp_path / "a.raw").write_text(f"A {opening} b. " + "We slept. " * 50 + f"A {closing} b.")
    assert len(dcrfae.read(tmp_path / "a.raw")) == 52


def test_words_that_english_abbreviates_end_sentences_in_other_languages():
    assert dcrfae.read(INPUTS / "more/english-abbreviations.raw").lengths.tolist() == [5, 3, 4, 4]


def test_a_line_break_ends_no_sentence():
    assert dcrfae.read(INPUTS / "more/stray-bracket.raw").lengths.tolist() == [8, 3, 3, 4]


def test_web_text_with_no_blank_lines(treebanks, tmp_path):
    lines = (treebanks("ud2") / "english/dev.conllu").read_text(encoding="utf-8").split("\n")
    texts = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    (tmp_path / "a.raw").write_text("\n".join(texts), encoding="utf-8")
    assert 0.7 < len(dcrfae.read(tmp_path / "a.raw")) / len(texts) < 1.1  # many have no final mark
