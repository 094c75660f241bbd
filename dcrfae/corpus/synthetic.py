"""A small corpus with gold trees, drawn from a seeded head-outward grammar."""

from itertools import count
from random import Random
from typing import NamedTuple

from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import FEATS, XPOS, Sentence

SIZES = {"train": 1500, "dev": 300, "test": 300}


class Category(NamedTuple):
    """A kind of word. Each side has its slots, left to right: (chance, possible categories)."""

    upos: str
    xpos: str
    feats: str
    words: str
    left: tuple[tuple[float, str], ...] = ()
    right: tuple[tuple[float, str], ...] = ()


_NOUNS = "boat harbour gull rope lantern sailor island net"
_PLURALS = " ".join(f"{noun}s" for noun in _NOUNS.split())
_SUBJECT = (0.7, "noun noun plural name pronoun")
_AFTER_VERB = ((0.6, "noun noun plural name"), (0.3, "place"), (0.25, "adverb"))
_BEFORE_NOUN = ((0.7, "determiner"), (0.35, "adjective"))

GRAMMAR = {
    "past": Category(
        "VERB", "VBD", "Tense=Past", "saw pulled found followed left", (_SUBJECT,), _AFTER_VERB
    ),
    "base": Category(
        "VERB",
        "VB",
        "VerbForm=Inf",
        "see pull find follow leave",
        (_SUBJECT, (1.0, "auxiliary")),
        _AFTER_VERB,
    ),
    "noun": Category("NOUN", "NN", "Number=Sing", _NOUNS, _BEFORE_NOUN),
    "plural": Category(
        "NOUN", "NNS", "Number=Plur", _PLURALS, ((0.4, "number"), (0.35, "adjective"))
    ),
    "place": Category("NOUN", "NN", "Number=Sing", _NOUNS, ((1.0, "adposition"), *_BEFORE_NOUN)),
    "name": Category("PROPN", "NNP", "Number=Sing", "Saturn Lisbon Orion Iceland"),
    "pronoun": Category("PRON", "PRP", "_", "she he they we"),
    "determiner": Category("DET", "DT", "_", "the this that every"),
    "number": Category("NUM", "CD", "_", "two three nine"),
    "adjective": Category("ADJ", "JJ", "_", "grey small distant wet", ((0.15, "degree"),)),
    "degree": Category("ADV", "RB", "_", "very rather"),
    "adverb": Category("ADV", "RB", "_", "slowly again today"),
    "adposition": Category("ADP", "IN", "_", "near behind under with"),
    "auxiliary": Category("AUX", "MD", "_", "will may must"),
}


def splits() -> dict[str, Corpus]:
    return {split: Corpus.of(sentences(split)) for split in SIZES}


def source(split: str) -> str:
    return f"synthetic {split}"


def sentences(split: str) -> list[Sentence]:
    random = Random(split)
    return [_sentence(random, source(split), n + 1) for n in range(SIZES[split])]


def _sentence(random: Random, source: str, line: int) -> Sentence:
    words: list[tuple[int, int, Category]] = []  # node, its head's node, category
    nodes = count(1)

    def pick(choices: str) -> str:
        options = choices.split()
        return options[int(random.random() * len(options))]  # only random() is fixed for good

    def grow(choices: str, head: int) -> None:
        node, category = next(nodes), GRAMMAR[pick(choices)]
        fill(category.left, node)
        words.append((node, head, category))
        fill(category.right, node)

    def fill(slots: tuple[tuple[float, str], ...], head: int) -> None:
        for chance, choices in slots:
            if random.random() < chance:
                grow(choices, head)

    grow("past past base", 0)
    words.append((next(nodes), 1, Category("PUNCT", ".", "_", ".")))
    position = {0: 0} | {node: index for index, (node, _, _) in enumerate(words, 1)}
    sentence = Sentence(source)
    for _, head, category in words:
        sentence.add(line, pick(category.words), category.upos, str(position[head]))
        sentence.rows[-1][XPOS], sentence.rows[-1][FEATS] = category.xpos, category.feats
    return sentence
