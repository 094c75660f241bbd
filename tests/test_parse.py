"""python -m dcrfae.parse."""

import pytest

import dcrfae
from dcrfae import config
from dcrfae.parsing import parse_files
from tests import oracles
from tests.support import INPUTS, refusal, succeeds


@pytest.fixture
def parse(model_file, tmp_path):
    """Parses a file in this process, and returns the output's path."""

    def run(source, **settings):
        defaults = {"format": None, "encoding": "utf-8", "max_words": 1000, "device": "cpu"}
        values = {"model": str(model_file), "input": str(source), "trees": {"name": "auto"}}
        values |= defaults | {"output": str(tmp_path / "out.conllu")} | settings
        parse_files(config.typed(config.Parse, values))
        return tmp_path / values["output"]

    return run


def test_from_standard_input_to_standard_output(model_file, tmp_path):
    clean = (INPUTS / "clean.conllu").read_text(encoding="utf-8")
    done = succeeds(
        "parse",
        f"model={model_file}",
        "input=-",
        stdin=clean,
        cwd=tmp_path,
        PYTHONIOENCODING="ascii",
    )
    assert done.stdout == clean and not done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("input=x", "model= is required"),
        ("model=x input=x", "x: no such file"),
        ("mdl=x", "'model'"),
    ],
)
def test_a_mistake_gets_one_line(arguments, cause, tmp_path):
    (line,) = refusal("parse", *arguments.split(), cwd=tmp_path).splitlines()
    assert cause in line


@pytest.mark.parametrize("name", ["clean", "multiword", "one-word", "empty"])
def test_right_trees_come_out_byte_for_byte(parse, name):
    source = INPUTS / f"{name}.conllu"
    assert parse(source).read_bytes() == source.read_bytes()


@pytest.mark.parametrize(
    "name",
    [
        *(f"{n}.conllu" for n in ("cycle", "head-out-of-range", "no-heads", "only-punctuation")),
        *(f"{n}.conllu" for n in ("empty-node", "spaces-in-words", "hash-and-underscore")),
        *("two-roots.conll", "hash-line.txt", "slashes.pos"),
    ],
)
def test_every_sentence_gets_a_tree_and_keeps_its_words(parse, name):
    parsed = dcrfae.read(parse(INPUTS / name))
    assert parsed.forms == dcrfae.read(INPUTS / name).forms
    assert all(oracles.is_tree(map(int, parsed.heads[span])) for span in parsed.spans())


def test_a_failed_parse_leaves_the_output_as_it_was(parse, tmp_path):
    (tmp_path / "out.conllu").write_text("earlier work")
    with pytest.raises(dcrfae.InputError, match="line 6"):
        parse(INPUTS / "bad-columns.conllu")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier work"]


def test_the_output_may_be_the_input(parse, tmp_path):
    source = tmp_path / "out.conllu"
    source.write_bytes((INPUTS / "bom-crlf.conllu").read_bytes())
    assert (
        parse(source).read_text().startswith("# sent_id = a\n1\tThe\t_\tDET\t_\t_\t2\tdep\t_\t_\n")
    )


def test_a_long_sentence_parses_up_to_max_words(parse, tmp_path):
    source = tmp_path / "long.pos"
    source.write_text("ok/ADV\n" + "the/DET gull/NOUN saw/VERB ,/PUNCT it/PRON " * 100)
    assert oracles.is_tree(map(int, dcrfae.read(parse(source)).heads[1:]))
    with pytest.raises(dcrfae.InputError, match=r"long\.pos, line 2: a sentence of 500 words"):
        parse(source, max_words=499)
