"""Files with other columns than CoNLL-U's, and files that are not what their suffix says."""

import pytest

import dcrfae
from dcrfae import InputError
from tests.support import INPUTS, parse

MORE = INPUTS / "more"
WORDS = ["The", "ferry", "left"]


def rows(*ids):
    return "".join(f"{own}\tw\t_\tNOUN\t_\t_\t0\troot\t_\t_\n" for own in ids)


def written(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / name


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("decimal-ids.conllu", r"line 1: the word id is '1\.0'"),
        ("seven-columns.conll", "line 1: 7 columns"),
        ("vertical.dp", "line 1: .*format=vertical"),
        ("sheet-quoted-cells.conllu", "line 2: a spreadsheet has quoted the cells"),
        ("sheet-quoted-comment.conllu", "line 1: a spreadsheet has quoted the cells"),
        ("utf16-no-mark.txt", "line 1: a NUL.*encoding=utf-16-le"),
    ],
)
def test_a_refused_file_stays_as_it_was(name, cause, model_file, tmp_path):
    source = tmp_path / name
    source.write_bytes((MORE / name).read_bytes())
    with pytest.raises(InputError, match=cause):
        parse(model_file, source, source)
    assert source.read_bytes() == (MORE / name).read_bytes()


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.conllu", rows("1.1", "1.2"), r"line 1: the word id is '1\.1'"),
        ("a.conllu", rows("1-1", "1-2"), "line 2: the id '1-2' needs a word 2"),
        ("a.conllu", rows("0.1") + "\n" + rows(1), r"line 1: the id '0\.1' needs a word"),
        ("a.conllu", rows(1, "2.0"), r"line 2: the word id is '2\.0'"),
        ("a.conllu", rows(1, "2-3", 2), "line 2: the id '2-3' needs a word 3"),
        ("a.conllu", rows(1, "1-2", 2), "line 2: the word id is '1-2'"),
        ("a.conllu", rows('"1"'), "spreadsheet"),
        ("a.conllu", rows(1).replace("NOUN", '"NOUN"'), "spreadsheet"),
        ("a.conllu", rows(1, 2).replace("2\tw", '2\t","'), "line 2: a spreadsheet"),
        ("a.conllu", rows(1).replace("\n", "\tB-PER\n"), "line 1: 11 columns"),
        ("a.conllu", "# global.columns = ID UPOS\n1\tX\n", "must name FORM"),
        ("a.dp", '""""\tPUNCT\t0\n', "spreadsheet"),
        ("a.dp", "The\tDT\tthe\n", "format=vertical"),
        ("a.vertical", "The\tDT\tthe\nferry\tNN\n", "line 2: 2 columns where the file has 3"),
    ],
)
def test_no_row_is_dropped_or_misread(name, text, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        dcrfae.read(written(tmp_path, name, text))


def test_a_word_may_have_quotation_marks_of_its_own(tmp_path):
    text = '# text = "," "w"\n' + rows(1, 2).replace("w", '","', 1).replace("\tw", '\t"w"')
    assert dcrfae.read(written(tmp_path, "a.conllu", text)).forms == ['","', '"w"']


@pytest.mark.parametrize("name", ["a.conllu", "a.conllup"])
def test_conllu_plus_keeps_all_its_columns(name, model_file, tmp_path):
    text = (MORE / "plus-ten-columns.conllu").read_text(encoding="utf-8")
    source = written(tmp_path, name, text)
    assert (dcrfae.read(source).heads, dcrfae.read(source).xpos) == (["2", "3", "0"], ["_"] * 3)
    expected = text.replace("det", "dep").replace("nsubj", "dep")
    assert parse(model_file, source, source, overwrite=True, draft=False).read_text() == expected


def test_conllu_plus_gains_the_columns_of_a_tree(model_file, tmp_path):
    head = "# global.columns = FORM ID UPOS NER"
    written(tmp_path, "a.conllu", f"{head}\nxy\t1-2\t_\t_\n#\t1\tNOUN\tB\ny\t2\tVERB\tO\n")
    written(tmp_path, "b.conllu", rows(1))
    output = parse(model_file, tmp_path / "?.conllu", tmp_path / "out.conllu", draft=False)
    assert output.read_text().startswith(
        f"{head} HEAD DEPREL\nxy\t1-2\t_\t_\t_\t_\n"
        "#\t1\tNOUN\tB\t2\tdep\ny\t2\tVERB\tO\t0\troot\n\n"
    )
    assert dcrfae.read(output).forms == ["#", "y", "w"]


def test_conll_2009(model_file, tmp_path):
    text = (MORE / "conll-2009.conll").read_text().strip()
    predicted = "1\tGo\t_\tgo\t_\tVB\t_\t_\t0\t0\tROOT\tROOT\tY\tgo.01\tA1\n"
    source = written(tmp_path, "a.conll", f"{text}\n\n{predicted}")
    corpus = dcrfae.read(source)
    assert (corpus.forms, corpus.xpos) == ([*WORDS, "Go"], ["DT", "NN", "VBD", "VB"])
    assert corpus.heads == ["2", "3", "0", "0"]
    assert "\tPred=go.01|Apred1=A1\n" in parse(model_file, source, tmp_path / "o").read_text()


@pytest.mark.parametrize(
    "text",
    [
        (MORE / "vertical.dp").read_text() * 2,
        '<doc id="1">\n' + '<s n="1">\nThe\nferry\n<g/>\n\nleft\n</s>\n' * 2 + "</doc>\n",
        "The\tDT\nferry\tNN\nleft\tSENT\n" * 2,
        "The\nferry\nleft\n\n" * 2,
    ],
)
def test_a_word_a_line(text, tmp_path):
    corpus = dcrfae.read(written(tmp_path, "a", text), format="vertical")
    assert (corpus.forms, corpus.lengths.tolist()) == (WORDS * 2, [3, 3])


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ((MORE / "treebank.conllu.txt").read_text(), "conllu"),
        ((MORE / "word-a-line.txt").read_text(), "vertical"),
        ((MORE / "vertical.dp").read_text(), "vertical"),
        ((MORE / "word-slash-tag.txt").read_text(), "pos"),
        ((MORE / "numbered-lines.txt").read_text(), "numbered"),
        ("1. The ferry left .\n2. We slept .\n", "numbered"),
        ("The\tDT\t2\nferry\tNN\t3\nleft\tVBD\t0\n", "dp"),
        ("The\tferry\tleft\nDT\tNN\tVBD\nDET\tNOUN\tVERB\n2\t3\t0\n", "crfae"),
    ],
)
def test_a_txt_file_of_another_format_is_told_the_one_that_reads_it(text, format, tmp_path, caplog):
    source = written(tmp_path, "a.txt", text)
    dcrfae.read(source)
    (warning,) = caplog.messages
    assert "not a tokenised sentence a line" in warning and f"format={format} " in warning
    assert dcrfae.read(source, format=format).forms[:3] == WORDS


def test_tokenised_text_gets_no_warning(tmp_path, caplog):
    dcrfae.read(written(tmp_path, "a.txt", "12 gulls and/or terns left .\n3 came .\nYes\n"))
    assert not caplog.messages


def test_numbered_lines_may_look_untokenised(tmp_path, caplog):
    dcrfae.read(written(tmp_path, "a.numbered", "1\tThe ferry left.\n"))
    assert "looks untokenised" in caplog.text


def test_dropped_empty_nodes_are_reported(model_file, tmp_path, caplog):
    output = parse(model_file, INPUTS / "empty-node.conllu", tmp_path / "out.conllu")
    assert "(sentences that had them: 1)" in caplog.text and ".1\t" not in output.read_text()
