"""Turns annotated sentences back into running text, with what starts at each of its characters."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from dcrfae.core.arrays import Array
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.spacing import Token, sentences_of, starts_paragraph, written
from dcrfae.tokeniser.cleaning import WORD_BREAK, cleaned, is_unspaced
from dcrfae.tokeniser.rules import SENTENCE, TOKEN, WORD


class Example(NamedTuple):
    """An annotated sentence."""

    tokens: list[Token]
    starts_paragraph: bool


def examples_in(annotated: Corpus) -> list[Example]:
    examples = []
    for notes, tokens in sentences_of(annotated):
        if not (notes.draft and notes.draft.has_guessed_words) and any(
            token.form != BLANK for token in tokens
        ):
            own = list(_as_written(tokens, written(notes, tokens)))
            examples += [Example(own, starts_paragraph(notes))] if own else []
    return examples


def _as_written(tokens: list[Token], text: str) -> Iterator[Token]:
    """Clean the tokens as running text is cleaned, and take their spacing from the text."""
    spaces = set(np.cumsum(list(map(len, text.split()))).tolist())
    end = 0
    for place, token in enumerate(tokens, 1):
        end += len("".join(token.form.split()))
        has_space = token.has_space if place == len(tokens) else end in spaces
        if form := _cleaned(token.form):
            yield Token(form, [_cleaned(word) or word for word in token.words], has_space)


def _cleaned(form: str) -> str:
    return " ".join(cleaned(form).replace(WORD_BREAK, "").split())


def shows_spacing(examples: list[Example]) -> bool:
    """Annotation that was made from a list of words has a blank after each of them."""
    return any(not token.has_space for example in examples for token in example.tokens)


def text_of(examples: list[Example]) -> tuple[str, Array]:
    """Join the sentences. In a script without blanks, only every other one has a blank after it."""
    has_spacing = shows_spacing(examples)
    # Where nearly every sentence is a paragraph, their ends would teach nothing.
    keeps_paragraphs = 2 * sum(example.starts_paragraph for example in examples) < len(examples)
    parts, places, units, size = list[str](), [], [], 0
    for number, (tokens, is_new) in enumerate(examples):
        for place, token in enumerate(tokens):
            gap = parts.pop() if parts else ""
            size -= len(gap)
            is_in_unspaced = bool(parts) and is_unspaced(token.form[0])
            if not place and parts and is_new and keeps_paragraphs:
                gap = "\n"
            elif not place and is_in_unspaced:
                gap = " " * (number % 2)
            elif not has_spacing and is_in_unspaced and is_unspaced(parts[-1][-1]):
                gap = ""
            cuts = [0, *cuts_in(token)]
            places += [size + len(gap) + cut for cut in cuts]
            units += [TOKEN if place else SENTENCE, *[WORD] * (len(cuts) - 1)]
            parts += [gap, token.form, " " * token.has_space]
            size += sum(map(len, parts[-3:]))
    starts = np.zeros(size, np.int8)
    starts[places] = units
    return "".join(parts), starts


def cuts_in(token: Token) -> list[int]:
    """Find where each later word of a token starts in its spelling, which may differ from theirs.

    A token that has fewer characters than words is not cut.
    """
    form, words = token.form.lower(), [word.lower() for word in token.words]
    if not 1 < len(words) <= len(token.form) == len(form) or " " in form:
        return []
    ends = np.cumsum(list(map(len, words[:-1]))).tolist()
    if form == "".join(words):
        return list(ends)
    cuts, blocks = [0], SequenceMatcher(None, "".join(words), form, autojunk=False).get_opcodes()
    for place, end in enumerate(ends, 1):
        _, first, last, start, stop = next(block for block in blocks if block[2] >= end)
        cut = start + (end - first) * (stop - start) // max(last - first, 1)
        cuts.append(min(max(cut, cuts[-1] + 1), len(form) - len(words) + place))
    return cuts[1:]


def pieces_of(token: Token) -> list[str]:
    cuts = cuts_in(token)
    return [token.form[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
