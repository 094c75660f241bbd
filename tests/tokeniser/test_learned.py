"""What the tokeniser learns from annotated sentences."""

from random import Random

import pytest

import dcrfae
from dcrfae import Corpus
from dcrfae.corpus.spacing import running_text
from dcrfae.scoring.own_words import official_figures
from dcrfae.scoring.tokens import Tokenised
from dcrfae.tokeniser.tokeniser import Tokeniser
from tests.support import parse
from tests.tokeniser.test_layout import rebuilt
from tests.tokeniser.test_rules import shown


@pytest.fixture
def annotated(tmp_path):
    """A sentence is like `Il~dit du=de+le port^ .`: `~` is a blank, and `^` stands for none."""

    def make(*sentences, comment=""):
        lines = []
        for sentence in sentences:
            lines, number = lines + [comment] * bool(comment), 1
            for token in sentence.split():
                misc = "SpaceAfter=No" if token.endswith("^") else "_"
                form, _, words = token.rstrip("^").replace("~", " ").partition("=")
                rows = [(number + n, word, "_") for n, word in enumerate(words.split("+"))]
                rows = (
                    [(f"{number}-{rows[-1][0]}", form, misc), *rows]
                    if words
                    else [(number, form, misc)]
                )
                lines += [f"{n}\t{word}" + "\t_" * 7 + f"\t{own}" for n, word, own in rows]
                number = rows[-1][0] + 1
            lines.append("")
        (tmp_path / "few.conllu").write_text("\n".join(lines) + "\n", encoding="utf-8")
        return dcrfae.read(tmp_path / "few.conllu")

    return make


@pytest.mark.parametrize(
    ("sentences", "text", "expected"),
    [
        (
            ["L'^ ami ouvre l'^ usine^ .", "L'^ ours quitte l'^ eau^ ."],
            "L'aigle voit l’île.",
            "L' aigle voit l’ île .",
        ),
        (
            ["Il sort du=de+le four^ .", "Nous venons du=de+le port^ ."],
            "Du pain, du lait dur.",
            "De le pain , de le lait dur .",
        ),
        (["Vou à=a+a feira^ ."], "Foi à praia.", "Foi a a praia ."),
        (
            ["Bác~sĩ đọc báo^ .", "Tôi thích cà~phê^ ."],
            "Bác sĩ uống cà\nphê.",
            "Bác sĩ uống cà phê .",
        ),
        (
            [f"Quiere {v}lo={v}+lo hoy^ ." for v in ("comer", "ver", "decir", "tomar", "abrir")]
            + ["Solo el pelo es malo^ ."],
            "Puede vender y venderlo solo.",
            "Puede vender y vender lo solo .",
        ),
        (
            [f"{verb} Fig. Two now^ ." for verb in ("See", "Read", "Draw", "Try", "Copy", "Mind")],
            "Use Fig. Six. Go.",
            "Use Fig. Six . | Go .",
        ),
    ],
)
def test_a_few_sentences_teach_it(sentences, text, expected, annotated):
    corpus = Tokeniser().fit(annotated(*sentences))(text)
    assert shown(corpus) == expected and rebuilt(corpus.to_conllu()) == text
    assert len(corpus.forms) == len(expected.split()) - expected.count("|") - 2 * ("cà" in text)


def test_the_rules_stand_where_the_annotation_agrees_with_them(annotated):
    text = "Dr. Li (b. 1970) wrote to a@b.org at 9:30! Why? 我们学习。"
    assert (
        Tokeniser().fit(annotated("We left^ .", "It rained^ ."))(text).forms
        == Tokeniser()(text).forms
    )


@pytest.mark.parametrize("blank", [" ", ""])
def test_text_with_no_final_marks_is_split(blank):
    random, kinds = Random(0), ["我汝吾", "見聞知問", "山水人馬天", "也矣乎"]
    kinds = (
        [["we", "you"], ["saw", "met", "hid"], ["it", "them", "us"], ["then", "too"]]
        if blank
        else kinds
    )
    sentences = [[random.choice(own) for own in kinds] for _ in range(450)]
    tokeniser = Tokeniser().fit(Corpus.from_lists(sentences[:50]))
    found = tokeniser(blank.join(blank.join(words) for words in sentences[50:]))
    assert ["".join(own.words) for own in found] == list(map("".join, sentences[50:]))


def test_no_sentence_is_far_longer_than_the_annotated_ones(annotated):
    assert Tokeniser().fit(annotated("We left^ ."))("and on " * 900).lengths.max() <= 150


def test_a_parser_keeps_its_tokeniser_and_never_learns_from_its_own_guesses(annotated, tmp_path):
    few = annotated("Il sort du=de+le four^ .", "Nous venons du=de+le port^ .")
    few = few.with_columns(
        upos=["PRON", "VERB", "ADP", "DET", "NOUN", "PUNCT"] * 2, head="205522" * 2
    )
    (text := tmp_path / "a.raw").write_text("Elle vit du bois.  Il dort.")
    dcrfae.fit(dcrfae.read(text), annotated=few, preset="universal").save(tmp_path / "model")
    output = parse(tmp_path / "model", text, tmp_path / "o.conllu")
    assert (
        "\n3-4\tdu\t" in output.read_text() and "# text = Elle vit du bois.\n" in output.read_text()
    )
    parser = dcrfae.load(tmp_path / "model")
    assert parser.process(dcrfae.read(text)).to_conllu() == output.read_text()
    assert Tokeniser().fit(dcrfae.read(output)).learned is None
    assert dcrfae.fit(
        dcrfae.read(text), preset="universal", init=tmp_path / "model"
    ).tokeniser.learned

    text.write_text("Autre chose.")  # untouched drafts are replaced, with their multiword tokens
    assert dcrfae.read(parse(tmp_path / "model", text, output)).forms == ["Autre", "chose", "."]


@pytest.mark.parametrize(
    ("language", "least"), [("coptic", 75), ("maltese", 99), ("vietnamese", 76), ("french", 98)]
)
def test_a_hundred_real_trees_teach_it(language, least, treebanks):
    train, dev = (dcrfae.read(treebanks("world") / language / f"{s}.*") for s in ("train", "dev"))
    found = Tokeniser().fit(train[:100], Tokeniser()(running_text(train)))(running_text(dev[:200]))
    assert official_figures(Tokenised(dev[:200]), Tokenised(found))["words"]["f1"] > least


def test_running_text_is_split_again_beside_sentences_that_are_not():
    text = Tokeniser()("A sea-dog left.") + dcrfae.Corpus.from_lists([["sea", "-", "dog"]])
    split = Tokeniser().updated(letters="-").split_again(text)
    assert [own.words for own in split] == [["A", "sea-dog", "left", "."], ["sea", "-", "dog"]]
