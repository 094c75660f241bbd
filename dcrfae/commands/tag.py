"""`dcrfae tag`: give words their classes, and describe those."""

import sys
from collections import Counter, defaultdict
from functools import partial

import numpy as np

from dcrfae import config
from dcrfae.commands.arguments import Call
from dcrfae.commands.predicting import opened
from dcrfae.core.errors import InputError, warn_of_no_effect
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.filling import with_drafts
from dcrfae.corpus.given import TAG_COLUMNS, without_guesses
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.universal_tags import PUNCT
from dcrfae.formats.output import ConlluOutput
from dcrfae.formats.reading import read_sentences
from dcrfae.pipeline.processing import Processing, tree_step
from dcrfae.scoring.classes import many_to_one, v_measure
from dcrfae.tokeniser.tokeniser import Tokeniser
from dcrfae.word_classes.classifier import Classifier
from dcrfae.word_classes.text import Inventory
from dcrfae.word_classes.unused_keys import warn_of_unused_tag_keys


def main(settings: config.Tag, call: Call) -> None:
    if settings.model:
        of_schemes = [key for key in call.typed if key.partition(".")[0] == "tags"]
        of_schemes = [key for key in of_schemes if key != "tags.encoder"]
        warn_of_no_effect(of_schemes, "the model has classes of its own")
    else:
        warn_of_unused_tag_keys(settings.tags, call.typed)
    print(tag_files(settings), file=sys.stderr if settings.output == "-" else sys.stdout)


def tag_files(settings: config.Tag) -> str:
    """Returns the description of the classes."""
    parser = opened(settings.model, settings) if settings.model else None
    tokeniser = parser.tokeniser if parser else Tokeniser().updated(**vars(settings.text))
    files, encoding = settings.input, settings.encoding
    read = partial(read_sentences, files, settings.format, encoding, tokeniser=tokeniser)
    output = ConlluOutput(settings.output, settings.overwrite)
    corpus = Corpus.of(output.checked_input(read, files, encoding, ["xpos"]))
    if not len(corpus := corpus.written_in(tokeniser.orthography)):
        raise InputError(f"{settings.input} has no sentences")
    given = without_guesses(corpus, TAG_COLUMNS)
    if parser:
        classifier = tree_step(parser.steps).classifier
        text, marks, _ = Processing(parser, keeps_tags=False).classified(corpus)[1]
    else:
        classifier = Classifier.fit(given, settings.tags)
        text, marks, _ = classifier.classify(corpus)

    if settings.output:
        names = np.array([name.replace(" ", "_") for name in classifier.inventory.names], object)
        cells = np.full(len(marks), PUNCT, object)
        cells[~marks] = names[text.classes]
        guessed = {"xpos": np.full(len(marks), settings.draft)}  # other columns keep their marks
        with output.opened() as stream:
            stream.write(
                with_drafts(corpus.with_cells("xpos", cells.tolist()), guessed).to_conllu().encode()
            )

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
