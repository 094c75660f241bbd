"""The orders of columns in CoNLL files. Each turns a line into a row in CoNLL-U's order."""

import re
from dataclasses import dataclass

from dcrfae.corpus.sentences import BLANK, COLUMNS, refusal, row_order
from dcrfae.formats import cells

DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)", re.IGNORECASE)

_OLDER_NAMES = {"UPOSTAG": "UPOS", "CPOSTAG": "UPOS", "XPOSTAG": "XPOS", "POSTAG": "XPOS"}
_LEAST_2009 = 13  # columns; one more for PRED, and one for each predicate of the sentence


@dataclass(frozen=True)
class Named:
    """CoNLL-U, CoNLL-X, or whichever columns a CoNLL-U Plus file declares."""

    names: tuple[str, ...]

    def row(self, line: str, source: str, number: int) -> list[str]:
        width, written = len(self.names), line.count("\t") + 1
        found = cells.several(line, source, number) if width > 1 else cells.split(line)
        if not len(found) <= width <= written:
            count = len(found) if len(found) > width else written
            raise refusal(source, number, f"{count} columns where the file has {width}")
        if self is TEN or self is EIGHT:
            return found + [BLANK] * (10 - len(found))
        by_name = dict(zip(self.names, found, strict=False))
        return [by_name.get(name, BLANK) for name in row_order(self.names)]


class Conll2009:
    """A predicted lemma, tag or feature stands in for a missing one. A predicted head does not."""

    def row(self, line: str, source: str, number: int) -> list[str]:
        found = cells.several(line, source, number)
        if (written := line.count("\t") + 1) < _LEAST_2009:
            cause = f"{written} columns where CoNLL-2009 has {_LEAST_2009} or more"
            raise refusal(source, number, cause)
        found += [BLANK] * (_LEAST_2009 + 1 - len(found))
        lemma, tag, feats = (found[i] if found[i] != BLANK else found[i + 1] for i in (2, 4, 6))
        head, relation, predicate, roles = found[8], found[10], found[13], found[14:]
        notes = [] if predicate == BLANK else [f"Pred={predicate}"]
        notes += [f"Apred{n}={role}" for n, role in enumerate(roles, 1) if role != BLANK]
        misc = "|".join(notes) or BLANK
        return [found[0], found[1], lemma, BLANK, tag, feats, head, relation, BLANK, misc]


Layout = Named | Conll2009
TEN, EIGHT = Named(COLUMNS), Named(COLUMNS[:8])


def declared(text: str, source: str, number: int) -> Named:
    """Read the layout from what follows the equals sign of a `# global.columns` line."""
    names = [_OLDER_NAMES.get(name.upper(), name) for name in text.split()]
    names = [name.upper() if name.upper() in COLUMNS else name for name in names]
    if "FORM" not in names or len(set(names)) < len(names):
        raise refusal(source, number, "global.columns must name FORM, and no column twice")
    return TEN if tuple(names) == COLUMNS else Named(tuple(names))


def of_first_row(line: str, source: str, number: int) -> Layout:
    """Infer the layout of a file that declares none."""
    found, written = cells.several(line, source, number), line.count("\t") + 1
    if len(found) <= 10 <= written:
        return TEN
    if len(found) <= 8 <= written:
        return EIGHT
    if len(found) >= _LEAST_2009:
        has_heads = all(map(cells.HEAD_CELL.fullmatch, found[8:10]))
        if has_heads and not found[6].isdecimal():
            return Conll2009()
    advice = "a first line such as '# global.columns = ID FORM UPOS HEAD' can name them"
    if len(found) <= 4 and not found[0].isdecimal():
        advice = "with no word ids, set format=dp or format=vertical"
    raise refusal(
        source,
        number,
        f"{len(found)} columns, which are not those of CoNLL-U (10), CoNLL-X (10 or 8) or "
        f"CoNLL-2009; {advice}",
    )
