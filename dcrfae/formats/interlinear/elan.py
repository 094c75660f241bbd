"""Reads ELAN's files, with the speakers' sentences in the order of time."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree.ElementTree import Element, ElementTree

from dcrfae.core.errors import InputError
from dcrfae.formats.interlinear.alignment import add_lines, word_of
from dcrfae.formats.interlinear.elan_tiers import (
    Annotation,
    Tier,
    label_of,
    language_of,
    part_of,
    speech_tiers,
)
from dcrfae.formats.interlinear.records import Morph, Record, Word
from dcrfae.formats.interlinear.tiers import Chosen
from dcrfae.formats.interlinear.xml import line_of, parse_xml

_SCHEMA = "http://www.w3.org/2001/XMLSchema-instance"


def read_eaf(content: Iterable[bytes], source: str, chosen: Chosen) -> Iterator[Record]:
    root = parse_xml(content, source, "ANNOTATION_DOCUMENT", "an ELAN file")
    lines = {own.get("ANNOTATION_ID"): line_of(own) for own in root.iterfind("TIER/ANNOTATION/*")}
    try:
        tiers = _tiers(_opened(root))
    except (LookupError, ValueError, TypeError) as error:
        cause = "an attribute is missing, or names nothing"
        raise InputError(f"{source} is damaged: {cause} ({error}); save it again in ELAN") from None
    loose = [tier for tier in tiers if tier.parent is None]
    records = [
        _record(tier, annotation, Record(lines[annotation.id]), loose)
        for tier in speech_tiers(tiers, chosen, source)
        for annotation in tier.everything
    ]
    for number, record in enumerate(sorted(records, key=lambda own: own.times or (0, 0))):
        record.starts = "" if number else "newdoc"
        record.document = Path(source.removesuffix(".gz")).stem
        yield record


def _opened(root: Element) -> Any:
    """pympi reads only plain files, and only those that name their schema."""
    from pympi import Eaf

    root.attrib = {"xmlns:xsi": _SCHEMA, "xsi:noNamespaceSchemaLocation": ""}
    root[:] = [own for own in root if own.tag in ("TIME_ORDER", "TIER", "LINGUISTIC_TYPE")]
    with TemporaryDirectory() as folder:
        ElementTree(root).write(path := f"{folder}/checked.eaf", "utf-8")
        return Eaf(path, suppress_version_warning=True)


def _tiers(eaf: Any) -> list[Tier]:
    tiers, times = {}, dict[str, tuple[int, int] | None]()
    for name, (_, _, own, _) in eaf.tiers.items():
        kind = own["LINGUISTIC_TYPE_REF"]
        divides = eaf.linguistic_types[kind].get("CONSTRAINTS", "Symbolic_Association")
        speaker = own.get("PARTICIPANT", "").strip() or name.partition("@")[2]
        language = own.get("LANG_REF", "").replace("und", "")
        tiers[name] = Tier(name, kind, speaker, language, divides != "Symbolic_Association")
    waiting = []
    for name, (_, _, own, _) in eaf.tiers.items():
        if parent := own.get("PARENT_REF"):
            tiers[name].parent = tiers[parent]
            tiers[parent].children.append(tiers[name])
        else:
            waiting.append(tiers[name])
    for tier in waiting:  # it grows, so that a parent comes before its children
        aligned, referring, *_ = eaf.tiers[tier.name]
        _add_aligned(tier, aligned, eaf.timeslots)
        _add_referring(tier, referring, times)
        times |= {own.id: own.times for own in tier.everything}
        waiting += tier.children
    return list(tiers.values())


def _add_aligned(tier: Tier, aligned: dict[str, Any], slots: dict[str, int | None]) -> None:
    """A slot that has no time takes that of the last one before it which has."""
    parents = (
        sorted((own.times, own.id) for own in tier.parent.everything if own.times)
        if tier.parent
        else []
    )
    starts, reached, found = [times[0] for times, _ in parents], dict[str, int](), []
    for name, (first, last, value, _) in aligned.items():
        start = reached.get(first, 0) if slots[first] is None else slots[first] or 0
        reached[last] = start
        found.append((start, name, value, slots[first], slots[last]))
    for start, name, value, first, last in sorted(found, key=lambda own: own[0]):
        place = bisect_right(starts, start) - 1
        times = None if first is None or last is None else (first, last)
        own = Annotation(name, value, times)
        tier.annotations.setdefault(parents[place][1] if place >= 0 else "", []).append(own)


def _add_referring(
    tier: Tier, referring: dict[str, Any], times: dict[str, tuple[int, int] | None]
) -> None:
    following = {(parent, before): name for name, (parent, _, before, _) in referring.items()}
    for name, (parent, _, before, _) in referring.items():
        own = name if before not in referring else None
        while own is not None:
            span = None if tier.divides else times.get(parent)
            tier.annotations.setdefault(parent, []).append(Annotation(own, referring[own][1], span))
            own = following.pop((parent, own), None)


def _record(tier: Tier, annotation: Annotation, record: Record, loose: list[Tier]) -> Record:
    """`loose` are the tiers that have no parent."""

    def value(role: str) -> str:
        return annotation.value if tier.role == role else _label(tier, annotation, role)

    record.id, record.times = value("id"), annotation.times
    record.text = value("text") if tier.role else annotation.value
    record.speaker = value("speaker") or tier.participant or _in_name(tier, loose)
    beside = (own for own in loose if own.role == "translation")
    for other in (*tier.below(), *beside):
        if other.role in ("translation", "other", "") and not other.divides:
            found = (
                other.within(tier, annotation) if other.parent else _during(other, tier, annotation)
            )
            record.comments.append((_key(other), " ".join(own.value for own in found)))

    words, morphs = part_of(tier, "words", "text", ""), part_of(tier, "morphemes")
    each = words.within(tier, annotation) if words else []
    if words and any(own.value.strip() for own in each):
        record.words = [word for own in each for word in _words(words, own)]
    elif morphs and (each := morphs.within(tier, annotation)):
        lines = zip(*(_morph(morphs, own) for own in each), strict=True)
        add_lines(record, record.text, *(" ".join(_cell(x) for x in line) for line in lines))
    else:
        add_lines(
            record, value("words") or record.text, *map(value, ("morphemes", "glosses", "pos"))
        )
    return record


def _words(tier: Tier, annotation: Annotation) -> list[Word]:
    """An annotation that has blanks and no analysis holds several words."""
    gloss, pos = (_label(tier, annotation, role) for role in ("glosses", "pos"))
    morphs = part_of(tier, "morphemes", "") or label_of(tier, "morphemes")
    each = [_morph(morphs, own) for own in morphs.within(tier, annotation)] if morphs else []
    if each and morphs and not morphs.divides and not each[0].gloss:
        each, gloss = [each[0]._replace(gloss=gloss)], ""
    if not each and not gloss and not pos and " " in annotation.value.strip():
        return list(map(Word, annotation.value.split()))
    word = (
        word_of(annotation.value, each)
        if each
        else word_of("", [Morph(annotation.value, gloss)], False)
    )
    word.gloss, word.pos = (gloss if each else "") or word.gloss, pos or word.pos
    word.times = annotation.times
    return [word]


def _morph(tier: Tier, annotation: Annotation) -> Morph:
    gloss = _label(tier, annotation, "glosses", ".", or_unnamed=True)
    return Morph(annotation.value.strip(), gloss, _label(tier, annotation, "pos"))


def _label(
    tier: Tier, annotation: Annotation, role: str, between: str = " ", or_unnamed: bool = False
) -> str:
    other = label_of(tier, role, or_unnamed)
    found = other.within(tier, annotation) if other else []
    return between.join(own.value.strip() for own in found if own.value.strip())


def _during(other: Tier, tier: Tier, annotation: Annotation) -> list[Annotation]:
    if not annotation.times or other.participant not in ("", tier.participant):
        return []
    start, end = annotation.times
    return [own for own in other.everything if own.times and start <= sum(own.times) / 2 <= end]


def _key(tier: Tier) -> str:
    if tier.role != "translation":
        return tier.name.partition("@")[0]
    return f"text_{language_of(tier)}" if language_of(tier) else "translation"


def _in_name(tier: Tier, loose: list[Tier]) -> str:
    """Tiers of one type are told apart by their speakers, as `K-Spch` and `W-Spch` are."""
    names = [own.name for own in loose if own.kind == tier.kind and own.role == tier.role]
    if len(names) < 2:
        return ""
    for mark in "-_":
        if len({name.partition(mark)[2] for name in names}) == 1 and mark in tier.name:
            return tier.name.partition(mark)[0]
    return tier.name


def _cell(value: str) -> str:
    return "_".join(value.split()) or "_"
