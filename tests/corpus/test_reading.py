import gzip

import conllu
import pytest

import dcrfae
from tests.support import INPUTS

CLEAN = (INPUTS / "clean.conllu").read_text(encoding="utf-8")


def content(corpus):
    return corpus.lengths.tolist(), corpus.forms, [t.upper() for t in corpus.upos], corpus.heads


def read(tmp_path, name, text, **options):
    (tmp_path / name).write_bytes(text.encode())
    return dcrfae.read(tmp_path / name, **options)


EXPECTED = (
    [4, 2],
    ["The", "ferry", "left", ".", "Zoë", "waved"],
    ["DET", "NOUN", "VERB", "PUNCT", "PROPN", "VERB"],
    ["2", "3", "0", "3", "2", "0"],
)


@pytest.mark.parametrize(
    "name", ["clean", "bom-crlf", "no-final-newline", "loose-blank-lines", "lower-case-tags"]
)
def test_reads_as_the_clean_file(name):
    assert content(dcrfae.read(INPUTS / f"{name}.conllu")) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \n"),
        CLEAN.replace("\n", "\t\t\n"),
        CLEAN.replace("\t", " \t "),
        CLEAN.replace("_", ""),
        CLEAN.replace("\t_\t_\n", "\n"),
        CLEAN.replace("# a remark", "\ufeff# newdoc\n\n# a remark") + "# the end\n",
    ],
)
def test_forgives_what_editors_and_spreadsheets_do(text, tmp_path):
    assert content(read(tmp_path, "file.CoNLL", text)) == EXPECTED


@pytest.mark.parametrize(
    ("name", "forms"),
    [
        ("multiword.conllu", ["zu", "dem", "Hafen"]),
        ("empty-node.conllu", ["Ane", "too"]),
        ("spaces-in-words.conllu", ["12 500", "học  sinh"]),
        ("hash-and-underscore.conllu", ["#", "nine", "_"]),
        ("hash-line.txt", ["#ferry", "leaves", "today", "two", "spaces", "here"]),
        ("slashes.pos", ["1/2", "cup", "and/or", "more"]),
        ("empty.conllu", []),
    ],
)
def test_words(name, forms):
    assert dcrfae.read(INPUTS / name).forms == forms


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("bad-columns.conllu", "line 6: 8 columns where the file has 10"),
        ("spaces-for-tabs.conllu", "line 1: columns must be separated by tabs"),
        ("missing-blank-line.conllu", "line 5: word ids start again"),
        ("latin1.conllu", "line 6: not UTF-8.*encoding="),
        ("README.md", "the suffix names no format; set format="),
        ("nothing*.conllu", "no such file"),
    ],
)
def test_refusals(name, cause):
    with pytest.raises(dcrfae.InputError, match=cause) as refusal:
        dcrfae.read(INPUTS / name)
    assert name in str(refusal.value)


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("dp", "The\tDT\t2\nferry\tNN\t0\n\nGo\tVB\t0\n"),
        ("dp", "The\tDT\t2\tNMOD\nferry\tNN\t0\tROOT\n\nGo\tVB\t0\tROOT\n"),
        ("crfae", "The\tferry\nDT\tNN\nDET\tNOUN\n2\t0\n\nGo\nVB\nVERB\n0\n"),
        ("pos", "The/DT ferry/NN\nGo/VB\n"),
    ],
)
def test_other_formats(format, text, tmp_path):
    corpus = read(tmp_path, "file.txt", text, format=format)
    assert corpus.lengths.tolist() == [2, 1]
    assert (corpus.forms, corpus.xpos) == (["The", "ferry", "Go"], ["DT", "NN", "VB"])
    assert corpus.heads == (["_"] * 3 if format == "pos" else ["2", "0", "0"])


@pytest.mark.parametrize(
    ("format", "text", "cause"),
    [
        ("conllu", CLEAN.replace("3\tleft", "4\tleft"), "line 4: the word id is '4' where 3"),
        ("dp", "word\ttag\thead\nGo\tVB\t0\n", "line 1: the head 'head' is no number"),
        ("dp", "The\tDT\t2\nferry\tNN\n", "line 2: 2 columns where the file has 3"),
        ("crfae", "a\tb\nDT\nDET\tNOUN\n2\t0\n", "line 2: 1 columns for 2 words"),
        ("crfae", "\na\nDT\n0\n", "line 2: a sentence of 3 lines"),
        ("pos", "Go/VB\nthe ferry/NN\n", "line 2: 'the' is not of the form word/TAG"),
    ],
)
def test_malformed_files_name_line_and_cause(format, text, cause, tmp_path):
    with pytest.raises(dcrfae.InputError, match=cause):
        read(tmp_path, "file", text, format=format)


def test_encodings(tmp_path):
    assert content(dcrfae.read(INPUTS / "latin1.conllu", encoding="latin-1")) == EXPECTED
    (tmp_path / "late.txt").write_bytes(b"some words\n" * 5000 + b"Zo\xeb\n")
    with pytest.raises(dcrfae.InputError, match="line 5001: not UTF-8"):
        dcrfae.read(tmp_path / "late.txt")
    with pytest.raises(dcrfae.InputError, match="unknown encoding 'hex'"):
        dcrfae.read(tmp_path / "late.txt", encoding="hex")


def test_gzip_lists_and_globs(tmp_path):
    packed = gzip.compress(CLEAN.encode())
    (tmp_path / "a[1].conllu.gz").write_bytes(packed)
    (tmp_path / "b.pos").write_text("Go/VERB")
    assert content(dcrfae.read(tmp_path / "a[1].conllu.gz")) == EXPECTED
    assert dcrfae.read(f"{tmp_path}/*").forms == [*EXPECTED[1], "Go"]
    assert dcrfae.read([tmp_path / "b.pos", f"{tmp_path}/a*"]).forms == ["Go", *EXPECTED[1]]
    (tmp_path / "cut.conllu.gz").write_bytes(packed[:-9])
    with pytest.raises(dcrfae.InputError, match=r"cut\.conllu\.gz: .*ended before"):
        dcrfae.read(tmp_path / "cut.conllu.gz")


def test_agrees_with_the_conllu_package(treebanks):
    path = treebanks("ud2") / "english/dev.conllu"
    sentences = [
        [token for token in sentence if isinstance(token["id"], int)]
        for sentence in conllu.parse(path.read_text(encoding="utf-8"))
    ]
    words = [token for sentence in sentences for token in sentence]
    columns = ([str(token[key]) for token in words] for key in ("form", "upos", "head"))
    assert content(dcrfae.read(path)) == (list(map(len, sentences)), *columns)


@pytest.mark.parametrize("space", ["\t", "  ", "\u00a0", "\u3000"])
def test_any_white_space_separates_the_words_of_text(space, tmp_path):
    (tmp_path / "a.pos").write_text(f"gulls/NOUN{space}left/VERB{space}\n", encoding="utf-8")
    assert dcrfae.read(tmp_path / "a.pos").forms == ["gulls", "left"]
