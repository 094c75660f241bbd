"""Neutral edge direction, brackets, length limits, and systems without punctuation."""

import random

import pytest

import dcrfae
from dcrfae import Corpus, InputError


def corpus(*trees, marks=()):
    """`marks` are the places of punctuation, as (sentence, word), both counted from 1."""
    places = [[(s, w) for w in range(1, len(tree) + 1)] for s, tree in enumerate(trees, 1)]
    words = [[f"w{w}" for _, w in own] for own in places]
    tags = [["PUNCT" if place in marks else "X" for place in own] for own in places]
    return Corpus.from_lists(words, tags, heads=trees)


def random_tree(length, generator):
    """Arcs may cross, and there may be several roots."""
    order = generator.sample(range(1, length + 1), length)
    heads = {word: generator.choice([0, *order[:i] * 4]) for i, word in enumerate(order)}
    return [heads[word] for word in range(1, length + 1)]


def without(tree, dropped):
    kept = [0, *(word for word in range(1, len(tree) + 1) if word not in dropped)]

    def head(word):
        return head(tree[word - 1]) if tree[word - 1] in dropped else tree[word - 1]

    return [kept.index(head(word)) for word in kept[1:]]


def spans(tree):
    def subtree(word):
        return [word, *(w for c, head in enumerate(tree, 1) if head == word for w in subtree(c))]

    found = {(min(subtree(word)), max(subtree(word))) for word in range(1, len(tree) + 1)}
    return {(a, b) for a, b in found if a != b and (a, b) != (1, len(tree))}


def neutral(gold, word, head):
    children = [child for child, own in enumerate(gold, 1) if own == word]
    parent = gold[word - 1]
    return head == parent or head in children or (parent != 0 and head == gold[parent - 1])


def test_a_flipped_edge_costs_nothing_in_ned():
    """In "I want to eat", one system hangs "eat" from "to", and gold "to" from "eat"."""
    figures = dcrfae.score(corpus([2, 0, 4, 2]), [[2, 0, 2, 3]])
    assert (figures["all"], figures["undirected"], figures["ned"]) == (50, 75, 100)
    assert figures["brackets"] == {"precision": 100, "recall": 100, "f1": 100}
    assert dcrfae.score(corpus([2, 0]), [[0, 1]])["ned"] == 100  # the root is a grandparent
    assert dcrfae.score(corpus([2, 0, 2]), [[3, 0, 2]])["ned"] == pytest.approx(200 / 3)


def test_brackets_of_a_worked_example():
    """Gold is (the gull) saw (the boats), and a chain has the (gull (saw (the boats)))."""
    figures = dcrfae.score(corpus([2, 3, 0, 5, 3]), [[0, 1, 2, 3, 4]])
    assert figures["brackets"] == {"precision": pytest.approx(100 / 3), "recall": 50, "f1": 40}
    assert set(dcrfae.score(corpus([2, 0]), [[0, 1]])["brackets"].values()) == {None}


def test_brackets_leave_out_a_partly_annotated_sentence():
    gold = corpus([2, 3, 0], [None, 3, 0])
    assert dcrfae.score(gold, [[2, 3, 0], [0, 1, 2]])["brackets"]["f1"] == 100


@pytest.mark.parametrize("limit", [None, 4, 12])
def test_the_measures_agree_with_brute_force(limit):
    generator = random.Random(0)
    lengths = [generator.randint(1, 20) for _ in range(150)]
    gold, system = ([random_tree(n, generator) for n in lengths] for _ in range(2))
    dropped = [{w for w in range(1, n + 1) if generator.random() < 0.2} for n in lengths]
    marks = {(s, w) for s, own in enumerate(dropped, 1) for w in own}
    figures = dcrfae.score(corpus(*gold, marks=marks), system, max_length=limit)

    pairs = [(without(g, d), without(s, d)) for g, s, d in zip(gold, system, dropped, strict=True)]
    pairs = [(g, s) for g, s in pairs if len(g) <= (limit or 99)]
    arcs = [(g, word, head) for g, s in pairs for word, head in enumerate(s, 1)]
    assert (figures["sentences"], figures["words"]) == (len(pairs), len(arcs))
    assert figures["all"] == pytest.approx(100 * sum(g[w - 1] == h for g, w, h in arcs) / len(arcs))
    assert figures["ned"] == pytest.approx(100 * sum(neutral(*arc) for arc in arcs) / len(arcs))
    shared = sum(len(spans(g) & spans(s)) for g, s in pairs)
    recall, precision = (100 * shared / sum(len(spans(p[i])) for p in pairs) for i in (0, 1))
    f1 = 2 * precision * recall / (precision + recall)
    assert figures["brackets"] == pytest.approx(
        {"precision": precision, "recall": recall, "f1": f1}
    )
    assert sum(row["words"] for row in figures["by_head_tag"].values()) == len(arcs)


GOLD = corpus([3, 3, 0, 3], [0], [2, 0, 2, 3, 4], marks={(1, 2), (2, 1)})
BARE = [["w1", "w3", "w4"], ["w1", "w2", "w3", "w4", "w5"]]


def test_a_system_may_lack_punctuation_and_the_sentences_over_the_limit():
    whole = [[4, 3, 0, 3], [0], [0, 1, 2, 3, 4]]
    bare = Corpus.from_lists(BARE, heads=[[3, 0, 2], whole[2]])
    assert dcrfae.score(GOLD, bare) == dcrfae.score(GOLD, whole)
    short = dcrfae.score(GOLD, whole, max_length=3)
    assert short["all"] == pytest.approx(200 / 3)
    for system in (bare, bare[:1], corpus(*whole[:2])):
        assert dcrfae.score(GOLD, system, max_length=3) == short


@pytest.mark.parametrize(
    ("words", "settings", "cause"),
    [
        (BARE, {"punctuation": True}, "has no punctuation, so punctuation=true cannot"),
        ([BARE[0], ["w1", "x"]], {}, "sentence 2 differs at word 2: .* 'w2', but .* 'x'"),
        (BARE[:1], {}, "sentence 2 .* is missing from the system file"),
        (BARE, {"max_length": 2}, "max_length=2 leaves no word"),
        (BARE, {"max_length": "10"}, "must be a whole number"),
    ],
)
def test_refusals(words, settings, cause):
    system = Corpus.from_lists(words, heads=[range(len(own)) for own in words])
    with pytest.raises(InputError, match=cause):
        dcrfae.score(GOLD, system, **settings)
