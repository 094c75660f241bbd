"""Reads untokenised text a stretch at a time, and makes sentences of what a tokeniser finds."""

import logging
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from dcrfae.core.arrays import Array, Ints, offsets_of
from dcrfae.core.hashing import codes_of
from dcrfae.corpus.limits import MOST_CHARACTERS, MOST_WORDS, too_long
from dcrfae.corpus.sentences import BLANK, MISC, Lines, Origin, Sentence
from dcrfae.corpus.spacing import NEW_DOCUMENT, NEW_PARAGRAPH, NO_SPACE, escaped
from dcrfae.tokeniser.cleaning import SOFT_HYPHEN, WORD_BREAK, cleaned, unwrapped
from dcrfae.tokeniser.rules import SENTENCE, TOKEN, WORD, Rules, blanks_in

if TYPE_CHECKING:
    from dcrfae.tokeniser.learned import Learned

log = logging.getLogger(__name__)

UNTOKENISED = ("raw", "paragraphs", "lines")  # running on, a paragraph a line, a sentence a line
NO_STOP = "text.stops names the marks that end a sentence, and format=lines reads a sentence a line"

_AT_ONCE = 100_000  # characters that are gathered before they are split
_HELD_BACK = 2  # sentences, since what follows may join them
_ADVICE = f"no full stop, question mark or blank line ends it; {NO_STOP}"
# Any blank but the usual one, and but the narrow one that groups a number's digits.
_OTHER_BLANK = re.compile(r"[^\S ](?!(?<=\d[\u00a0\u2009\u202f])\d{3}(?!\d))")
_BLANK_LINE = re.compile(r"\n(?:[^\S\n]|\u200b)*\n|\u2029")
_LINE_END = re.compile(r"[\n\u2029]")
_BLANKS = re.compile(r"[ \n\u200b]+")


def read_text(
    lines: Lines, source: str, format: str, rules: Rules, learned: "Learned | None"
) -> Iterator[Sentence]:
    """A long line may come in several pieces that have the same number."""
    reader, previous = _Reader(source, format, rules, learned), None
    for number, written in lines:
        piece = cleaned(written)
        if format == "raw" and written.rstrip(" \t").endswith(SOFT_HYPHEN):
            piece = piece.rstrip(" \t") + SOFT_HYPHEN
        piece, previous = "\n" * (previous not in (None, number)) + piece, number
        for start in range(0, max(len(piece), 1), _AT_ONCE):
            if reader.is_full:
                yield from reader.sentences(is_last=False)
            reader.add(number, piece[start : start + _AT_ONCE])
    yield from reader.sentences(is_last=True)
    if format == "raw" and reader.without_stop > reader.with_stop and not learned:
        where = "in most of" if reader.with_stop else "in"
        log.warning(f"Warning: no sentence end was found {where} {source}; {NO_STOP}")


class _Reader:
    """It holds the text that has been read, and not yet given out as sentences."""

    def __init__(self, source: str, format: str, rules: Rules, learned: "Learned | None") -> None:
        self.source, self.format, self.rules, self.learned = source, format, rules, learned
        self.origin = Origin(needs_comments=True, split_as=format)
        self.paragraph_end = _LINE_END if format == "paragraphs" else _BLANK_LINE
        self.pieces, self.numbers = list[str](), list[int]()  # of the pieces' lines
        self.size = self.held_back = 0
        self.comments = [NEW_DOCUMENT, NEW_PARAGRAPH]  # of the next sentence
        self.with_stop = self.without_stop = 0  # characters in the file's sentences so far

    @property
    def is_full(self) -> bool:
        return self.size > max(_AT_ONCE, 2 * self.held_back)

    def add(self, number: int, piece: str) -> None:
        self.pieces.append(piece)
        self.numbers.append(number)
        self.size += len(piece)

    def sentences(self, is_last: bool) -> Iterator[Sentence]:
        pieces = unwrapped(self.pieces) if self.format == "raw" else self.pieces
        awaits_rest = not is_last and pieces[-1].endswith(SOFT_HYPHEN)
        pieces = [piece.rstrip(SOFT_HYPHEN) for piece in pieces]
        text, offsets = "".join(pieces), offsets_of(list(map(len, pieces)))
        plain, finds_sentences = self._plain(text), self.format != "lines"
        starts = self.rules.starts(plain, finds_sentences)
        if self.learned:
            starts = self.learned.starts(plain, starts, finds_sentences)
        tokens = np.append(np.flatnonzero(starts >= TOKEN), len(text))
        lines = np.array(self.numbers, np.int64)[np.searchsorted(offsets[1:], tokens[:-1], "right")]
        firsts = np.append(np.flatnonzero(starts[tokens[:-1]] == SENTENCE), len(tokens) - 1)
        self._check_lengths(np.diff(firsts), np.diff(tokens[firsts]), lines[firsts[:-1]])

        ready = max(len(firsts) - 1 - _HELD_BACK * (not is_last), 0)
        stretch = _Stretch(text, plain, starts, tokens, lines, self._words_of)
        for first, last in zip(firsts[:ready].tolist(), firsts[1:].tolist(), strict=False):
            yield self._sentence(stretch, first, last)
        done = int(tokens[firsts[ready]]) if ready else 0
        kept = int(np.searchsorted(offsets[1:], done, "right")) if done else 0
        self.pieces, self.numbers = pieces[kept:], self.numbers[kept:]
        if self.pieces:
            self.pieces[0] = self.pieces[0][done - offsets[kept] :]
            self.pieces[-1] += SOFT_HYPHEN * awaits_rest
        self.size = self.held_back = len(text) - done

    def _plain(self, text: str) -> str:
        """Make every blank a space, but a line break where a sentence must end."""
        ends = _BLANK_LINE if self.format == "raw" else _LINE_END
        codes = codes_of(_OTHER_BLANK.sub(" ", text)).copy()
        codes[[found.start() for found in ends.finditer(text)]] = ord("\n")
        return codes.tobytes().decode("utf-32-le", "surrogatepass")

    def _words_of(self, pieces: list[str]) -> list[str]:
        return self.learned.expansions.words_of(pieces) if self.learned else pieces

    def _check_lengths(self, words: Ints, characters: Ints, lines: Ints) -> None:
        advice = "format=raw splits running text" if self.format == "lines" else _ADVICE
        limits = (characters, MOST_CHARACTERS, "characters"), (words, MOST_WORDS, "words")
        for lengths, limit, unit in limits:
            if (lengths > limit).any():
                raise too_long(self.source, lines[(lengths > limit).argmax()], limit, unit, advice)

    def _sentence(self, stretch: "_Stretch", first: int, last: int) -> Sentence:
        comments, text = [(0, line) for line in self.comments], stretch.text
        sentence = Sentence(self.source, extras=comments, origin=self.origin)
        start = 0 if NEW_DOCUMENT in self.comments else stretch.starts[first]
        stretch.add_tokens(sentence, first, last, text[start : stretch.starts[first]])
        sentence.untokenised = written = text[start : stretch.starts[last]]
        after = text[stretch.ends[last - 1] : stretch.starts[last]]
        self.comments = [NEW_PARAGRAPH] if self.paragraph_end.search(after) else []
        if self.rules.has_stop(written):
            self.with_stop += len(written)
        else:
            self.without_stop += len(written)
        return sentence


class _Stretch:
    """A stretch of text whose tokens are known. Token i goes from `starts[i]` to `ends[i]`."""

    def __init__(
        self,
        text: str,
        plain: str,
        starts: Array,
        tokens: Ints,
        lines: Ints,
        words_of: Callable[[list[str]], list[str]],
    ) -> None:
        self.text, self.plain, self.words_of = text, plain, words_of
        visible = np.flatnonzero(~blanks_in(codes_of(plain)))
        self.starts, self.lines = tokens.tolist(), lines.tolist()
        self.ends = (visible[np.searchsorted(visible, tokens[1:]) - 1] + 1).tolist()
        self.cuts: dict[int, list[int]] = {}  # where the later words of a token start
        places = np.flatnonzero(starts == WORD)
        for token, place in zip(
            np.searchsorted(tokens, places).tolist(), places.tolist(), strict=True
        ):
            self.cuts.setdefault(token - 1, []).append(place)

    def add_tokens(self, sentence: Sentence, first: int, last: int, before: str) -> None:
        """`before` are the blanks that start the file. Those that end it are not recorded."""
        text, rows = self.text, sentence.rows
        for token in range(first, last):
            start, end, following = self.starts[token], self.ends[token], self.starts[token + 1]
            form, after, misc = self.plain[start:end], text[end:following], []
            if token == first and (before := before.replace(WORD_BREAK, "")):
                misc.append(f"SpacesBefore={escaped(before)}")
            if after != " " and following < len(text):
                after = after.replace(WORD_BREAK, "")
                misc += [f"SpacesAfter={escaped(after)}" if after else NO_SPACE] * (after != " ")
            if " " in form or WORD_BREAK in form:
                form, written = _BLANKS.sub(" ", form), text[start:end]
                misc += [f"SpacesInToken={escaped(written)}"] * (written != form)
            if (cuts := self.cuts.get(token)) and " " not in form:
                words = self.words_of(
                    list(map(text.__getitem__, map(slice, [start, *cuts], [*cuts, end])))
                )
            else:
                words = self.words_of([form])
            if len(words) == 1:
                sentence.add(self.lines[token], form)
                rows[-1][MISC] = "|".join(misc) or BLANK
                continue
            cells = [f"{len(rows) + 1}-{len(rows) + len(words)}", form, *[BLANK] * 7]
            sentence.extras.append((len(rows), "\t".join([*cells, "|".join(misc) or BLANK])))
            for word in words:
                sentence.add(self.lines[token], word)
