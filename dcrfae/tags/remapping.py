"""One class a word, made of the gold tags that the word has in training."""

from collections import Counter, defaultdict
from typing import Any

from dcrfae import config
from dcrfae.corpus.sentences import Corpus
from dcrfae.corpus.words import folded
from dcrfae.tags.induction import lexicon
from dcrfae.tags.schemes import scheme
from dcrfae.tags.universal import only_marks


def remap(
    corpus: Corpus, universal: list[str], settings: config.Tags, most: int | None
) -> dict[str, Any]:
    """The class is the set of the word's `most` commonest tags."""
    tags = defaultdict[str, Counter[str]](Counter)
    gold = scheme(settings.gold).names(corpus, universal, {})
    for word, tag in zip(folded(corpus.forms), gold, strict=True):
        tags[word][tag] += 1
    words = [word for word in tags if not only_marks(word)] or list(tags)
    classes = {w: "+".join(sorted(tag for tag, _ in tags[w].most_common(most))) for w in words}
    return lexicon.learn(classes, {word: tags[word].total() for word in words})
