"""The Reuters and Brown corpora of NLTK's data, tokenised as the Penn Treebank is.

Brown's tags are dropped, so nothing but words comes of them.
"""

import html
import random
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from dcrfae.core.errors import InputError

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
_BRACKETS = {"(": "-LRB-", ")": "-RRB-", "{": "-LCB-", "}": "-RCB-", "[": "-LRB-", "]": "-RRB-"}
_ENDS = {".", "?", "!"}

_TICKER = re.compile(r"<[A-Z0-9.]+>")
_AMOUNT = re.compile(r"(\d[\d,.]*(?: million| billion)?) dlrs?\b")
_SHORTHAND = {"mln": "million", "pct": "%", "cts": "cents"}


def tokenised(text: str) -> Sentence:
    text = re.sub(r'(^|(?<=[\s(\[]))"', " `` ", text).replace('"', " '' ")
    words: Sentence = []
    for token in _TOKEN.findall(text):
        words += filter(None, _CLITIC.split(token))
    return [_BRACKETS.get(word, word).replace("/", r"\/") for word in words]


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


def brown(article: str) -> Iterator[Sentence]:
    """It has a sentence of word/tag on each line, and writes some marks twice."""
    for line in article.splitlines():
        if words := [token.rpartition("/")[0] for token in line.split()]:
            yield tokenised(re.sub(r"([;?!:]) \1", r"\1", " ".join(words)))


@cache
def articles(folder: Path) -> list[list[Sentence]]:
    """Of both corpora, in a fixed random order, so that any first part is a fair sample."""
    found = []
    for pattern, read in (("reuters/t*/*", reuters), ("brown/c[a-r][0-9][0-9]", brown)):
        if not (paths := sorted(folder.glob(f"corpora/{pattern}"))):
            raise InputError(
                f"{folder} has no corpora/{read.__name__}; set nltk_data= to the folder of NLTK's "
                "data, unzipped, as docs/research/poster.md explains"
            )
        found += [list(read(path.read_text(encoding="latin-1"))) for path in paths]
    random.Random(0).shuffle(found)
    return found


def first_tokens(folder: Path, most: int) -> Iterator[Sentence]:
    """Whole sentences. Punctuation counts."""
    tokens = 0
    for article in articles(folder):
        for sentence in article:
            if (tokens := tokens + len(sentence)) > most:
                return
            yield sentence
    if tokens < most:
        raise InputError(f"the corpora in {folder} have only {tokens:,} tokens; lower amounts=")
