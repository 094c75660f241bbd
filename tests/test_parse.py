"""python -m dcrfae.parse."""

import re
from functools import partial

import pytest

import dcrfae
from tests import oracles, support
from tests.support import INPUTS, refusal, succeeds


@pytest.fixture
def parse(model_file, tmp_path):
    return partial(support.parse, model_file, output=tmp_path / "out.conllu")


def test_from_standard_input_to_standard_output(model_file, tmp_path):
    clean = (INPUTS / "clean.conllu").read_text(encoding="utf-8")
    done = succeeds(
        "parse",
        f"model={model_file}",
        "input=-",
        "draft=false",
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
    assert parse(source, draft=False).read_bytes() == source.read_bytes()


@pytest.mark.parametrize(
    "name",
    [
        *(f"{n}.conllu" for n in ("cycle", "head-out-of-range", "no-heads", "only-punctuation")),
        *(f"{n}.conllu" for n in ("empty-node", "spaces-in-words", "hash-and-underscore")),
        *("two-roots.conll", "slashes.pos"),
    ],
)
def test_every_sentence_gets_a_tree_and_keeps_its_words(parse, name):
    parsed = dcrfae.read(parse(INPUTS / name))
    assert parsed.forms == dcrfae.read(INPUTS / name).forms
    assert all(oracles.is_tree(map(int, parsed.heads[span])) for span in parsed.spans())


def test_a_failed_parse_leaves_the_output_as_it_was(parse, tmp_path):
    (tmp_path / "out.conllu").write_text("earlier work")
    with pytest.raises(dcrfae.InputError, match="line 6"):
        parse(INPUTS / "bad-columns.conllu", overwrite=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier work"]


def test_the_output_may_be_the_input(parse, tmp_path):
    source = tmp_path / "out.conllu"
    source.write_bytes((INPUTS / "bom-crlf.conllu").read_bytes())
    written = parse(source, overwrite=True, draft=False).read_text()
    assert written.startswith("# sent_id = a\n1\tThe\t_\tDET\t_\t_\t2\tdep\t_\t_\n")


def test_a_long_sentence_parses_up_to_max_words(parse, tmp_path):
    source = tmp_path / "long.pos"
    source.write_text("ok/ADV\n" + "the/DET gull/NOUN saw/VERB ,/PUNCT it/PRON " * 100)
    output = parse(source, confidence=True)
    assert oracles.is_tree(map(int, dcrfae.read(output).heads[1:]))
    values = [float(v) for v in re.findall("Confidence=(.*)", output.read_text())]
    assert len(values) == 401 and all(0 <= value <= 1 for value in values)
    with pytest.raises(dcrfae.InputError, match=r"long\.pos, line 2: a sentence of 500 words"):
        parse(source, max_words=499)


def test_confidence_is_the_posterior_of_enumeration(parse, model_file, tmp_path):
    source = tmp_path / "in.conllu"
    tags = "NOUN", "PUNCT", "NOUN", "ADV", "NOUN"
    rows = (f"{n}\tw\t_\t{tag}\t_\t_\t_\t_\t_\tA=b|Confidence=9\n" for n, tag in enumerate(tags, 1))
    source.write_text("".join(rows).replace("|Confidence=9\n3", "\n3"))
    rows = [
        line.split("\t") for line in parse(source, confidence=True).read_text().split("\n")[1:6]
    ]
    assert rows.pop(1)[9] == "A=b", "punctuation is attached by rule"

    parser = dcrfae.load(model_file, device="cpu")
    scores = (
        parser.steps[-1]
        .model.learned_scores(
            support.whole(parser.steps[-1].classifier.classify(dcrfae.read(source)).text)
        )
        .arcs
    )
    posteriors = oracles.arc_marginals(scores[0].detach(), 4)
    for child, row in enumerate(rows, 1):
        expected = float(posteriors["01345".index(row[6]), child])
        assert float(row[9].removeprefix("A=b|Confidence=")) == pytest.approx(expected, abs=1e-4)


def test_a_file_of_many_parts_gets_one_warning_and_the_trees_of_one(parse, tmp_path, caplog):
    source = tmp_path / "many.pos"
    source.write_text("oh/INTJ ,/PUNCT gulls/NOUN left/VERB\n" * 6000)
    assert len(set(re.sub("# sent_id.*", "", parse(source).read_text()).split("\n\n")[:-1])) == 1
    (warning,) = caplog.messages
    assert "25.0% of the words (6,000 of 24,000)" in warning and warning.endswith("'INTJ'")
