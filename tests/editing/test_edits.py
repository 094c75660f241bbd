"""Edits of a sentence, without a server."""

import random

import pytest
from udtools.incident import Error
from udtools.validator import Validator

import dcrfae
from dcrfae import Corpus, InputError
from dcrfae.corpus.heads import given_heads
from dcrfae.editing import boundaries, cells, drafting, state
from dcrfae.editing.guidelines import breaches
from dcrfae.editing.memory import Memory
from dcrfae.editing.sentence import GUESSABLE, Editable
from dcrfae.editing.treebank import Conflict, Treebank
from dcrfae.formats.conll import read_conllu
from tests.editing.support import GOLD

FINISHED = """# sent_id = s
# text = Sue went del river, icecream too.
# text_en = One.
1	Sue	Sue	PROPN	_	_	2	nsubj	2:nsubj	_
2	went	go	VERB	_	Tense=Past	0	root	0:root	_
3-4	del	_	_	_	_	_	_	_	_
3	de	de	ADP	_	_	5	case	5:case	_
4	el	el	DET	_	_	5	det	5:det	_
5	river	river	NOUN	_	_	2	obl	2:obl	Gloss=stream|SpaceAfter=No
6	,	,	PUNCT	_	_	7	punct	7:punct	_
7	icecream	ice	NOUN	_	_	2	conj	7.1:nsubj	_
7.1	went	go	VERB	_	_	_	_	2:conj	_
8	too	too	ADV	_	_	7	advmod	7:advmod	SpaceAfter=No
9	.	.	PUNCT	_	_	2	punct	2:punct	_

"""


def sentence_of(text):
    (sentence,) = read_conllu(enumerate(text.split("\n"), 1), "the test")
    return sentence


def again(sentence):
    return Editable.of(sentence_of(sentence.to_conllu()))


def errors(text, path, level=3):
    path.write_text(text, encoding="utf-8")
    found = Validator(lang="ud", level=level, output=None).validate_files([str(path)])
    return {own.testid for own in found.error_tracker if isinstance(own, Error)}


@pytest.fixture
def own():
    return Editable.of(sentence_of(FINISHED))


@pytest.fixture(scope="module")
def parser():
    feats = ["Number=Sing" if tag == "NOUN" else "_" for tag in GOLD.upos]
    gold = GOLD.with_columns(feats=feats, lemma=GOLD.types())
    return dcrfae.fit(gold.without_tags(), annotated=gold[:20], preset="universal")


def test_a_sentence_is_written_as_it_was_read(own):
    assert own.to_conllu() == FINISHED


def test_real_sentences_are_written_as_they_were_read(treebanks):
    for name in ("ud2/english/dev.*", "world/coptic/dev.*", "field/pesh/test.*"):
        corpus = dcrfae.read(treebanks("field").parent / name)[:300]
        assert "".join(Editable.of(one).to_conllu() for one in corpus) == corpus.to_conllu()


def test_a_split_word_keeps_its_annotation_and_joins_again(own):
    boundaries.split_word(own, own.words[6], "ice cream")
    sentence = own.sentence()
    assert own.text() == own.comment("text") and sentence.words[6:8] == ["ice", "cream"]
    assert sentence.heads == [2, 0, 5, 5, 2, 8, None, 2, 8, 2]
    assert sentence.column("deps")[7] == "8.1:nsubj" and own.words[6].open == set(GUESSABLE)
    own.words[6].head = own.words[7]
    boundaries.join_words(own, own.words[6])
    assert own.to_conllu() == FINISHED


def test_multiword_tokens_are_made_and_unmade(own):
    boundaries.make_multiword(own, own.words[4], "riv er")
    assert "5-6\triver\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\n5\triv\triver\tNOUN" in own.to_conllu()
    boundaries.make_multiword(own, own.words[5], "river")
    assert own.to_conllu() == FINISHED
    boundaries.group_tokens(own, own.words[4])
    assert "5-6\triver," in own.to_conllu() and own.text() == own.comment("text")
    with pytest.raises(InputError, match="blank stands between"):
        boundaries.group_tokens(own, own.words[0])


def test_sentences_are_split_and_joined_with_their_arcs(own):
    first, second = boundaries.split_sentence(own, own.words[6], {"s", "s-2"})
    assert first.sentence().heads == [2, 0, 5, 5, 2, None]
    assert second.sentence().heads == [None, 1, None] and second.comment("sent_id") == "s-3"
    assert second.comment("text_en") == "One." and second.sentence().lemmas == ["ice", "too", "."]
    boundaries.join_sentences(first, second)
    assert first.sentence().heads == [2, 0, 5, 5, 2, None, None, 7, None]
    assert (
        first.comment("text_en") == "One." and first.text() == "Sue went del river, icecream too."
    )


def test_a_cycle_or_a_second_root_is_refused_unless_it_is_forced(own):
    for word, column, value, cause in (
        (1, "head", "5", "cycle"),
        (0, "head", "0", "only one"),
        (0, "deprel", "root", "only one"),
    ):
        with pytest.raises(cells.Clash, match=cause):
            cells.set_cell(own, own.words[word], column, value)
    assert own.to_conllu() == FINISHED
    cells.set_cell(own, own.words[0], "head", "0", force=True)
    assert own.words[1].open == {"head", "deprel"} and own.words[0]["deprel"] == "root"


@pytest.mark.parametrize(
    ("column", "typed", "written"),
    [
        ("lemma", " a\tb\n", "a b"),
        ("upos", "noun", "NOUN"),
        ("feats", "Number = Sing Case=Nom", "Case=Nom|Number=Sing"),
        ("lemma", "", "_"),
        ("misc.Gloss", "a|b", "a\\pb"),
    ],
)
def test_typed_text_stays_in_its_cell(own, column, typed, written):
    cells.set_cell(own, own.words[0], column, typed)
    assert again(own).words[0][column] == written


def test_the_features_of_one_word_leave_the_others_to_the_parser(parser, tmp_path):
    words = next(one.words for one in GOLD if one.tags.count("NOUN") > 1)
    own = Editable.of(Corpus.from_lists([words])[0])
    drafting.fill(own, parser, Memory())
    first, *others = (word for word in own.words if word["feats"] != "_")
    cells.set_cell(own, first, "feats", "Number=Plur")
    cells.set_cell(own, first, "lemma", "")
    drafting.fill(own := again(own), parser, Memory())
    expected = ["Number=Plur", *["Number=Sing"] * len(others)]
    assert others and [word["feats"] for word in own.words if word["feats"] != "_"] == expected
    assert [word["lemma"] for word in own.words].count("_") == 1
    kept = parser.process(Corpus.of([sentence_of(own.to_conllu())]), keep=True)
    assert [cell for cell in kept.feats if cell != "_"] == expected


@pytest.mark.parametrize("seed", range(4))
def test_after_any_edits_the_users_cells_stand_in_a_tree(parser, seed, tmp_path):
    draw, own = random.Random(seed), Editable.of(Corpus.from_lists([GOLD[seed].words * 2])[0])
    own.comments = ["# sent_id = s"]
    drafting.fill(own, parser, Memory())
    letters = own.text().replace(" ", "")
    for _ in range(60):
        own = again(own)
        word, form = draw.choice(own.words), None
        values = {
            "head": str(draw.randint(0, len(own.words))),
            "upos": draw.choice(["NOUN", "PUNCT", "AUX"]),
        }
        values["deprel"] = draw.choice(["nsubj", "dep", "punct", "root", "conj", "case"])
        column, form = draw.choice(list(values)), word["form"]
        try:
            match draw.randrange(12):
                case 0:
                    boundaries.split_word(own, word, f"{form[:1]} {form[1:]}")
                case 1:
                    boundaries.join_words(own, word)
                case 2:
                    boundaries.make_multiword(
                        own, word, draw.choice(["a b", "a b c", "a"]) if word.token else "a b"
                    )
                case 3:
                    cells.release(word, column)
                case 4:
                    first, second = boundaries.split_sentence(own, word, {"s"})
                    boundaries.join_sentences(first, second)
                case _:
                    cells.set_cell(own, word, column, values[column], force=draw.random() < 0.5)
        except InputError:
            continue
        given = own.sentence(with_guesses=False).rows
        drafting.fill(own, parser, Memory())
        assert (
            own.sentence(with_guesses=False).rows == given
            and own.text().replace(" ", "") == letters
        )
        sentence = sentence_of(own.to_conllu())
        assert state.given_part(sentence)[0] == given
        assert given_heads(Corpus.of([sentence])).tolist().count(0) == 1
    own.set_comment("text", own.text())
    assert not errors(own.to_conllu(), tmp_path / "s.conllu", level=1)


def test_breaches_agree_with_the_official_validator(tmp_path):
    draw, counts = random.Random(0), {True: 0, False: 0}
    relations = [
        "nsubj",
        "obj",
        "det",
        "case",
        "aux",
        "conj",
        "punct",
        "advmod",
        "cc",
        "nummod",
        "obl",
        "subj",
    ]
    for sentence in list(GOLD)[:50]:
        own = Editable.of(sentence)
        own.comments, word = ["# sent_id = s", f"# text = {own.text()}"], draw.choice(own.words)
        if word.head is not own.root:
            word["deprel"] = draw.choice(relations)
        is_wrong = bool(errors(own.to_conllu(), tmp_path / "s.conllu"))
        assert bool(breaches(own.sentence())) == is_wrong, own.to_conllu()
        counts[is_wrong] += 1
    assert min(counts.values()) > 5


def test_other_sentences_keep_their_bytes(tmp_path):
    first = b"\xef\xbb\xbf" + FINISHED.replace("\n", "\r\n").encode() + b"\r\n"
    last = b"# a comment\r\n\r\n#odd  \r\n1\tx \t_\t_\t_\t_\t_\t_\t_\t_"
    (path := tmp_path / "t.conllu").write_bytes(
        first + FINISHED.replace("\n", "\r\n").encode() + last
    )
    treebank = Treebank(path)
    assert treebank.keys == ["s", "s 2", " 1"]
    treebank.replace(1, 1, [new := FINISHED.replace("Sue", "Zoë")])
    assert path.read_bytes() == first + new.replace("\n", "\r\n").encode() + last
    treebank.replace(3, 0, [FINISHED])
    assert [len(own.words) for own in dcrfae.read(path)] == [9, 9, 1, 9]


def test_a_change_by_another_program_is_never_overwritten(tmp_path):
    (path := tmp_path / "t.conllu").write_text(FINISHED)
    treebank = Treebank(path)
    path.write_text(theirs := FINISHED.replace("Sue", "Ann"))
    with pytest.raises(Conflict):
        treebank.replace(0, 1, [FINISHED.replace("Sue", "Zoë")])
    assert path.read_text() == theirs and [own.name for own in tmp_path.iterdir()] == ["t.conllu"]
    treebank.refresh()
    assert treebank.blocks[0].sentence.words[0] == "Ann"
    path.write_text(FINISHED * 2 + "1\tcut")
    with pytest.raises(InputError, match="line 31"):
        treebank.refresh()
