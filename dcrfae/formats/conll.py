"""CoNLL-U, CoNLL-U Plus, and the CoNLL formats of 2006, 2007 and 2009."""

import re
from collections.abc import Iterator

from dcrfae.corpus import drafts
from dcrfae.corpus.limits import MOST_WORDS
from dcrfae.corpus.sentences import (
    COLUMNS,
    DEPREL,
    FEATS,
    FORM,
    HEAD,
    ID,
    UPOS,
    Lines,
    Origin,
    Sentence,
    refusal,
)
from dcrfae.formats import cells, conll_layouts
from dcrfae.formats.conll_layouts import DECLARATION, TEN, Layout, Named
from dcrfae.formats.lines import blocks

_WORDS_BEFORE = {str(n + 1): n for n in range(1000)}  # by id; faster than converting each one
_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})")
_EMPTY_NODE = re.compile(r"(\d{1,9})\.[1-9]\d*")


def read_conllu(lines: Lines, source: str) -> Iterator[Sentence]:
    """Read any CoNLL format. A `# global.columns` line, or else the first row, tells which."""
    return _Reader(source).sentences(lines)


def read_conll(lines: Lines, source: str) -> Iterator[Sentence]:
    """Read as `read_conllu` does, but take a sentence that has only words for CoNLL-X."""
    for sentence in read_conllu(lines, source):
        if not sentence.extras and sentence.origin.columns == COLUMNS:
            sentence.origin = sentence.origin._replace(needs_comments=True)
        yield sentence


class _Reader:
    def __init__(self, source: str) -> None:
        self.source = source
        self.layout: Layout | None = None
        self.columns: tuple[str, ...] = COLUMNS  # those to write back
        # The last word that a multiword line or an empty node needs, with that line's id and number
        self.promised = 0, "", 0
        self.draft_comment: tuple[str, int] | None = None  # with its line

    def sentences(self, lines: Lines) -> Iterator[Sentence]:
        sentence = self._new_sentence()
        for block in blocks(lines, self.source):
            rows = sentence.rows
            for number, line in block:
                row = line.split("\t")
                if (
                    self.layout is TEN
                    and len(row) == 10
                    and _WORDS_BEFORE.get(row[ID]) == len(rows)
                    and not (" " in line or '"' in line or "" in row)
                ):
                    rows.append(row)
                    sentence.lines.append(number)
                elif self._is_comment(line):
                    self._add_comment(sentence, line, number)
                else:
                    self._add_row(sentence, line, number)
            word, name, number = self.promised
            if word > len(rows):
                cause = f"the id '{name}' needs a word {word}, which the sentence lacks"
                raise refusal(self.source, number, cause)
            self.promised = 0, "", 0
            if rows:  # else the comments belong to the next sentence
                if self.draft_comment:
                    sentence.draft = drafts.read_draft(sentence, *self.draft_comment)
                    self.draft_comment = None
                yield sentence
                sentence = self._new_sentence()
            elif len(sentence.extras) > MOST_WORDS:
                cause = f"more than {MOST_WORDS:,} comments and no word"
                raise refusal(self.source, block[0][0], cause)
        if sentence.extras:
            yield sentence

    def _new_sentence(self) -> Sentence:
        return Sentence(self.source, origin=Origin(columns=self.columns))

    def _is_comment(self, line: str) -> bool:
        """Where the first column is not ID, a row may start with the word '#'."""
        if self.columns[0] != "ID" and len(cells.split(line)) == len(self.columns) > 1:
            return False
        return line.lstrip().startswith("#")

    def _add_comment(self, sentence: Sentence, line: str, number: int) -> None:
        comment = line.lstrip().rstrip("\t")
        if found := DECLARATION.match(comment):
            if sentence.rows:
                raise refusal(self.source, number, "global.columns stands inside a sentence")
            self.layout = conll_layouts.declared(found[1], self.source, number)
            self.columns = self.layout.names
            sentence.origin = Origin(columns=self.columns)
        elif drafts.is_draft_comment(comment):
            self.draft_comment = comment, number
        sentence.extras.append((len(sentence.rows), comment))

    def _add_row(self, sentence: Sentence, line: str, number: int) -> None:
        if line.startswith('"') and self.columns[0] == "ID":
            raise cells.quoted(line.partition("\t")[0], self.source, number)
        self.layout = self.layout or conll_layouts.of_first_row(line, self.source, number)
        row = self.layout.row(line, self.source, number)
        if '"' in line:
            self._check_unquoted(sentence, row, number)
        if not isinstance(self.layout, Named) or self.layout is conll_layouts.EIGHT:
            sentence.origin = Origin(columns=self.columns, needs_comments=not sentence.extras)
        before = len(sentence.rows)
        if "ID" not in self.columns:
            row[ID] = str(before + 1)

        if row[ID] == str(before + 1):
            sentence.rows.append(row)
            sentence.lines.append(number)
            return
        span, node = _RANGE.fullmatch(row[ID]), _EMPTY_NODE.fullmatch(row[ID])
        if span and before + 1 == int(span[1]) <= int(span[2]):
            self.promised = max(self.promised, (int(span[2]), row[ID], number))
        elif node and int(node[1]) == before:
            self.promised = max(self.promised, (1, row[ID], number))
        elif row[ID] == "1":
            cause = "word ids start again; a blank line must end a sentence"
            raise refusal(self.source, number, cause)
        else:
            cause = f"the word id is '{row[ID][:40]}' where {before + 1} should follow"
            raise refusal(self.source, number, cause)
        written = cells.split(line)
        written += ["_"] * (len(self.columns) - len(written))
        sentence.extras.append((before, "\t".join(written)))

    def _check_unquoted(self, sentence: Sentence, row: list[str], number: int) -> None:
        """Refuse cells that a spreadsheet has quoted, unless the sentence's `# text` has those
        quotes.
        """
        form = row[FORM]
        if cells.is_quoted_word(form) and any(form in line for _, line in sentence.extras):
            form = ""
        labels = [row[column] for column in (UPOS, FEATS, HEAD, DEPREL)]
        cells.check_unquoted(form, labels, self.source, number)
