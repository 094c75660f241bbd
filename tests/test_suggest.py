"""`dcrfae suggest`."""

import pytest

import dcrfae
from dcrfae import InputError, config
from dcrfae.commands.suggest import suggest_files
from tests.support import conllu, succeeds, with_columns, write_conllu


def suggest(model, source, output, **settings):
    files = {"model": str(model), "input": str(source), "output": str(output)}
    options = {"format": None, "encoding": "utf-8", "max_words": 1000, "overwrite": False}
    options |= {"words": 300, "pick": "useful", "seed": 0, "confidence": False}
    suggest_files(config.typed(config.Suggest, files | options | settings))
    return dcrfae.read(output)


@pytest.fixture
def source(small, tmp_path):
    """Each sentence twice, and with no trees."""
    text = small[:30] + small[:30]
    return write_conllu(tmp_path / "in.conllu", with_columns(text, [None] * len(text.forms)))


@pytest.mark.parametrize("pick", ["useful", "random"])
def test_it_fills_its_budget_with_parsed_sentences(universal_file, source, tmp_path, pick):
    chosen = suggest(universal_file, source, tmp_path / "next.conllu", words=50, pick=pick)
    assert 45 <= len(chosen.forms) <= 50
    parses = dcrfae.load(universal_file).annotate_corpus(chosen)
    assert [(s.heads, s.relations) for s in chosen] == [(p.heads, p.relations) for p in parses]


@pytest.mark.parametrize("pick", ["useful", "random"])
def test_it_skips_annotated_sentences_and_repeats(universal_file, small, source, tmp_path, pick):
    chosen = suggest(universal_file, source, tmp_path / "next.conllu", words=9999, pick=pick)
    new = {tuple(s.words) for s in small[:30]} - {tuple(s.words) for s in small[:5]}
    assert sorted(tuple(s.words) for s in chosen) == sorted(new)


def test_it_prefers_what_the_parser_doubts(universal_file, tmp_path):
    easy = "the/DET/_/_ old/ADJ/_/_ dog/NOUN/_/_ barks/VERB/_/_"
    hard = "a/X/_/_ b/SYM/_/_ c/X/_/_ d/NUM/_/_"
    source = conllu(tmp_path / "in.conllu", easy, hard)
    assert suggest(universal_file, source, tmp_path / "next.conllu", words=4).forms == list("abcd")


def test_it_does_not_write_over_corrections(universal_file, source, tmp_path):
    output = tmp_path / "next.conllu"
    suggest(universal_file, source, output)
    suggest(universal_file, source, output)
    output.write_text("corrected")
    with pytest.raises(InputError, match="may hold your corrections"):
        suggest(universal_file, source, output)
    assert output.read_text() == "corrected"
    assert len(suggest(universal_file, source, output, overwrite=True))


def test_it_says_when_nothing_is_left(universal_file, small, tmp_path):
    source = write_conllu(tmp_path / "in.conllu", small[:5])
    with pytest.raises(InputError, match="no sentence of at most words=300 words"):
        suggest(universal_file, source, tmp_path / "next.conllu")


def test_the_command_takes_any_model_and_numbers_sentences_as_in_the_input(model_file, tmp_path):
    (tmp_path / "in.pos").write_text("the/DT old/JJ dog/NN barks/VBZ\nthe/DT dog/NN\n")
    done = succeeds("suggest", f"model={model_file}", "input=in.pos", "words=3", cwd=tmp_path)
    assert done.stdout.startswith("# sent_id = 2\n# text = the dog\n")
