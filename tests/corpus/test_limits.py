"""Lines and sentences that are too long."""

import gzip
import tracemalloc

import pytest

import dcrfae
from dcrfae import InputError, config
from dcrfae.formats.reading import FORMATS
from dcrfae.runs import splits


def packed(tmp_path, content):
    (tmp_path / "big.gz").write_bytes(gzip.compress(content, 1))
    return tmp_path / "big.gz"


@pytest.mark.parametrize("format", FORMATS)
def test_a_line_of_ten_million_words_is_never_held_whole(format, tmp_path):
    source = packed(tmp_path, b"\n" + b"gull/N tern/N " * 5_000_000)
    tracemalloc.start()
    try:
        cause = "this is not" if format in ("flextext", "eaf") else "a (line|sentence) of more than"
        with pytest.raises(InputError, match=rf"big\.gz, line 2: {cause}"):
            dcrfae.read(source, format=format)
        assert tracemalloc.get_traced_memory()[1] < 50_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("format", "unit"),
    [
        *((format, b"a\tN\n") for format in ("conllu", "dp", "crfae", "vertical", "raw")),
        ("txt", b"a "),
        ("pos", b"a/N "),
        ("raw", b"a,"),
    ],
)
def test_a_sentence_past_the_ceiling_is_refused(format, unit, tmp_path):
    with pytest.raises(InputError, match="line 1: a sentence of more than 100,000"):
        dcrfae.read(packed(tmp_path, unit * 300_000), format=format)


@pytest.mark.parametrize(
    ("format", "unit"), [("txt", b"a "), ("raw", b"a "), ("dp", b"a\tN\t0\n"), ("pos", b"a/N ")]
)
def test_a_sentence_of_20000_words_is_read(format, unit, tmp_path):
    assert dcrfae.read(packed(tmp_path, unit * 20_000), format=format).lengths.tolist() == [20_000]


def test_running_text_may_be_one_line_of_any_length(tmp_path):
    word = "W" + "o" * 990
    source = packed(tmp_path, f"{word} left. ".encode() * 9000 + b"\nThe end.")
    corpus = dcrfae.read(source, format="raw")
    assert corpus.forms == [word, "left", "."] * 9000 + ["The", "end", "."]
    assert set(corpus.lengths) == {3} and corpus.lines[-4:].tolist() == [1, 2, 2, 2]


@pytest.mark.parametrize("split", ["dev", "test"])
def test_max_words_limits_dev_and_test_but_not_the_training_file(split, tmp_path):
    (tmp_path / "a.dp").write_text("a\tN\t0\n\n" + "a\tN\t0\n" * 5)
    data = dict.fromkeys(("train", split), str(tmp_path / "a.dp"))
    with pytest.raises(InputError, match="line 3: a sentence of 5 words, more than max_words=4"):
        splits.load(config.compose(data=data, max_words=4))
    assert (
        len(splits.load(config.compose(data={"train": data["train"]}, max_words=4))["train"]) == 2
    )
