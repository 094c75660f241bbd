"""Parsing files a part at a time, so that memory does not grow with their size."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import compress

from tqdm import tqdm

from dcrfae import config, parser
from dcrfae.corpus.punctuation import attach
from dcrfae.corpus.reading import stream
from dcrfae.corpus.sentences import Corpus, Sentence
from dcrfae.corpus.writing import set_misc, to_conllu
from dcrfae.files import replacing

_PART = 10_000  # words


def parse_files(settings: config.Parse) -> None:
    tagger, model, _ = parser.unpack(settings.model, settings.device, settings.trees)
    sentences = stream(settings.input, settings.format, settings.encoding)
    to_file = settings.output not in (None, "-")
    words = unseen = 0
    with (
        replacing(str(settings.output)) if to_file else nullcontext(sys.stdout.buffer) as output,
        tqdm(unit=" words", unit_scale=True, delay=2, disable=None if to_file else True) as bar,
    ):
        for part in _parts(sentences):
            corpus = Corpus.of(part)
            parser.check_lengths(corpus, settings.max_words)
            tagged = tagger.tag(corpus)
            parsed = model.parse(tagged.text)
            heads = attach(parsed[0], corpus, tagged.punctuation)
            if settings.confidence:
                rows = (row for sentence in part for row in sentence.rows)
                probabilities = model.confidence(tagged.text, parsed)[0].tolist()
                for row, value in zip(
                    compress(rows, ~tagged.punctuation), probabilities, strict=True
                ):
                    set_misc(row, "Confidence", f"{value:.4f}")
            output.write(to_conllu(part, heads.tolist(), tagged.punctuation.tolist()).encode())
            words, unseen = words + len(heads), unseen + tagged.unseen
            bar.update(len(heads))
        output.flush()
    parser.warn_of_unseen(unseen, words)


def _parts(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    part, words = [], 0
    for sentence in sentences:
        part.append(sentence)
        words += len(sentence.rows)
        if words >= _PART:
            yield part
            part, words = [], 0
    if part:
        yield part
