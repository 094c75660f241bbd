"""The output for formats that have no comments."""

import pytest
from udtools import Validator

import dcrfae
from tests.support import parse


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("pos", "gulls/NOUN left/VERB\n"),
        ("dp", "gulls\tNOUN\nleft\tVERB\n"),
        ("crfae", "gulls\tleft\nNNS\tVBD\nNOUN\tVERB\n2\t0\n"),
        ("vertical", '<s id="a">\ngulls\tNOUN\tgull\nleft\tVERB\tleave\n</s>\n'),
        ("conll", "1\tgulls\t_\tNOUN\t_\t_\t2\tSBJ\n2\tleft\t_\tVERB\t_\t_\t0\tROOT\n"),
    ],
)
def test_two_files_come_out_as_one_valid_treebank(format, text, model_file, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.{format}").write_text(text)
    output = parse(model_file, tmp_path / f"?.{format}", tmp_path / "out.conllu")
    assert "\n\n# sent_id = b-1-d0178006\n# text = gulls left\n" in output.read_text()
    state = Validator(lang="ud", level=2, output=None).validate_files([str(output)])
    assert not [incident.testid for incident in state.error_tracker]


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("txt", "a e\u0301te\u0301"),
        ("pos", "a/X e\u0301te\u0301/X"),
        ("raw", "a e\u200b\u0301te\u0301"),
    ],
)
def test_decomposed_accents_come_out_composed(format, text, words_file, tmp_path):
    (tmp_path / f"a.{format}").write_text(text, encoding="utf-8")
    output = parse(words_file, tmp_path / f"a.{format}", tmp_path / "out.conllu")
    assert "# text = a \xe9t\xe9\n" in output.read_text(encoding="utf-8")
    assert dcrfae.read(output).forms == ["a", "\xe9t\xe9"]
