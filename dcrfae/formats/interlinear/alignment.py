"""Lines up a sentence's words with the lines of its morphemes, glosses and parts of speech."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import pairwise

from dcrfae.corpus.universal_tags import only_marks
from dcrfae.formats.interlinear.records import BOUNDARIES, Morph, Record, Word

_BOUNDARY = re.compile(r"(?<=[^-=])([-=])(?=[^-=])")
# Toolbox counts a column's width in bytes, in characters, or in characters without their accents.
_WIDTHS: tuple[Callable[[str], int], ...] = (
    lambda text: len(text.encode()),
    len,
    lambda text: sum(not unicodedata.combining(character) for character in text),
)

_Groups = list[list[int]]  # for each token of a line, those that stand under it in another


class _Misaligned(Exception):
    """Its message says how the lines differ."""


def add_lines(record: Record, text: str, morphemes: str, glosses: str, pos: str) -> None:
    """Add the words of these lines to a record. Lines that do not align become its comments."""
    text, morphemes = (line if line.strip() else "" for line in (text, morphemes))
    try:
        record.words += _aligned(text, morphemes, glosses, pos)
    except _Misaligned as error:
        record.words += map(Word, text.split()) if text else _aligned("", morphemes, "", "")
        record.fault = str(error)
        record.comments += [("morphemes", morphemes), ("gloss", glosses), ("pos", pos)]


def _aligned(text: str, morphemes: str, glosses: str, pos: str) -> list[Word]:
    """Any line may be empty. Each has its tokens in columns, or as many as the line above."""
    base, tokens = morphemes or text, (morphemes or text).split()
    glossed = _values_under(base, glosses, "glosses")
    if text and morphemes:
        forms, groups = text.split(), _under(text, morphemes)
        if groups is None:
            raise _Misaligned(f"{_count(text)} words have {_count(morphemes)} groups of morphemes")
    else:
        groups = _words_in(tokens)
        forms = [""] * len(groups)
    tagged, of_words = [""] * len(tokens), [""] * len(groups)
    if text and morphemes and pos and _under(base, pos, may_lack=True) is None:
        of_words = _values_under(text, pos, "parts of speech")
    else:
        tagged = _values_under(base, pos, "parts of speech")
    words = []
    for form, group, own in zip(forms, groups, of_words, strict=True):
        morphs = [Morph(tokens[n], glossed[n], tagged[n]) for n in group]
        words.append(word_of(form, morphs, is_segmented=bool(morphemes)))
        words[-1].pos = words[-1].pos or own
    return words


def word_of(form: str, morphs: list[Morph], is_segmented: bool = True) -> Word:
    """Cut up the morphs that hold several, such as `ev-e`. With no `form`, they spell the word.

    Unless they are said to be segmented, they are cut only as their glosses are.
    """
    if len(morphs) == 1:
        whole, pieces = morphs[0], _pieces(morphs[0].form)
        if len(pieces) > 1 and len(pieces) == len(_pieces(whole.gloss)):
            tags = _pieces(whole.pos)
            tags = tags if len(tags) == len(pieces) else [""] * len(pieces)
            own = [Morph(*each) for each in zip(pieces, _pieces(whole.gloss), tags, strict=True)]
            return Word(form or _spelled(own), "", "" if own[0].pos else whole.pos, own)
        if not is_segmented:
            return Word(form or whole.form, whole.gloss, whole.pos)
        if len(pieces) > 1 or len(_pieces(whole.gloss)) > 1:
            own = [Morph(piece) for piece in pieces]
            return Word(form or _spelled(own), whole.gloss, whole.pos, own)
    morphs = _without_lone_boundaries(morphs)
    return Word(form or _spelled(morphs), morphs=morphs)


def _spelled(morphs: list[Morph]) -> str:
    if len(morphs) == 1:
        return morphs[0].form
    return "".join(m.form.strip(BOUNDARIES) for m in morphs if m.form.strip(BOUNDARIES) not in "Ø∅")


def _pieces(token: str) -> list[str]:
    """Each piece but the first starts with its boundary."""
    first, *rest = _BOUNDARY.split(token)
    return [first, *(mark + piece for mark, piece in zip(rest[::2], rest[1::2], strict=True))]


def _without_lone_boundaries(morphs: list[Morph]) -> list[Morph]:
    """Move a boundary that stands by itself to the morph after it."""
    kept, mark = [], ""
    for morph in morphs:
        if morph.form in BOUNDARIES and len(morphs) > 1:
            mark = morph.form
        else:
            kept.append(morph._replace(form=mark + morph.form))
            mark = ""
    return kept


def _values_under(upper: str, lower: str, name: str) -> list[str]:
    """Return what the lower line says of each token of the upper one."""
    tokens, values = upper.split(), lower.split()
    if not values:
        return [""] * len(tokens)
    groups = _under(upper, lower, may_lack=True)
    if groups is None:
        unit = "morphemes" if len(_words_in(tokens)) < len(tokens) else "words"
        raise _Misaligned(f"{len(tokens)} {unit} have {len(values)} {name}")
    return [re.sub(r" ?([-=]) ?", r"\1", " ".join(values[n] for n in own)) for own in groups]


def _under(upper: str, lower: str, may_lack: bool = False) -> _Groups | None:
    """Go by tabs or columns if the lines have them, and else by their numbers of tokens."""
    tokens, values = upper.split(), lower.split()
    singles = [[number] for number in range(len(values))]
    for groups in _by_columns(upper, lower):
        if may_lack or all(own or only_marks(t) for t, own in zip(tokens, groups, strict=True)):
            return groups
    if may_lack and len(tokens) == len(values):
        return singles
    spoken = [own for own in singles if not only_marks(values[own[0]])]
    whole = _words_in(values)
    for groups in (whole, [g for g in whole if g in spoken or len(g) > 1], singles):
        if len(groups) == len(tokens):
            return groups
        if len(groups) == sum(not only_marks(token) for token in tokens):
            rest = iter(groups)
            return [[] if only_marks(token) else next(rest) for token in tokens]
    return None


def _by_columns(upper: str, lower: str) -> Iterator[_Groups]:
    """Yield each reading by which no token of the lower line runs into the next column."""
    cells = [line.strip(" ").split("\t") for line in (upper, lower)]
    if len(cells[0]) == len(cells[1]) > 1 and all(len(c.split()) == 1 for c in cells[0]):
        numbers = iter(range(len(lower)))
        yield [[next(numbers) for _ in cell.split()] for cell in cells[1]]
    if "  " not in upper.strip() + "|" + lower.strip():  # then they line up only by chance
        return
    for width in _WIDTHS:
        starts = [start for start, _ in _spans(upper, width)]
        groups: _Groups = [[] for _ in starts]
        for number, (start, end) in enumerate(_spans(lower, width)):
            column = bisect_right(starts, start) - 1
            is_off = column < 0 or (not groups[column] and start != starts[column])
            if is_off or column != bisect_right(starts, end) - 1:
                break
            groups[column].append(number)
        else:
            yield groups


def _spans(line: str, width: Callable[[str], int]) -> Iterator[tuple[int, int]]:
    end = 0
    for blanks, token in re.findall(r"(\s*)(\S+)", line):
        start = end + width(blanks)
        end = start + width(token)
        yield start, end


def _words_in(tokens: list[str]) -> _Groups:
    """Group the morphemes that a boundary joins."""
    groups = [[0]] if tokens else []
    for number, (before, token) in enumerate(pairwise(tokens), 1):
        if before[-1] in BOUNDARIES or token[0] in BOUNDARIES:
            groups[-1].append(number)
        else:
            groups.append([number])
    return groups


def _count(line: str) -> int:
    return len(_words_in(line.split()))
