"""Parsing files a part at a time, so that memory does not grow with their size."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext

from tqdm import tqdm

from dcrfae import config, parser
from dcrfae.corpus.reading import stream
from dcrfae.corpus.sentences import Corpus, Sentence
from dcrfae.corpus.writing import to_conllu
from dcrfae.errors import InputError
from dcrfae.files import replacing

_PART = 10_000  # words


def parse_files(settings: config.Parse) -> None:
    tagger, model, _ = parser.unpack(settings.model, settings.device, settings.trees.name)
    sentences = stream(settings.input, settings.format, settings.encoding)
    to_file = settings.output not in (None, "-")
    words = unseen = 0
    with (
        replacing(str(settings.output)) if to_file else nullcontext(sys.stdout.buffer) as output,
        tqdm(unit=" words", unit_scale=True, delay=2, disable=None if to_file else True) as bar,
    ):
        for part in _parts(sentences, settings.max_words):
            corpus = Corpus.of(part)
            tagged = tagger.tag(corpus)
            heads = parser.predict(model, corpus, tagged)[0].tolist()
            punctuation = tagged.punctuation.tolist()
            texts, start = [], 0
            for sentence in part:
                span = slice(start, start + len(sentence.rows))
                texts.append(to_conllu(sentence, heads[span], punctuation[span]))
                start = span.stop
            output.write("".join(texts).encode())
            words, unseen = words + len(heads), unseen + tagged.unseen
            bar.update(len(heads))
        output.flush()
    parser.warn_of_unseen(unseen, words)


def _parts(sentences: Iterable[Sentence], max_words: int) -> Iterator[list[Sentence]]:
    part, words = [], 0
    for sentence in sentences:
        if len(sentence.rows) > max_words:
            raise InputError(
                f"{sentence.source}, line {sentence.lines[0]}: a sentence of {len(sentence.rows)} "
                f"words, more than max_words={max_words}; split it, or raise that limit"
            )
        part.append(sentence)
        words += len(sentence.rows)
        if words >= _PART:
            yield part
            part, words = [], 0
    if part:
        yield part
