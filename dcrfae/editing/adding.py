"""Adds texts to a treebank as drafts, and none of them twice."""

from dataclasses import replace

import numpy as np

from dcrfae.core.arrays import Flags
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.drafts import is_draft_comment
from dcrfae.corpus.fingerprints import entries_for, found_in
from dcrfae.corpus.sentences import COLUMNS, Sentence
from dcrfae.editing import state
from dcrfae.editing.treebank import Treebank
from dcrfae.pipeline.parser import Parser

_DISTINCTIVE = 20  # characters; a shorter sentence, such as "Yes.", may well be in two texts


def new_sentences(treebank: Treebank, texts: list[Corpus]) -> list[Sentence]:
    """Select what the treebank lacks of each text, however it has been split and corrected."""
    sentences = [block.sentence for block in treebank.blocks]
    originals = [own.split() for s in sentences if (own := state.comment(s, "text_orig"))]
    entries = entries_for(Corpus.of(sentences)) + entries_for(Corpus.from_lists(originals))
    new = list[Sentence]()
    for text in texts:
        lacking = text.select(np.flatnonzero(~_is_known(text, entries)))
        entries += entries_for(lacking) if text is not texts[-1] else []
        new += lacking
    return new


def add(treebank: Treebank, sentences: list[Sentence], parser: Parser, max_words: int) -> None:
    """Write them at the end of the file. A sentence that has a whole tree stays as it is."""
    sentences = [replace(own, rows=[row[:10] for row in own.rows]) for own in sentences]
    places = [place for place, own in enumerate(sentences) if not state.is_finished(own)]
    corpus = Corpus.of(replace(sentences[place], untokenised=None) for place in places)
    for place, parsed in zip(
        places, parser.process(corpus, keep=True, max_words=max_words), strict=True
    ):
        if sentences[place].untokenised is not None:
            line = f"# {state.EDITING} = {state.Editing(is_tokenised=True)}"
            before = sum(
                own[:1] == "#" and not is_draft_comment(own) for n, own in parsed.extras if not n
            )
            parsed.extras.insert(before, (0, line))
        sentences[place] = parsed
    taken, texts = set(treebank.keys), []
    for number, sentence in enumerate(sentences, len(taken) + 1):
        texts.append(_written(sentence, number, taken))
    treebank.replace(len(treebank.blocks), 0, texts)


def _is_known(text: Corpus, entries: list[str]) -> Flags:
    """A short sentence counts as known only if one beside it does."""
    is_found = found_in(text, entries, wholly=True)
    sizes = (
        np.add.reduceat(list(map(len, text.forms)), text.offsets[:-1]) if len(text) else is_found
    )
    beside = np.append(is_found[1:], len(text) == 1)[: len(text)] | np.append(False, is_found)[:-1]
    return np.asarray(is_found & (beside | (sizes >= _DISTINCTIVE)))


def _written(sentence: Sentence, number: int, taken: set[str]) -> str:
    """Write it as plain CoNLL-U, with a `sent_id` that no other sentence has."""
    if sentence.origin.columns != COLUMNS:
        extras = [
            own for own in sentence.extras if own[1][:1] == "#" and "global.columns" not in own[1]
        ]
        extras += [
            (before, "\t".join([f"{before + 1}-{before + count}", form, *"_" * 8]))
            for before, count, form in sentence.notes().multiword
        ]
        sentence = replace(
            sentence, extras=extras, origin=sentence.origin._replace(columns=COLUMNS)
        )
    name = sentence.notes().sent_id
    if name is None:
        sentence.origin = sentence.origin._replace(needs_comments=True)
    text = Corpus.of([sentence]).to_conllu().strip("\n").replace("\n\n", "\n") + "\n\n"
    line = next(own for own in text.split("\n") if state.pair_of(own)[0] == "sent_id")
    name = state.pair_of(line)[1]
    if name in taken:
        text = text.replace(line, f"# sent_id = {(name := f'{name}-{number}')}", 1)
    taken.add(name)
    return text
