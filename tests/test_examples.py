"""The programs of examples/, as a user runs them."""

import ast
import re
from pathlib import Path

import pytest

import dcrfae
from dcrfae.corpus import synthetic
from tests.processes import python
from tests.support import write_conllu

EXAMPLES = Path(__file__).parents[1] / "examples"


def figures(name, tmp_path):
    files = [
        write_conllu(tmp_path / f"{s}.conllu", synthetic.sentences(s)) for s in ("train", "dev")
    ]
    done = python(EXAMPLES / f"{name}.py", *files)
    assert done.returncode == 0, done.stderr
    return [float(number) for number in re.findall(r"\d+\.\d+", done.stdout)]


def test_the_bilstm_learns_the_synthetic_grammar(tmp_path):
    assert figures("bilstm_encoder", tmp_path)[0] > 90


def test_the_decoder_of_words_learns_the_synthetic_grammar(tmp_path):
    assert figures("word_decoder", tmp_path)[0] > 90


def test_the_new_corruption_trains(tmp_path):
    assert figures("masking_corruption", tmp_path)[0] > 90


def test_the_regulariser_lowers_the_entropy(tmp_path):
    _, entropy, accuracy, regularised = figures("entropy_regulariser", tmp_path)
    assert regularised < 0.8 * entropy and accuracy > 50


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.stem)
def test_it_uses_only_public_names(path):
    source = path.read_text(encoding="utf-8")
    assert "from dcrfae" not in source
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute):
            assert node.attr == "__init__" or not node.attr.startswith("_")
            if getattr(node.value, "id", None) == "dcrfae":
                assert node.attr in dcrfae.__all__
