"""The poster's training text: the WSJ sample, CoNLL-2000 and Reuters, all with Penn tags."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import add
from pathlib import Path

import numpy as np

from dcrfae.core.arrays import each_distinct
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.universal_tags import only_marks
from studies.penn_tagger import penn_tags

Sentence = list[str]

_ABBREVIATIONS = (
    "mr mrs ms dr jr sr st rep sen gov gen inc corp co cos ltd bros jan feb aug sept oct nov dec "
    "calif fla tex mass conn mich"
).replace(" ", "|")
_TOKEN = re.compile(
    rf"""
      (?:[a-z]\.){{2,}}(?:-\w+)* | (?:{_ABBREVIATIONS}|(?-i:[A-Z]))\.(?!\w)  # U.S., Corp., J.
    | \.\.\. | -- | `` | ''
    | \.?\w+(?:(?:[-&'/.]|(?<=\d)[,:](?=\d))\w+)*  # long-term, S&P, 1,000.5, 3/4
    | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CLITIC = re.compile(r"(?<=\w)(n't|'(?:s|re|ve|ll|d|m))$|(?<=^can)(not)$", re.IGNORECASE)
# So that a word is punctuation by its spelling just if it is by its tag.
_SPELLINGS = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}"}
_SPELLINGS |= {"%": "percent", "&": "ampersand", "#": "pound-sign"}
_KEPT = 0.9  # the share of each corpus that a sample draws on
_ENDS = {".", "?", "!"}

_TICKER = re.compile(r"<[A-Z0-9.]+>")
_AMOUNT = re.compile(r"(\d[\d,.]*(?: million| billion)?) dlrs?\b")
_SHORTHAND = {"mln": "million", "pct": "%", "cts": "cents"}


def tokenised(text: str) -> Sentence:
    text = re.sub(r'(^|(?<=[\s(\[]))"', " `` ", text).replace('"', " '' ")
    words: Sentence = []
    for token in _TOKEN.findall(text):
        words += filter(None, _CLITIC.split(token))
    return [word.replace("/", r"\/") for word in words]


def reuters(article: str) -> Iterator[Sentence]:
    """Without its headline and tables, and with the wire's shorthand written as a paper would."""
    body = html.unescape(article).partition("\n")[2]
    for paragraph in re.split(r"\n {4,}", body):
        text = " ".join(re.sub("[<>]", "", _TICKER.sub("", paragraph)).split())
        if not text.rstrip('"').endswith(tuple(_ENDS)) or " vs " in text:
            continue
        text = re.sub(r"\w+", lambda word: _SHORTHAND.get(word[0], word[0]), text)
        sentence: Sentence = []
        for word in tokenised(_AMOUNT.sub(r"$ \1", text)):
            if sentence and sentence[-1] in _ENDS and word != "''":
                yield sentence
                sentence = []
            sentence.append(word)
        yield sentence


def respelled(corpus: Corpus) -> Corpus:
    return corpus.with_columns(form=[_SPELLINGS.get(form, form) for form in corpus.forms])


def further_text(nltk_data: Path, wsj: Corpus) -> list[Corpus]:
    """Read CoNLL-2000, which comes with tags, and Reuters, whose tagger learns from `wsj`."""
    found = {
        name: sorted(nltk_data.glob(f"corpora/{name}/t*")) for name in ("conll2000", "reuters")
    }
    if missing := next((name for name in found if not found[name]), None):
        raise InputError(
            f"{nltk_data} has no corpora/{missing}; set nltk_data= to the folder of NLTK's data, "
            "unzipped, as docs/research/poster.md explains"
        )
    blocks = "\n".join(path.read_text(encoding="latin-1") for path in found["conll2000"])
    rows = [list(map(str.split, own.splitlines())) for own in blocks.split("\n\n") if own.strip()]
    words, tags = ([[row[n] for row in own if row] for own in rows] for n in (0, 1))
    chunked = respelled(Corpus.from_lists(words, tags))

    articles = (path for folder in found["reuters"] for path in sorted(folder.glob("*")))
    sentences = (tuple(own) for path in articles for own in reuters(path.read_text("latin-1")))
    wire = respelled(Corpus.from_lists(dict.fromkeys(sentences)))  # many are sent twice
    return [chunked, wire.with_columns(xpos=penn_tags(wsj, wire))]


def sample(corpora: Sequence[Corpus], words: int, seed: int) -> Corpus:
    """Take so many words, without punctuation, from a random part of each corpus in turn."""
    random, parts = np.random.default_rng(seed), []
    for corpus in corpora:
        order = random.permutation(len(corpus))[: round(_KEPT * len(corpus))]
        is_word = each_distinct(only_marks, corpus.forms) == 0
        before = np.append(0, corpus.count(is_word)[order].cumsum())
        parts.append(corpus.select(order[before[:-1] < words]))
        if (words := words - int(before[-1])) <= 0:
            return reduce(add, parts)
    raise InputError(f"the corpora lack {words:,} words of the largest amount; lower amounts=")
