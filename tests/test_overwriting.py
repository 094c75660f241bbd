"""No command loses a user's work, or writes over a file of another kind, without being told to."""

import shutil

import pytest

from dcrfae import InputError
from dcrfae.corpus.sentences import DEPREL, FORM, LEMMA, MISC, UPOS
from dcrfae.pipeline.processing import Processing
from tests.support import conllu, edit, parse, refusal, succeeds

TREE = "Time/VERB/0/root flies/NOUN/1/obj"
TAGGED, BARE = "Time/VERB/_/_ flies/NOUN/_/_", "Time/_/_/_ flies/_/_/_"
OTHER = "Gulls/NOUN/_/_ left/VERB/_/_"


def is_refused(model, source, output, cause, **settings):
    before = output.read_bytes()
    with pytest.raises(InputError, match=f"{cause}.*overwrite=true"):
        parse(model, source, output, **settings)
    assert output.read_bytes() == before and not list(output.parent.glob(".*.part"))
    return parse(model, source, output, overwrite=True, **settings).read_bytes() != before


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (TREE, TREE, "word 1's HEAD '0' in the sentence at line 1"),
        (TREE, OTHER, "the sentence at line 1"),
        (TAGGED, "Time/NOUN/_/_ flies/VERB/_/_", "word 1's UPOS 'VERB'"),
        (BARE, OTHER, "the sentence at line 1"),
    ],
)
def test_parse_refuses_before_it_parses(old, new, cause, model_file, tmp_path, monkeypatch):
    source, output = conllu(tmp_path / "in.conllu", new), conllu(tmp_path / "out.conllu", old)
    with monkeypatch.context() as patch, pytest.raises(InputError, match=cause):
        patch.setattr(Processing, "filled", None)
        parse(model_file, source, output)
    assert is_refused(model_file, source, output, cause)


def test_predicted_tags_do_not_replace_the_users(words_file, tmp_path):
    path = conllu(tmp_path / "w.conllu", TAGGED)
    assert is_refused(words_file, path, path, "UPOS 'VERB'")


@pytest.mark.parametrize(
    ("content", "keep"), [(TAGGED, False), (TREE, True), ("Time/VERB/0/_ flies/NOUN/0/_", False)]
)
def test_parsing_in_place_works_when_nothing_is_lost(content, keep, model_file, tmp_path):
    path = conllu(tmp_path / "w.conllu", content, content)
    first = parse(model_file, path, path, keep=keep).read_text()
    assert first.count("\troot\t") == 2
    assert parse(model_file, path, path, keep=keep).read_text() == first


def test_a_file_in_another_encoding_is_parsed_in_place(model_file, tmp_path):
    path = conllu(tmp_path / "w.conllu", "cafés/NOUN/_/_")
    path.write_bytes(path.read_text().encode("utf-16"))
    assert "cafés" in parse(model_file, path, path, encoding="utf-16").read_text()


@pytest.mark.parametrize(
    "change",
    [
        (FORM, "Gull"),
        (LEMMA, "gull"),
        (UPOS, "INTJ"),
        (DEPREL, "vocative"),
        (MISC, "Gloss=bird"),
        None,
    ],
)
def test_untouched_drafts_are_replaced_and_edited_ones_are_not(change, words_file, tmp_path):
    source, output = tmp_path / "in.raw", tmp_path / "out.conllu"
    for text in ("The boat left.", "Gulls saw it."):
        source.write_text(text)
        assert f"# text = {text}" in parse(words_file, source, output, confidence=True).read_text()
    if change:
        edit(output, 1, *change)
    else:
        output.write_text("# text_en = a translation\n" + output.read_text())
    parse(words_file, output, output, keep=True)
    assert is_refused(words_file, source, output, "would be lost")


@pytest.mark.parametrize("kind", ["text", "model", "input"])
def test_parse_refuses_a_file_of_another_kind(kind, model_file, tmp_path):
    source = output = tmp_path / "in.pos"
    source.write_text("Gulls/NOUN left/VERB\n")
    if kind != "input":
        output = tmp_path / "out"
        output.write_bytes(model_file.read_bytes() if kind == "model" else b"My notes.\n")
    assert is_refused(model_file, source, output, "is not CoNLL-U")


@pytest.mark.parametrize("in_place", [False, True])
def test_work_that_is_saved_meanwhile_is_not_lost(in_place, model_file, tmp_path, monkeypatch):
    source, annotate = conllu(tmp_path / "in.conllu", TAGGED), Processing.filled
    output = source if in_place else tmp_path / "out.conllu"
    monkeypatch.setattr(Processing, "filled", lambda *a: conllu(output, TREE) and annotate(*a))
    with pytest.raises(InputError, match="would be lost"):
        parse(model_file, source, output)
    assert output.read_text() == conllu(tmp_path / "expected", TREE).read_text()


def test_standard_input_is_checked_and_still_parsed(model_file, tmp_path):
    text = conllu(tmp_path / "out.conllu", TREE).read_text()
    arguments = f"model={model_file}", "input=-", "output=out.conllu"
    assert "would be lost" in refusal("parse", *arguments, stdin=text, cwd=tmp_path)
    succeeds("parse", *arguments, "keep=true", stdin=text * 2, cwd=tmp_path)
    assert (tmp_path / "out.conllu").read_text() == text * 2


@pytest.mark.parametrize(
    "arguments",
    [
        "show input=c.conllu output=out.html",
        "show input=c.conllu output=out.svg",
        "show input=c.conllu output=out.tex",
        "evaluate gold=c.conllu system=c.conllu json=out.json",
        "tag input=c.conllu tags=upos output=out.conllu",
    ],
)
def test_other_commands_replace_only_their_own_output(arguments, tmp_path):
    conllu(tmp_path / "c.conllu", TREE)
    output = tmp_path / arguments.rpartition("=")[2]
    shutil.copy(conllu(tmp_path / "other.conllu", OTHER), output)
    assert "overwrite=true" in refusal(*arguments.split(), cwd=tmp_path)
    assert "Gulls" in output.read_text()
    succeeds(*arguments.split(), "overwrite=true", cwd=tmp_path)
    succeeds(*arguments.split(), cwd=tmp_path)


def test_report_and_train_leave_other_files_of_their_names_alone(data, tmp_path):
    for name in ("table.tex", "CREDITS.md"):
        (tmp_path / name).write_text("mine")
    files = f"data.train={data}/toy/dev.conllu", f"data.dev={data}/toy/test.conllu"
    assert "CREDITS.md" in refusal("train", *files, "+preset=universal", "out=.", cwd=tmp_path)
    succeeds("train", *files, "+preset=universal", "out=run", cwd=tmp_path)
    assert "CC BY-SA 4.0" in (tmp_path / "run/CREDITS.md").read_text()
    assert "table.tex" in refusal("report", "input=run", "output=.", cwd=tmp_path)
    succeeds("train", *files, "epochs=1", "out=run", "overwrite=true", cwd=tmp_path)
    assert not (tmp_path / "run/CREDITS.md").exists()
    assert {(tmp_path / name).read_text() for name in ("table.tex", "CREDITS.md")} == {"mine"}


def test_a_failed_run_leaves_the_old_model_with_its_own_settings(data, tmp_path):
    arguments = f"data.train={data}/toy/dev.conllu", "epochs=1", "out=run"
    succeeds("train", *arguments, cwd=tmp_path)
    before = [(tmp_path / "run" / name).read_bytes() for name in ("model", "config.yaml")]
    assert "diverged" in refusal("train", *arguments, "lr=1e38", "overwrite=true", cwd=tmp_path)
    assert before == [(tmp_path / "run" / name).read_bytes() for name in ("model", "config.yaml")]
