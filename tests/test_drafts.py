"""Which cells of a parsed file are guesses, and what becomes of them."""

import gzip
import re
import unicodedata

import conllu as conllu_library
import pytest

import dcrfae
from dcrfae import InputError, config
from dcrfae.commands.accept import accept_file
from dcrfae.corpus.sentences import DEPREL, HEAD, UPOS
from dcrfae.pipeline.training import prepare
from dcrfae.pipeline.training_data import gathered
from dcrfae.tokeniser.tokeniser import Tokeniser
from tests.support import conllu, edit, evaluate, parse, succeeds

PARTIAL = "Sailors/_/2/nsubj saw/VERB/_/_ cafés/_/_/_ ./_/_/_"
ALL_GUESSES = {"upos": [0, 2, 3], "head": [1, 2, 3], "deprel": [1, 2, 3]}
ALL_GUESSES |= {"xpos": [0, 1, 2, 3], "feats": [0, 1, 2]}


@pytest.fixture
def draft(words_file, tmp_path):
    path = conllu(tmp_path / "w.conllu", PARTIAL)
    return parse(words_file, path, path, keep=True)


def guessed(path):
    return (own := dcrfae.read(path)[0].draft) and own.guessed


def learned(path):
    corpus = dcrfae.read(path)
    return gathered(corpus, corpus, config.compose(preset="universal"), False)[0].annotated[0]


def test_the_comment_names_the_guessed_cells(draft):
    pattern = "# draft = UPOS:1,3-4 XPOS:1-4 FEATS:1-3 HEAD:2-4 DEPREL:2-4; digests "
    pattern += r"FORM:\w{6} UPOS:\w{6} XPOS:\w{6} FEATS:\w{6} tree:\w{6}"
    assert re.fullmatch(pattern, draft.read_text().splitlines()[0])
    assert guessed(draft) == ALL_GUESSES


def test_a_released_comment_is_still_read(tmp_path):
    path = conllu(tmp_path / "in.conllu", "Dogs/NOUN/2/nsubj bark/VERB/0/root")
    comment = "# draft = UPOS:1 HEAD:1-2; digests FORM:63f68d UPOS:98ba2c tree:506537\n"
    path.write_text(comment + path.read_text())
    assert dcrfae.read(path)[0].draft == ({"upos": [0], "head": [0, 1]}, False)


def test_training_learns_only_the_given_cells(draft, caplog):
    sentence = learned(draft)
    assert sentence.heads == [2, None, None, None] and sentence.tags == ["_", "VERB", "_", "_"]
    assert sentence.relations == ["nsubj", "_", "_", "_"]
    assert f"1 draft; the first is in {draft}, line 2" in caplog.text
    assert f"dcrfae accept input={draft}" in caplog.text


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: conllu_library.parse(text)[0].serialize(),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: "# user_id = editor\n" + text.replace("# draft = ", "#draft=").rstrip(),
    ],
    ids=["library", "windows", "decomposed", "comments"],
)
def test_saving_it_unchanged_does_nothing(draft, saved):
    draft.write_bytes(saved(draft.read_text()).encode())
    assert dcrfae.read(draft)[0].draft == (ALL_GUESSES, False)


@pytest.mark.parametrize(("column", "value"), [(HEAD, "1"), (DEPREL, "vocative"), (HEAD, "_")])
def test_a_change_to_the_tree_accepts_the_sentence(draft, column, value):
    edit(draft, 3, column, value)
    assert guessed(draft) is None and "_" not in learned(draft).tags


def test_a_change_to_the_tags_makes_only_them_the_users(draft, words_file):
    edit(draft, 3, UPOS, "INTJ")
    tags = dcrfae.read(draft)[0].tags
    parse(words_file, draft, draft, keep=True)
    assert guessed(draft).keys() == ALL_GUESSES.keys() - {"upos"} and learned(draft).tags == tags


def test_accept_removes_the_comments_and_the_confidences(draft, words_file):
    plain = draft.read_text().partition("\n")[2]
    parse(words_file, draft, draft, keep=True, confidence=True)
    done = succeeds("accept", "input=*.conllu", cwd=draft.parent)
    assert done.stdout == "Accepted 1 draft in w.conllu\n" and draft.read_text() == plain
    assert accept_file(str(draft)) == 0


def test_a_gzipped_file_stays_gzipped(draft, words_file):
    packed = parse(words_file, draft, draft.with_suffix(".conllu.gz"), keep=True)
    assert gzip.decompress(packed.read_bytes()) == draft.read_bytes()
    parse(words_file, packed, packed, keep=True)
    assert accept_file(str(packed)) == 1 and guessed(packed) is None


def test_keep_guesses_afresh_and_so_is_repeatable(draft, words_file, model_file, tmp_path):
    before = draft.read_text()
    assert parse(words_file, draft, draft, keep=True).read_text() == before
    parse(model_file, draft, draft, keep=True)  # it reads the guessed tags, and gives no relations
    assert guessed(draft) == ALL_GUESSES and "dep" in dcrfae.read(draft)[0].relations
    assert parse(words_file, draft, draft, keep=True).read_text() == before


def test_draft_false_writes_no_comment(draft, words_file, tmp_path):
    assert "#" not in parse(words_file, draft, tmp_path / "o.conllu", draft=False).read_text()


def test_guesses_are_not_scored_as_gold(draft, words_file, tmp_path):
    figures = evaluate(draft, draft)
    assert (figures["words"], figures["unknown_heads"]) == (1, 2)
    assert dcrfae.score(dcrfae.read(draft), dcrfae.read(draft))["words"] == 1
    only_guesses = parse(words_file, draft, tmp_path / "o.conllu")
    with pytest.raises(InputError, match="no trees but the guesses of 1 draft"):
        evaluate(only_guesses, draft)


def test_supervised_training_and_the_tokeniser_leave_drafts_out(model_file, tmp_path):
    source = conllu(tmp_path / "in.conllu", "xam-xam/NOUN/2/nsubj la/VERB/0/root")
    right, drafts = (
        dcrfae.read(source),
        dcrfae.read(parse(model_file, source, tmp_path / "o.conllu")),
    )
    assert len(prepare(right + drafts, config.compose(model="supervised")).trees.trainer.text) == 1
    assert (
        Tokeniser().fit(right).orthography.joiners == "-" and Tokeniser().fit(drafts) == Tokeniser()
    )


def test_a_damaged_comment_is_refused_and_a_users_own_is_kept(draft, words_file):
    text = draft.read_text()
    draft.write_text(text.replace("; digests", " "))
    with pytest.raises(InputError, match="line 1: the draft comment is damaged"):
        dcrfae.read(draft)
    draft.write_text("# draft = second\n" + text)
    assert parse(words_file, draft, draft, keep=True).read_text() == "# draft = second\n" + text


def test_the_whole_loop_works_on_one_file(small, tmp_path):
    path = conllu(
        tmp_path / "w.conllu",
        *(
            " ".join(f"{w}/{t}/_/_" for w, t in zip(s.words, s.tags, strict=True))
            for s in small[:9]
        ),
    )
    files = "data.train=w.conllu", "data.annotated=w.conllu"
    train = *files, "+preset=universal", "out=run", "overwrite=true"
    assert "annotated" not in succeeds("train", *train, cwd=tmp_path).stderr
    parse(tmp_path / "run/model", path, path, keep=True)
    edit(path, 1, DEPREL, "dislocated")
    said = succeeds("train", *train, cwd=tmp_path).stderr
    assert "guesses of 8 drafts" in said and "1 of them are annotated" in said
    parse(tmp_path / "run/model", path, path, keep=True)
    assert path.read_text().count("# draft") == 8 and "dislocated" in dcrfae.read(path)[0].relations
