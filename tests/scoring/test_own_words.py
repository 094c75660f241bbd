"""LAS, tags, and systems with their own sentences and words, beside the official scorer."""

import json
import re
from itertools import pairwise
from random import Random

import pytest
from udtools import udeval

from dcrfae import InputError
from dcrfae.scoring.printed import evaluation
from tests.support import evaluate

METRICS = ["Sentences", "Tokens", "Words", "UPOS", "UAS", "LAS"]
METRICS += ["XPOS", "UFeats", "AllTags", "Lemmas", "CLAS", "MLAS", "BLEX"]


def write(path, *sentences):
    """A sentence is like "du:2 de/ADP/2/case le/DET/0/root"; `du:2` is a token of two words."""
    lines = []
    for sentence in sentences:
        number = 1
        for item in sentence.split(" "):
            if "/" in item:
                form, tag, head, relation, *more = item.replace("~", " ").split("/")
                lemma, xpos, feats = more or "___"
                cells = number, form, lemma, tag, xpos, feats, head, relation, "_", "_"
                lines.append("\t".join(map(str, cells)))
                number += 1
            else:
                form, count = item.split(":")
                lines.append(f"{number}-{number + int(count) - 1}\t{form}" + "\t_" * 8)
        lines.append("")
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def annotated(tokens, random):
    """Few labels and trees that are near to chains, so that two files often agree."""
    count = sum(len(words) for _, words in tokens)
    items, number = [], 0
    for token, words in tokens:
        items += [f"{token}:{len(words)}"] * (len(words) > 1)
        for form in words:
            number += 1
            head = 0 if number == count else min(count, number + random.choice([1, 1, 2]))
            tag = random.choice(["NOUN", "NOUN", "VERB", "PUNCT"])
            relation = random.choice(["obj", "nmod", "nmod:poss", "nmod", "case", "punct"])
            lemma, xpos = random.choice("aab_"), random.choice("xxx_")
            feats = random.choice(["Case=Nom", "Case=Nom", "Case=Nom|Odd=Yes", "_"])
            items.append("/".join([form, tag, str(head), relation, lemma, xpos, feats]))
    return " ".join(items)


def cut(items, shared, random, chance):
    places = [i for i in range(1, len(items)) if random.random() < (0.8 if i in shared else chance)]
    return [items[a:b] for a, b in pairwise([0, *places, len(items)])]


def tokenised(text, random):
    """Sentences of (token, words). With two letters, words often match by chance."""
    sentences = []
    for sentence in cut(text, range(0, len(text), 20), random, 0.01):
        sentences.append([])
        for token in cut(sentence, range(0, 60, 2), random, 0.2):
            words = ["~".join(token) if random.random() < 0.1 else token]
            if random.random() < 0.25:
                words = random.choices(["a", "A", "é", "aé", "éa"], k=random.randint(2, 3))
            sentences[-1].append((token, words))
    return sentences


def official(gold, system):
    scores = udeval.evaluate(*(udeval.load_conllu_file(str(path)) for path in (gold, system)))
    keys = "precision", "recall", "f1"
    return {m.lower(): {k: 100 * getattr(scores[m], k) for k in keys} for m in METRICS}


@pytest.mark.parametrize("seed", range(4))
def test_random_tokenisations_score_as_in_the_official_scorer(seed, tmp_path):
    random = Random(seed)
    text = "".join(random.choices("aé", k=3000))
    gold, system = (
        write(tmp_path / name, *(annotated(own, random) for own in tokenised(text, random)))
        for name in ("gold.conllu", "system.conllu")
    )
    figures = evaluate(gold, system, punctuation=True)
    for name, expected in official(gold, system).items():
        assert 0 < expected["f1"] < 100
        assert figures["aligned"][name] == pytest.approx(expected), name
    assert evaluate(gold, system)["official"] == figures["official"] == figures["aligned"]
    assert json.loads(json.dumps(figures)) == figures


def test_the_gold_words_score_as_in_the_official_scorer(tmp_path):
    random = Random(0)
    sentences = tokenised("".join(random.choices("aé", k=2000)), random)
    gold, system = (
        write(tmp_path / name, *(annotated(own, random) for own in sentences))
        for name in ("gold.conllu", "system.conllu")
    )
    figures, expected = evaluate(gold, system, punctuation=True), official(gold, system)
    assert [figures[key] for key in ("all", "las", "upos")] == pytest.approx(
        [expected[key]["f1"] for key in ("uas", "las", "upos")]
    )
    assert figures["las"] < figures["all"] and next(iter(figures["by_relation"])) == "nmod"
    for name, own in expected.items():
        assert figures["official"][name] == pytest.approx(own), name
    assert figures["official"]["las_with_subtypes"]["f1"] == figures["las_with_subtypes"]
    assert re.search(r"\nMLAS +\d", evaluation(figures))


GOLD = (
    "We/PRON/2/nsubj sail/VERB/0/root ,/PUNCT/2/punct non-stop/ADV/3/advmod",
    "Go/VERB/0/root home/ADV/1/advmod !/PUNCT/1/punct",
)
SYSTEM = (
    "We/PRON/2/obj sail/VERB/0/root ,/SYM/1/punct non/ADV/6/advmod -/PUNCT/6/punct stop/X/2/obj",
    "Go/VERB/0/root home/NOUN/3/advmod !/PUNCT/1/punct",
)


@pytest.fixture
def gold(tmp_path):
    return write(tmp_path / "gold.conllu", *GOLD)


def test_punctuation_is_left_out_on_both_sides(gold, tmp_path):
    """Of 5 gold words and 6 of the system's, 4 are the same. "home" hangs from "Go" through "!"."""
    figures = evaluate(gold, write(tmp_path / "system.conllu", *SYSTEM))
    assert figures["aligned"]["words"] == pytest.approx(
        {"precision": 400 / 6, "recall": 80, "f1": 800 / 11}
    )
    assert [figures[key] for key in ("all", "las", "upos")] == [800 / 11, 600 / 11, 600 / 11]
    assert figures["by_relation"]["advmod"] == {"precision": 50, "recall": 50, "f1": 50, "words": 2}
    assert re.search(r"\nUAS +66.67 +80.00 +72.73 +50.00\n", evaluation(figures))


def test_what_gold_does_not_know_is_left_out_on_both_sides(tmp_path):
    gold = write(tmp_path / "gold.conllu", re.sub(r"/\d/\w+", "/_/_", GOLD[0]), GOLD[1])
    figures = evaluate(gold, write(tmp_path / "system.conllu", *SYSTEM))
    assert (figures["all"], figures["las"], figures["unknown_heads"]) == (100, 100, 3)


def test_a_system_without_labels_gets_no_las_and_no_upos(gold, tmp_path):
    bare = (re.sub(r"/\w+/(\d)/\w+", r"/_/\1/dep", sentence) for sentence in SYSTEM)
    figures = evaluate(gold, write(tmp_path / "system.conllu", *bare))
    assert (figures["all"], figures["las"], figures["upos"]) == (800 / 11, None, None)
    assert not re.search("LAS|UPOS|Lemmas|relation", evaluation(figures))


@pytest.mark.parametrize(
    ("sentences", "settings", "cause"),
    [
        (
            [SYSTEM[0], SYSTEM[1].replace("home", "hone")],
            {},
            r"texts differ: .*gold.conllu, line 7 has 'home !', but .*, line 9 has 'hone !'",
        ),
        (SYSTEM[:1], {}, r"line 6 has 'Go home !', but .*, line 6 is the last word"),
        ([GOLD[0].replace("sail", "sails"), GOLD[1]], {}, "sentence 1 differs at word 2"),
        ([SYSTEM[0].replace("X/2", "X/_"), SYSTEM[1]], {}, "line 6: the word has no head"),
        (SYSTEM, {"max_length": 5}, "so max_length cannot"),
    ],
)
def test_refusals(gold, sentences, settings, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        evaluate(gold, write(tmp_path / "system.conllu", *sentences), **settings)


def test_a_baseline_needs_the_gold_words_on_both_sides(gold, tmp_path):
    own = write(tmp_path / "own.conllu", *SYSTEM)
    for system, baseline in ((own, gold), (gold, own)):
        with pytest.raises(InputError, match=r"own\.conllu splits .* each system on its own"):
            evaluate(gold, system, baseline=str(baseline))
