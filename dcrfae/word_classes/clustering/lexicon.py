"""What the schemes with one class a word share: a table of words, and guesses for the others."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from dcrfae import config
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.formats.reading import expand, format_of, read_corpus
from dcrfae.tokeniser.running_text import UNTOKENISED
from dcrfae.tokeniser.tokeniser import Tokeniser
from dcrfae.word_classes.clustering import spelling
from dcrfae.word_classes.clustering.stream import Stream
from dcrfae.word_classes.schemes import Learned, ReadsTags, Scheme


def texts(corpus: Corpus, settings: config.Tags) -> list[Corpus]:
    """Return the training sentences, and the files of `tags.text`."""
    return [corpus, *further_texts(settings, Tokeniser(corpus.orthography))]


def further_texts(settings: config.Tags, tokeniser: Tokeniser) -> list[Corpus]:
    more = [] if settings.text is None else expand(settings.text)
    # `format` is for the files whose suffix names none, but raw text too is kept in .txt files.
    overrides = (None, "txt") if settings.format in UNTOKENISED else (None,)
    return [
        read_corpus(
            name,
            settings.format if format_of(name) in overrides else None,
            settings.encoding,
            tokeniser,
        )
        for name in more
    ]


def stream_of(corpus: Corpus, settings: config.Tags) -> Stream:
    stream = Stream.of(*texts(corpus, settings))
    if len(stream.words) == 1:
        raise InputError(f"{corpus.sources[0]} has nothing but punctuation")
    return stream


def of_stream(stream: Stream, names: Sequence[str]) -> dict[str, Any]:
    """`names` has the class of each of the stream's types."""
    counts = dict(zip(stream.words, stream.counts.tolist(), strict=True))
    return learn(dict(zip(stream.words[1:], names[1:], strict=True)), counts)


def numbered(classes: Sequence[int]) -> list[str]:
    """Names such as C07, in the order of each class's commonest word."""
    order = {own: number for number, own in enumerate(dict.fromkeys(classes))}
    return [f"C{order[own]:0{len(str(len(order) - 1))}}" for own in classes]


def learn(classes: Mapping[str, str], counts: Mapping[str, int]) -> dict[str, Any]:
    """New words are guessed from the rarer half of the types."""
    rare = sorted(classes, key=lambda word: (counts[word], word))
    limit = counts[rare[len(rare) // 2]]
    examples = ((word, classes[word]) for word in rare if counts[word] <= limit)
    return {"words": dict(classes), "guesses": spelling.learn_guesses(examples)}


def look_up(word: str, learned: dict[str, Any]) -> str:
    return learned["words"].get(word) or spelling.guess(word, learned["guesses"])


def classes_of(corpus: Corpus, learned: dict[str, Any]) -> list[str]:
    words = corpus.types()
    table = {word: look_up(word, learned) for word in set(words)}
    return [table[word] for word in words]


class OneClassAWord(Scheme):
    """A scheme whose `fit` returns what `learn` gives."""

    reads_tags: ClassVar[ReadsTags] = "never"

    def names(self, corpus: Corpus, universal: list[str], learned: Learned) -> list[str]:
        return classes_of(corpus, learned)
