"""Reads a dictionary: LIFT, as FLEx and WeSay export it, or a table."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from dcrfae.core.errors import InputError
from dcrfae.corpus.sentences import BLANK, UNIVERSAL_TAGS
from dcrfae.formats.interlinear.table import rows_of
from dcrfae.formats.interlinear.tiers import plain, usual_names
from dcrfae.formats.interlinear.xml import parse_xml, text_in
from dcrfae.formats.lines import read_bytes
from dcrfae.formats.reading import lines_of

_SHAPES = {"prefix": "{}-", "suffix": "-{}", "proclitic": "{}=", "enclitic": "={}"}
_FORMS = ("form", "word", "wordform", "forma", "wort", "mot", "palabra", "palavra")
_LEMMAS = ("lemma", "headword", "lexeme", "entry", "lx", "citation_form", "lexeme_form", "lema")


class Entry(NamedTuple):
    form: str  # an affix or a clitic has `-` or `=` on the side of its host
    lemma: str
    pos: str
    gloss: str


def read_dictionary(name: str, encoding: str) -> list[Entry] | None:
    """Return None for a file that is neither kind, as a list of words is."""
    if name.lower().removesuffix(".gz").endswith(".lift"):
        content = read_bytes(str(Path(name).expanduser()), name)
        entries = list(_of_lift(parse_xml(content, name, "lift", "a LIFT dictionary")))
    else:
        lines = list(lines_of(name, encoding))
        # A list of words may have any quotation marks, so those are left out of this first look.
        opening = [(number, line.replace('"', "")) for number, line in lines[:10]]
        header = list(map(plain, next(rows_of(opening, name), (0, [""]))[1]))
        if header[0].upper() in UNIVERSAL_TAGS or {*_FORMS, *_LEMMAS}.isdisjoint(header):
            return None
        entries = list(_of_table([row for _, row in rows_of(lines, name)][1:], header))
    entries = [Entry(*map(_cell, own)) for own in entries if own.form.strip("-= ")]
    if not entries:
        raise InputError(f"{name} has no entries")
    return list(dict.fromkeys(entries))


def _of_lift(root: Element) -> Iterator[Entry]:
    """An entry has a form in each of its writing systems and for each variant."""
    for entry in root.iterfind("entry"):
        forms = list(map(text_in, entry.iterfind("lexical-unit/form/text")))
        if entry.get("dateDeleted") or not forms:
            continue
        lemma = text_in(entry.find("citation/form/text")) or forms[0]
        forms += [lemma, *map(text_in, entry.iterfind("variant/form/text"))]
        kind = entry.find("trait[@name='morph-type']")
        shape = _SHAPES.get("" if kind is None else kind.get("value", ""), "{}")
        for sense in entry.findall("sense") or [entry]:
            glosses = [*sense.iterfind("gloss[@lang='en']/text"), *sense.iterfind("gloss/text")]
            info = sense.find("grammatical-info")
            pos, gloss = "" if info is None else info.get("value", ""), text_in([*glosses, None][0])
            for form in (own.lstrip("*") for own in forms):
                yield Entry(
                    shape.format(form) if form == form.strip("-=") else form, lemma, pos, gloss
                )


def _of_table(rows: list[list[str]], header: list[str]) -> Iterator[Entry]:
    usual = usual_names()
    columns = (
        _FORMS,
        _LEMMAS,
        usual["pos"],
        [*usual["glosses"], *usual["translation"], "definition"],
    )
    for row in rows:
        cells = dict(zip(header, row, strict=False))
        form, lemma, pos, gloss = (
            next(filter(str.strip, (cells.get(name, "") for name in names)), "")
            for names in columns
        )
        for own in (form, lemma):
            yield Entry(own.strip(), lemma or form, pos, gloss)


def _cell(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split())).replace("|", r"\p") or BLANK
