"""A file's words as places in its text, so that two tokenisations can be compared."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.words import visible


class Word(NamedTuple):
    number: int  # its index in the corpus
    start: int  # the place of its token in the text
    end: int
    is_part: bool  # whether that is a multiword token
    form: str  # without case


@dataclass(frozen=True)
class Tokenised:
    corpus: Corpus

    @cached_property
    def multiword(self) -> dict[int, tuple[int, str]]:
        """Return each multiword token's number of words and its form, by the index of its first
        word.
        """
        return {
            start + before: (count, form)
            for start, notes in zip(self.corpus.offsets.tolist(), self.corpus.notes, strict=False)
            for before, count, form in notes.multiword
        }

    @cached_property
    def tokens(self) -> dict[int, str]:
        """Return each token as it is written, by the index of its first word."""
        tokens, word, forms = {}, 0, self.corpus.forms
        while word < len(forms):
            count, tokens[word] = self.multiword.get(word, (1, forms[word]))
            word += count
        return tokens

    @cached_property
    def text(self) -> str:
        return _characters("".join(self.tokens.values()))

    @cached_property
    def words(self) -> list[Word]:
        words, start = [], 0
        for first, token in self.tokens.items():
            end, is_part = start + len(_characters(token)), first in self.multiword
            for word in range(first, first + (self.multiword[first][0] if is_part else 1)):
                form = _characters(self.corpus.forms[word]).lower()
                words.append(Word(word, start, end, is_part, form))
            start = end
        return words

    def token_spans(self) -> set[tuple[int, int]]:
        return {(word.start, word.end) for word in self.words}

    def sentence_spans(self) -> set[tuple[int, int]]:
        words = self.words
        return {(words[span.start].start, words[span.stop - 1].end) for span in self.corpus.spans()}

    def word_at(self, place: int) -> int:
        """Find the first word of the token that has this character.

        Past the text, it is their number.
        """
        return bisect_right(self.words, place, key=lambda word: word.end)


def _characters(text: str) -> str:
    """Drop blanks and invisible characters, and make each accent a character of its own."""
    text = visible("".join(text.split()))
    # Normalising the whole would reorder marks, and so depend on where a token ends.
    return text if text.isascii() else "".join(normalize("NFD", own) for own in text)
