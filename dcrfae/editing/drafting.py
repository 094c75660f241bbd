"""Fills in the cells of a sentence that the user has not set."""

from dataclasses import replace

import numpy as np

from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.relations import suitable_tags
from dcrfae.corpus.sentences import BLANK, NAMES, Sentence
from dcrfae.corpus.spacing import SPACING
from dcrfae.editing.memory import ANALYSIS, Memory
from dcrfae.editing.sentence import GUESSABLE, Editable
from dcrfae.pipeline.parser import Parser
from dcrfae.pipeline.processing import Processing
from dcrfae.steps.parsing.step import CONFIDENCE


def fill(sentence: Editable, parser: Parser, memory: Memory) -> list[float | None]:
    """Guess every open cell afresh, and return the confidence of each head."""
    given = with_recent(sentence, memory)
    parsed = Processing(parser, keep=True, confidence=True).filled(Corpus.of([given]))[0]
    heads = [sentence.root, *sentence.words]
    for name in GUESSABLE:
        for word, cell in zip(sentence.words, parsed.column(name), strict=True):
            if name in word.open and name == "head":
                word.head = heads[int(cell)]
            elif name in word.open:
                word[name] = cell
    return [None if np.isnan(own) else round(own, 2) for own in parsed.arrays[CONFIDENCE].tolist()]


def warm_up(parser: Parser) -> None:
    """Compile or load every kernel that an edit may need, so that no edit waits for one."""
    parser.process("Ab cd.")
    forms = ["ab", "cd", "ef", "gh", "ij"]
    for heads in ("_____", "2____", "34___"):  # the last two arcs cross
        corpus = Corpus.from_lists([forms]).with_cells("head", list(heads))
        Processing(parser, keep=True, confidence=True).filled(corpus)


def with_recent(sentence: Editable, memory: Memory) -> Sentence:
    """Return the user's cells, and those that a sentence which was just accepted suggests."""
    given = sentence.sentence(with_guesses=False)
    guessed = dict(given.draft.guessed) if given.draft else {}
    for place, (word, row) in enumerate(zip(sentence.words, given.rows, strict=True)):
        if not (analysis := memory.recent(word["form"])):
            continue
        own = dict(zip(ANALYSIS, analysis, strict=True))
        is_apt = suitable_tags([row[NAMES.index("deprel")]], [own["upos"]]).all()
        if is_apt and ("upos" in word.open or word["upos"] == own["upos"]):
            for name in word.open.intersection(own):
                row[NAMES.index(name)] = own[name]
                if own[name] != BLANK or name == "feats":
                    guessed[name] = [n for n in guessed[name] if n != place]
    return replace(given, draft=given.draft and given.draft._replace(guessed=guessed))


def split_again(sentence: Editable, parser: Parser) -> Editable:
    """Let the tokeniser, which has learned since, find the words of an untouched draft again."""
    is_untouched = not sentence.editing.first and all(
        word.open == set(GUESSABLE) for word in sentence.words
    )
    tokens = [token for token, _ in sentence.tokens()]
    parts = {part for own in (*tokens, *sentence.words) for part in own["misc"].split("|")}
    has_notes = not all(map(SPACING.match, parts - {BLANK}))
    if (
        not sentence.editing.is_tokenised
        or sentence.has_edited_words
        or has_notes
        or not is_untouched
    ):
        return sentence
    found = list(parser.tokeniser.sentences([(1, sentence.text())], sentence.source, "lines"))
    new = Editable.of(found[0]) if len(found) == 1 else sentence
    forms = ([word["form"] for word in own.words] for own in (new, sentence))
    if next(forms) == next(forms) or new.text() != sentence.text():
        return sentence
    last = new.words[-1].token or new.words[-1]
    last["misc"] = tokens[-1]["misc"]
    return replace(sentence, words=new.words, root=new.root)
