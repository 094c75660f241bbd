"""The sentences and words of untokenised text."""

import pytest

import dcrfae
from dcrfae import Corpus, InputError
from dcrfae.formats.reading import read_corpus
from dcrfae.tokeniser.tokeniser import Tokeniser
from tests.support import INPUTS


def shown(corpus):
    return " | ".join(" ".join(sentence.words) for sentence in corpus)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "stray-bracket",
            {},
            "We lost : ( | The ferry left . | We slept . | Nobody came . | We won : )",
        ),
        ("invisible-marks", {}, "הסירה יצאה . | הילדים באו . | The ferry left ."),
        ("khmer-burmese", {}, "ទូក ចេញ ហើយ ។ | ក្មេង មក ផ្ទះ ។ | လှေ ထွက် တယ် ။ | ကလေး လာ တယ် ။"),
        ("tibetan", {}, "ང ་ ཁྱིམ ་ ལ ་ འགྲོ ། | ཁོ ་ ཆུ ་ འཐུང ་ ། | ཉི ་ མ ་ ཤར །"),
        ("amharic-typed-stop", {}, "ጀልባው ሄደ ፡፡ | ልጆቹ መጡ ፡፡ | ውሃ አለ ፡፡"),
        ("glottal-apostrophe", {"letters": "'-"}, "K'o jun tz'i' pa ja . | 'Oku lelei 'a e vaka ."),
        ("reduplication", {"letters": "'-"}, "Anak-anak itu berjalan-jalan ."),
    ],
)
def test_awkward_files(name, text, expected, caplog):
    assert shown(dcrfae.read(INPUTS / f"more/{name}.raw", text=text)) == expected
    assert not caplog.text


@pytest.mark.parametrize(
    ("written", "text", "expected"),
    [
        ("We met\nAnn (a nurse)\nin Rome.", {}, "We met Ann ( a nurse ) in Rome ."),
        ("Dr. Ali and J. Gull came... Why?", {}, "Dr . Ali and J . Gull came ... | Why ?"),
        ("Er kam z.B. Montag. Gut.", {"language": "de"}, "Er kam z.B . Montag . | Gut ."),
        ("Τι κάνεις; Καλά.", {"language": "el"}, "Τι κάνεις ; | Καλά ."),
        ("ภาษาไทยง่าย. 我们学习。", {}, "ภาษา ไทย ง่าย . | 我们 学习 。"),
        ("😀 3월에 왔다. 𝒜b left.", {}, "😀 3월에 왔다 . | 𝒜b left ."),
        ("می\u200cروم \u200c fe\u00adrry\u2060.", {}, "می\u200cروم ferry ."),
        ("at 3:30 we left: we slept]", {"stops": ":]"}, "at 3:30 we left : | we slept ]"),
        ("a: b:: c::", {"stops": "::"}, "a : b :: | c ::"),
        ("it was 3.5. we left.", {"stops": "."}, "it was 3.5 . | we left ."),
        ("a-b - c--d pre- e.", {"letters": "-"}, "a-b - c -- d pre- e ."),
        ("Ti !gâi ^a. Ti.", {"letters": "!^\\"}, "Ti !gâi ^a . | Ti ."),
    ],
)
def test_boundaries(written, text, expected, tmp_path):
    (tmp_path / "a.raw").write_text(written, encoding="utf-8")
    assert shown(dcrfae.read(tmp_path / "a.raw", text=text)) == expected


def test_text_with_no_stops_is_told_of_format_lines(caplog):
    path = INPUTS / "more/line-a-sentence.raw"
    assert dcrfae.read(path, format="lines").lengths.tolist() == [3, 4, 3] and not caplog.text
    assert len(dcrfae.read(path)) == 1
    assert "text.stops" in caplog.text and "format=lines" in caplog.text


@pytest.mark.parametrize(
    ("line", "warns"),
    [
        *((line, True) for line in ("ጀልባው ሄደ።", "ទូកចេញហើយ។", "ཉི་མ་ཤར།", "你好吗？", "وہ آیا۔")),
        ("ภาษาไทยง่ายภาษาไทยง่ายภาษาไทยง่าย", True),
        *((line, False) for line in ("ጀልባው ሄደ ።", "你 好 吗 ？", "Why ?! No ...")),
    ],
)
def test_untokenised_lines_get_a_hint_in_any_script(line, warns, tmp_path, caplog):
    (tmp_path / "a.txt").write_text(f"{line}\n" * 3, encoding="utf-8")
    dcrfae.read(tmp_path / "a.txt")
    assert ("looks untokenised" in caplog.text and "format=lines" in caplog.text) == warns


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ({"language": "Turkish"}, "a code such as tr"),
        ({"letter": "-"}, "letters"),
        ({"stops": 1}, "a string"),
        ({"letters": "-:", "stops": ":"}, "both have the mark :"),
        ("tr", "a dict"),
    ],
)
def test_wrong_text_keys(text, cause):
    with pytest.raises(InputError, match=cause):
        dcrfae.read(INPUTS / "more/tibetan.raw", text=text)


@pytest.mark.parametrize(
    ("annotated", "expected"),
    [
        ("- xam-xam , - na . -", "- a-b - ' c ' ."),
        ("e-mail a - b c - d e - f", "- a - b - ' c ' ."),
        ("tz'i' 'a", "- a - b - 'c' ."),
        ("tz'i' ' a '", "- a - b - ' c ' ."),
    ],
)
def test_annotated_sentences_show_which_marks_belong_to_words(annotated, expected, tmp_path):
    (tmp_path / "a.raw").write_text("-a-b - 'c'.")
    tokeniser = Tokeniser().fit(Corpus.from_lists([annotated.split()]))
    assert shown(read_corpus(tmp_path / "a.raw", None, "utf-8", tokeniser)) == expected


@pytest.mark.parametrize(("opening", "closing"), [(":(", ":)"), ('6"', '7"'), ("<", ">")])
def test_stray_marks_do_not_join_sentences(opening, closing, tmp_path):
    (tmp_path / "a.raw").write_text(f"A {opening} b. " + "We slept. " * 50 + f"A {closing} b.")
    assert len(dcrfae.read(tmp_path / "a.raw")) == 52


def test_words_that_english_abbreviates_end_sentences_in_other_languages():
    assert dcrfae.read(INPUTS / "more/english-abbreviations.raw").lengths.tolist() == [5, 3, 4, 4]


def test_web_text_with_no_blank_lines(treebanks, tmp_path):
    lines = (treebanks("ud2") / "english/dev.conllu").read_text(encoding="utf-8").split("\n")
    texts = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    (tmp_path / "a.raw").write_text("\n".join(texts), encoding="utf-8")
    assert 0.7 < len(dcrfae.read(tmp_path / "a.raw")) / len(texts) < 1.1  # many have no final mark
