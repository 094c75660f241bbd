"""The work of `dcrfae.tag`."""

import sys
from collections import Counter, defaultdict
from itertools import compress

import numpy as np

from dcrfae import config, parser
from dcrfae.corpus.reading import stream
from dcrfae.corpus.sentences import BLANK, XPOS, Corpus
from dcrfae.corpus.words import folded
from dcrfae.corpus.writing import Writer
from dcrfae.errors import InputError
from dcrfae.files import write_text
from dcrfae.scoring.classes import many_to_one, v_measure
from dcrfae.tags.tagger import Tagger
from dcrfae.tags.text import TagSet
from dcrfae.tags.universal import PUNCT


def tag_files(settings: config.Tag) -> str:
    """Returns the description of the classes."""
    sentences = list(stream(settings.input, settings.format, settings.encoding))
    corpus = Corpus.of(sentences)
    if not len(corpus):
        raise InputError(f"{settings.input} has no sentences")
    if settings.model:
        tagger = parser.unpack(settings.model, "cpu", config.Trees("auto"))[0]
    else:
        tagger = Tagger.fit(corpus, settings.tags)
    text, marks, _ = tagger.tag(corpus)

    if settings.output:
        names = (tagger.tagset.names[tag] for tag in text.classes.tolist())
        rows = (row for sentence in sentences for row in sentence.rows)
        for row, is_mark in zip(rows, marks, strict=True):
            row[XPOS] = PUNCT if is_mark else next(names).replace(" ", "_")
        written = Writer("XPOS").text(sentences)
        if settings.output == "-":
            sys.stdout.buffer.write(written.encode())
        else:
            write_text(settings.output, written)

    members = defaultdict[int, Counter[str]](Counter)
    for tag, word in zip(
        text.classes.tolist(), compress(folded(corpus.forms), ~marks), strict=True
    ):
        members[tag][word] += 1
    lines = _listing(tagger.tagset, members, settings.top)
    gold = np.array(tagger.universal.tags(corpus))[~marks]
    if (scored := (gold != BLANK) & (gold != PUNCT)).any():
        pair = gold[scored], text.classes[scored]
        lines.append(
            f"\nAgainst the universal tags of {scored.sum():,} words, without punctuation: "
            f"many-to-one accuracy {many_to_one(*pair):.2f}, V-measure {v_measure(*pair):.2f}"
        )
    return "\n".join(lines)


def _listing(tagset: TagSet, members: dict[int, Counter[str]], top: int) -> list[str]:
    width = max(len(name) for name in tagset.names)
    lines = [f"{'class':<{width}} {'':<5} {'tokens':>9} {'types':>7}  commonest words"]
    for tag, words in sorted(members.items()):
        role = (
            "leaf" if tagset.leaves and tagset.leaves[tag] else tagset.universal[tag].strip(BLANK)
        )
        shown = " ".join(word for word, _ in words.most_common(top))
        lines.append(
            f"{tagset.names[tag]:<{width}} {role:<5} {words.total():>9,} {len(words):>7,}  {shown}"
        )
    return lines
