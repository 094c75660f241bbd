"""Reads the interlinear text that FieldWorks Language Explorer (FLEx) exports."""

from collections import Counter
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from dcrfae.formats.interlinear.records import Morph, Record, Word, bare
from dcrfae.formats.interlinear.tiers import Chosen, ambiguous
from dcrfae.formats.interlinear.xml import line_of, parse_xml, text_in

# Where each type of morph has a boundary.
_SHAPES = {"prefix": "{}-", "suffix": "-{}", "infix": "-{}-", "proclitic": "{}=", "enclitic": "={}"}
_COMMENTS = {"gls": "text", "lit": "literal", "note": "note"}


def read_flextext(content: Iterable[bytes], source: str, chosen: Chosen) -> Iterator[Record]:
    """`chosen` may name the writing systems of the text and of the glosses."""
    root = parse_xml(content, source, "document", "a FLEx export")
    script, language = (_writing_system(root, role, chosen, source) for role in ("text", "glosses"))
    for text in root.iter("interlinear-text"):
        name = _item(text, "title-abbreviation", script) or _item(text, "title", script)
        starts = "newdoc"
        for paragraph in list(text.iter("paragraph")) or [text]:
            # Some versions of FLEx call a phrase a word.
            for phrase in paragraph.iterfind(".//phrases/*"):
                record = _record(phrase, script, language)
                record.document, record.starts, starts = name, starts, ""
                yield record
            starts = starts or "newpar"


def _writing_system(root: Element, role: str, chosen: Chosen, source: str) -> str:
    """English glosses are the most useful, if there are many. Else take the commonest."""
    kind = "txt" if role == "text" else "gls"
    items = (*root.iterfind(".//words/word/item"), *root.iterfind(".//morph/item"))
    counts = Counter(
        own.get("lang", "") for own in items if own.get("type") == kind and text_in(own)
    )
    if role in chosen and chosen[role] not in counts:
        cause = f"its {role} have no writing system '{chosen[role]}'"
        raise ambiguous(source, cause, "writing system", list(counts), role)
    counts["en"] *= 2 if role == "glosses" else 1
    return chosen.get(role) or counts.most_common(1)[0][0]


def _record(phrase: Element, script: str, language: str) -> Record:
    record = Record(line_of(phrase), _item(phrase, "segnum"), text=_item(phrase, "txt", script))
    record.speaker = phrase.get("speaker", "")
    start, end = (phrase.get(f"{side}-time-offset", "") for side in ("begin", "end"))
    record.times = (int(start), int(end)) if start.isdecimal() and end.isdecimal() else None
    for item in phrase.iterfind("item"):
        if key := _COMMENTS.get(item.get("type", "")):
            own = item.get("lang", "")
            key = f"{key}_{own}" if own else key.replace("text", "translation")
            record.comments.append((key, text_in(item)))
    for word in phrase.iterfind("words/word"):
        if marks := _item(word, "punct", script):
            record.words += map(Word, marks.split())
            continue
        morphs = [_morph(morph, script, language) for morph in word.iter("morph")]
        form = _item(word, "txt", script) or "".join(bare(morph.form) for morph in morphs)
        record.words.append(
            Word(form, _item(word, "gls", language), _item(word, "pos", "en"), morphs)
        )
    record.words = record.words or list(map(Word, record.text.split()))
    return record


def _morph(morph: Element, script: str, language: str) -> Morph:
    form = _item(morph, "txt", script) or _item(morph, "cf", script)
    if form and form == bare(form):
        form = _SHAPES.get(morph.get("type", ""), "{}").format(form)
    return Morph(form, _item(morph, "gls", language), _item(morph, "msa", "en"))


def _item(element: Element, kind: str, language: str = "") -> str:
    """Return the text of an item in this language or, if it has none, in any."""
    items = [own for own in element.iterfind("item") if own.get("type") == kind and text_in(own)]
    return text_in(min(items, key=lambda own: own.get("lang") != language, default=None))
