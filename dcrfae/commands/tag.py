"""`dcrfae tag`: give words their classes, and describe those."""

import sys
from collections import Counter, defaultdict
from functools import partial

import numpy as np

from dcrfae import config
from dcrfae.classes.classifier import Classifier
from dcrfae.classes.idle import warn_of_idle_tag_keys
from dcrfae.classes.text import Inventory
from dcrfae.classes.universal import PUNCT
from dcrfae.commands.arguments import Call
from dcrfae.commands.outputs import ConlluOutput
from dcrfae.core.errors import InputError, warn_of_no_effect
from dcrfae.corpus import drafts
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.given import TAG_COLUMNS, without_guesses
from dcrfae.corpus.orthography import PLAIN
from dcrfae.corpus.reading import read_sentences
from dcrfae.corpus.sentences import BLANK, XPOS
from dcrfae.corpus.writing import Writer
from dcrfae.pipeline.pipeline import Pipeline
from dcrfae.scoring.classes import many_to_one, v_measure


def main(settings: config.Tag, call: Call) -> None:
    if settings.model:
        of_schemes = [key for key in call.typed if key.partition(".")[0] == "tags"]
        of_schemes = [key for key in of_schemes if key != "tags.encoder"]
        warn_of_no_effect(of_schemes, "the model has classes of its own")
    else:
        warn_of_idle_tag_keys(settings.tags, call.typed)
    print(tag_files(settings), file=sys.stderr if settings.output == "-" else sys.stdout)


def tag_files(settings: config.Tag) -> str:
    """Returns the description of the classes."""
    saved = None
    if settings.model:
        saved = Pipeline.load(settings.model, settings.device, encoder=settings.tags.encoder)
        saved = saved.with_text(settings.text)
    orthography = saved.classifier.orthography if saved else PLAIN.updated(**vars(settings.text))
    files, encoding = settings.input, settings.encoding
    read = partial(read_sentences, files, settings.format, encoding, orthography=orthography)
    output = ConlluOutput(settings.output, settings.overwrite)
    sentences = list(output.checked_input(read, files, encoding, [XPOS]))
    corpus = Corpus.of(sentences).written_in(orthography)
    if not len(corpus):
        raise InputError(f"{settings.input} has no sentences")
    given = without_guesses(corpus, TAG_COLUMNS)
    classifier = saved.classifier if saved else Classifier.fit(given, settings.tags)
    text, marks, _ = classifier.classify(corpus)

    if settings.output:
        names = (classifier.inventory.names[tag] for tag in text.classes.tolist())
        rows = (row for sentence in sentences for row in sentence.rows)
        for row, is_mark in zip(rows, marks, strict=True):
            row[XPOS] = PUNCT if is_mark else next(names).replace(" ", "_")
        for sentence in sentences:
            if settings.draft:
                drafts.mark(sentence, {XPOS: list(range(len(sentence.rows)))})
            elif sentence.draft:  # other columns may have guesses still
                drafts.mark(sentence, {XPOS: []})
        with output.opened() as stream:
            stream.write(Writer("XPOS").text(sentences).encode())

    members = defaultdict[int, Counter[str]](Counter)
    for tag, word in zip(text.classes.tolist(), text.types(), strict=True):
        members[tag][word] += 1
    lines = _listing(classifier.inventory, members, settings.top)
    gold = np.array(classifier.universal.tags(given))[~marks]
    if (scored := (gold != BLANK) & (gold != PUNCT)).any():
        pair = gold[scored], text.classes[scored]
        lines.append(
            f"\nAgainst the universal tags of {scored.sum():,} words, without punctuation: "
            f"many-to-one accuracy {many_to_one(*pair):.2f}, V-measure {v_measure(*pair):.2f}"
        )
    return "\n".join(lines)


def _listing(inventory: Inventory, members: dict[int, Counter[str]], top: int) -> list[str]:
    width = max(len(name) for name in inventory.names)
    lines = [f"{'class':<{width}} {'':<5} {'tokens':>9} {'types':>7}  commonest words"]
    for tag, words in sorted(members.items()):
        is_leaf = inventory.leaves and inventory.leaves[tag]
        role = "leaf" if is_leaf else inventory.universal[tag].strip(BLANK)
        shown = " ".join(word for word, _ in words.most_common(top))
        name = inventory.names[tag]
        lines.append(f"{name:<{width}} {role:<5} {words.total():>9,} {len(words):>7,}  {shown}")
    return lines
