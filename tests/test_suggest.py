"""`dcrfae suggest`."""

import re

import pytest

import dcrfae
from dcrfae import InputError, config
from dcrfae.commands.suggest import suggest_files
from tests.support import conllu, parse, succeeds, with_columns, write_conllu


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
    output.write_text("corrected")
    with pytest.raises(InputError, match="may hold your corrections"):
        suggest(universal_file, source, output)
    assert output.read_text() == "corrected"
    assert len(suggest(universal_file, source, output, overwrite=True))


def test_it_says_when_nothing_is_left(universal_file, small, tmp_path):
    source = write_conllu(tmp_path / "in.conllu", small[:5])
    with pytest.raises(InputError, match="no sentence of at most words=300 words"):
        suggest(universal_file, source, tmp_path / "next.conllu")


def test_the_command_takes_any_model(model_file, tmp_path):
    (tmp_path / "in.pos").write_text("the/DT old/JJ dog/NN barks/VBZ\nthe/DT dog/NN\n")
    done = succeeds("suggest", f"model={model_file}", "input=in.pos", "words=3", cwd=tmp_path)
    assert re.match(r"# sent_id = in-2-\w{8}\n# text = the dog\n# draft = ", done.stdout)


def test_it_keeps_what_is_given_and_skips_finished_trees(words_file, tmp_path):
    half = "Time/VERB/0/root flies/NOUN/1/vocative like/ADP/_/_ arrows/_/_/_"
    source = conllu(tmp_path / "in.conllu", half, "Gulls/NOUN/2/nsubj left/VERB/0/root")
    (sentence,) = suggest(words_file, source, tmp_path / "next.conllu")
    assert sentence.relations[:2] == ["root", "vocative"] and sentence.tags[0] == "VERB"


FIRST, SECOND = "The sailor left the harbour today.", "Nine gulls followed du boat."
THIRD = "Yes. We left."


def rows(*words):
    return "".join(f"{n}\t{w}\t_\tX\t_\t_\t_\tdislocated\t_\t_\n" for n, w in enumerate(words, 1))


@pytest.mark.parametrize(
    ("corrected", "left"),
    [
        (
            rows("Nine", "gulls", "followed", "de", "le", "boat", ".").replace(
                "4\tde", "4-5\tdu" + "\t_" * 8 + "\n4\tde"
            ),
            [FIRST, THIRD],
        ),
        (rows("Yes", ".") + "\n" + rows("We", "left."), [FIRST, SECOND]),
        (rows(*FIRST.split(), *SECOND.split()), [THIRD]),
        (rows(*FIRST.split(), "Nine"), [THIRD]),
        (rows(*FIRST.split()[:5]), [SECOND, THIRD]),
        (f"# text = {FIRST}\n" + rows("A", "sailor"), [SECOND, THIRD]),
        ("# sent_id = {id}\n" + rows("A", "sailor"), [SECOND, THIRD]),
        (rows("left"), [FIRST, SECOND, THIRD]),
    ],
    ids=["multiword", "split", "joined", "moved", "half", "by text", "by id", "unrelated"],
)
def test_a_corrected_sentence_is_not_offered_again(corrected, left, words_file, tmp_path):
    source, done = tmp_path / "book.lines", tmp_path / "done.conllu"
    source.write_text("\n".join([FIRST, SECOND, THIRD]))
    offered = suggest(words_file, source, tmp_path / "first.conllu")
    done.write_text(corrected.replace("{id}", offered.notes[0].sent_id))
    parser = dcrfae.fit(dcrfae.read(source), annotated=dcrfae.read(done), tags="clark", epochs=0)
    parser.save(tmp_path / "model")
    for model, keys in ((tmp_path / "model", {}), (words_file, {"exclude": str(done)})):
        chosen = suggest(model, source, tmp_path / "next.conllu", overwrite=True, **keys)
        assert [notes.text for notes in chosen.notes] == left


def test_ids_name_their_file_and_are_the_same_in_every_command(words_file, tmp_path):
    for name, text in (("a/my text.raw", FIRST), ("b/my text.raw", SECOND), ("b/2.raw", FIRST)):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)

    def ids(pattern):
        output = parse(words_file, tmp_path / pattern, tmp_path / "out.conllu")
        return [notes.sent_id for notes in dcrfae.read(output).notes]

    alone = ids("a/*") + ids("b/2*") + ids("b/my*")
    assert len(set(alone)) == len(set(ids("*/*.raw"))) == 3 and alone[1:] == ids("b/*")
    assert re.fullmatch(r"my_text-1-[0-9a-f]{8}", alone[0])
    chosen = suggest(words_file, tmp_path / "a/*", tmp_path / "next.conllu")
    assert chosen.notes[0].sent_id == alone[0]
