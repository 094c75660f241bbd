"""Python and the commands give the same result from the same text."""

import pytest

import dcrfae
from dcrfae import InputError
from tests.support import conllu, parse, succeeds, write_conllu

TEXT = "Anak-anak saw the boat:the gulls\nleft. 我们见了朋友。他走了。"
TEXT += "\n\nA heading\n\nThe sea-dog left.\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It has a run whose tokeniser has a stop of the user's, and has learned the hyphen."""
    folder = tmp_path_factory.mktemp("process")
    (folder / "text.raw").write_text(TEXT, encoding="utf-8")
    conllu(folder / "few.conllu", "anak-anak/NOUN/2/nsubj left/VERB/0/root")
    keys = "data.train=text.raw", "data.annotated=few.conllu", "text.stops=:", "+preset=universal"
    succeeds("train", *keys, "out=run", cwd=folder)
    return folder


@pytest.mark.parametrize("keys", [{}, {"confidence": True, "draft": False}], ids=str)
def test_running_text_is_parsed_as_the_command_parses_it(keys, folder, tmp_path):
    parser, file = dcrfae.load(folder / "run/model"), folder / "text.raw"
    expected = parse(folder / "run/model", file, tmp_path / "o.conllu", **keys).read_text()
    parsed = parser.process(TEXT, **keys)
    assert parsed[0].words == ["Anak-anak", "saw", "the", "boat", ":"] and len(parsed) == 6
    assert parsed.to_conllu() == expected
    assert parser.process(dcrfae.read(file), **keys).to_conllu() == expected
    assert parser.process(TEXT.replace("\n", "\r\n"), **keys).to_conllu() == expected


def test_a_sentence_on_each_line_is_split_again_too(folder, tmp_path):
    model, file = folder / "run/model", folder / "text.raw"
    expected = parse(model, file, tmp_path / "o.conllu", format="lines").read_text()
    assert dcrfae.load(model).process(dcrfae.read(file, format="lines")).to_conllu() == expected


def test_fit_learns_the_tokeniser_and_the_model_of_the_command(folder, tmp_path):
    text, few = dcrfae.read(folder / "text.raw"), dcrfae.read(folder / "few.conllu")
    dcrfae.fit(text, annotated=few, preset="universal", text={"stops": ":"}).save(
        tmp_path / "model"
    )
    assert (tmp_path / "model").read_bytes() == (folder / "run/model").read_bytes()


@pytest.mark.parametrize("keep", [False, True])
@pytest.mark.parametrize("model", ["model_file", "words_file"])
def test_a_corpus_is_parsed_as_its_file_is(model, keep, small, request, tmp_path):
    some = small[100:110]
    half = some.with_columns(head=[h if n % 2 else "_" for n, h in enumerate(some.heads)])
    path, file = write_conllu(tmp_path / "in.conllu", half), request.getfixturevalue(model)
    expected = parse(file, path, tmp_path / "out.conllu", keep=keep).read_text()
    assert dcrfae.load(file).process(dcrfae.read(path), keep=keep).to_conllu() == expected


def test_an_ensemble_opens_in_python(model_file, universal_file, small, tmp_path):
    path, models = write_conllu(tmp_path / "in.conllu", small[:9]), [model_file, universal_file]
    succeeds(
        "parse",
        f"model=[{model_file},{universal_file}]",
        "input=in.conllu",
        "output=o.conllu",
        cwd=tmp_path,
    )
    ensemble = dcrfae.load(models)
    parsed = ensemble.process(dcrfae.read(path))
    assert parsed.to_conllu() == (tmp_path / "o.conllu").read_text() and "nsubj" in parsed.relations
    assert ensemble.parse_corpus(small[:9]) == [sentence.heads for sentence in parsed]
    with pytest.raises(InputError, match="each member of an ensemble"):
        ensemble.save(tmp_path / "model")


def test_odd_input_gets_an_empty_corpus_or_one_line(words_file, model_file):
    parser = dcrfae.load(words_file)
    assert parser.process(" \n").to_conllu() == "" and parser.process("?!")[0].heads[0] == 0
    for source, cause in (("word " * 31, "more than max_words=30"), (["a"], "takes a string")):
        with pytest.raises(InputError, match=cause):
            parser.process(source, max_words=30)
    with pytest.raises(InputError, match="the text has no tags"):
        dcrfae.load(model_file).process("Gulls left.")
