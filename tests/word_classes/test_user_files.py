"""Tables of word classes, and word lists."""

from collections import Counter

import numpy as np
import pytest

import dcrfae
from dcrfae import InputError, config
from dcrfae.corpus import synthetic
from dcrfae.pipeline.held_out import HeldOut
from dcrfae.word_classes.classifier import Classifier
from dcrfae.word_classes.clustering.word_list import read_word_list
from tests.support import INPUTS, tag_names

PATHS = "00\tthe\t9\n01\ta\t7\n10\tGull\t1\n110\tgull\t3\n111\ttern\t2\n"


@pytest.fixture
def classes(tmp_path):
    def of(table, **keys):
        (tmp_path / "text.txt").write_text("The gull , a tern\n")
        (tmp_path / "table").write_bytes(table.encode())
        corpus = dcrfae.read(tmp_path / "text.txt")
        return " ".join(tag_names(corpus, name="file", file=str(tmp_path / "table"), **keys))

    return of


@pytest.mark.parametrize(
    ("table", "keys", "expected"),
    [
        (PATHS, {}, "00 110 01 111"),
        (PATHS, {"classes": 2}, "0 1 0 1"),
        (PATHS, {"classes": 3}, "00 1 01 1"),
        ("\ufeffthe D\r\n\r\na  D\r\ngull N\r\ntern N", {}, "D N D N"),
        ("the\t3\t0.5\na\t3\t0.2\ngull\t7\t1\nfern\t7\t1\n", {}, "3 7 3 7"),
    ],
)
def test_a_table_of_classes(classes, table, keys, expected):
    assert classes(table, **keys) == expected


@pytest.mark.parametrize(
    ("table", "keys", "cause"),
    [
        ("the D\ngull\n", {}, "table, line 2: 1 columns"),
        ("", {}, "table is empty"),
        ("der D\n", {}, "table has only 0% of the training text's words"),
        (f"bits word count\n{PATHS}", {}, "table, line 1: a paths file has"),
        (f"{PATHS}111\tskua\t2.0\n", {}, "table, line 6: a paths file has"),
        ("the D\n", {"classes": 2}, "cuts a hierarchy"),
    ],
)
def test_a_bad_table_is_refused(classes, table, keys, cause):
    with pytest.raises(InputError, match=cause):
        classes(table, **keys)


@pytest.mark.parametrize(
    "text",
    [
        "NOUN: time café\nVERB: go time\n",
        "\ufeff# mine\r\nnoun:Time,  cafe\u0301,\r\n\r\n  verb : go",
        "NOUN: [time, café]\nVERB: [go]\nPUNCT: [.]\n",
        "NOUN\ttime\nVERB\tgo\nNOUN\tcafé\n",
        "NOUN;time;café;\n;;;\nVERB;go;;\n",
        '"NOUN: time, café",\n"VERB","go"\n',
        "NOUN\uff1atime\uff0ccafé# a note\nVERB: ['go'] #another\n",
    ],
)
def test_a_word_list_as_people_type_it(text, tmp_path):
    (tmp_path / "words").write_bytes(text.encode())
    expected = {"time": "NOUN", "café": "NOUN", "go": "VERB"}
    assert read_word_list(str(tmp_path / "words"), "utf-8") == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("NOUN: gull\nNN: time\n", "words, line 2: 'NN' is no universal tag"),
        ("# nothing\n", "lists no words"),
        ("NOUN: Zeit\n", r"no word of tags\.words occurs"),
    ],
)
def test_a_bad_word_list_is_refused(small, text, cause, tmp_path):
    (tmp_path / "words").write_text(text)
    with pytest.raises(InputError, match=cause):
        tag_names(small, name="clark", words=str(tmp_path / "words"))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("other-commas", {"NOUN": "deck,ferry,harbour", "VERB": "came,left,slept", "DET": "a,the"}),
        ("notes", {"NOUN": "deck,ferry", "ADP": "on,to"}),
        ("two-word-entry", {"NOUN": "học sinh,nhà", "VERB": "học,đi"}),
    ],
)
def test_the_entries_of_a_word_list(name, expected):
    listed = read_word_list(str(INPUTS / f"more/list-{name}.txt"), "utf-8")
    assert listed == {word: tag for tag, words in expected.items() for word in words.split(",")}


def test_a_run_says_which_listed_words_it_found(tmp_path, caplog):
    caplog.set_level("INFO")
    corpus = dcrfae.read(INPUTS / "more/corpus.txt")
    tag_names(corpus, name="clark", words=str(INPUTS / "more/list-notes.txt"))
    assert "Found 4 of the 4 words" in caplog.text
    (tmp_path / "words").write_text("NOUN: ferry, sea-dog\nADJ: grey\nADV:\n")
    tag_names(corpus, name="clark", words=str(tmp_path / "words"))
    assert "found 1 of the 3 words" in caplog.text and "lacks 'grey', 'sea-dog'" in caplog.text
    assert "no listed word of ADJ" in caplog.text and "no word of its own for ADV" in caplog.text


def test_a_few_words_name_all_classes_and_turn_on_the_rules(tmp_path):
    corpus, dev, _ = synthetic.splits().values()
    examples = {}
    for (tag, word), _ in Counter(zip(corpus.upos, corpus.forms, strict=True)).most_common():
        examples.setdefault(tag, []).append(word)
    lines = (f"{tag}: {' '.join(words[:2])}\n" for tag, words in examples.items())
    (tmp_path / "words").write_text("".join(lines))
    keys = {"name": "clark", "classes": 12, "words": str(tmp_path / "words")}

    classifier = Classifier.fit(corpus, config.compose(tags=keys).tags)
    text, marks, _ = classifier.classify(dev)
    named = np.array(classifier.inventory.universal)[text.classes]
    assert (named == np.array(dev.upos)[~marks]).mean() > 0.85

    dcrfae.fit(corpus, model="rules", tags=keys).save(tmp_path / "model")
    parser = dcrfae.load(tmp_path / "model")
    assert HeldOut(dev, parser).accuracies()[0]["all"] > 65
