"""Reads the interlinear text of Toolbox, whose lines each start with a marker such as `\\tx`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dcrfae.corpus.sentences import Lines, refusal
from dcrfae.formats.interlinear.alignment import add_lines
from dcrfae.formats.interlinear.records import Record
from dcrfae.formats.interlinear.tiers import Chosen, roles_of

_FIELD = re.compile(r"\\(\S+)\s?(.*)")
_TIME = re.compile(r"(?:(?:(\d{1,4}):)?(\d{1,4}):)?(\d{1,9}(?:\.\d*)?)")
_ALIGNED = "text", "morphemes", "glosses", "pos"
_DOCUMENT = "id"  # the marker of a text's name, where the records have another


class _Field(NamedTuple):
    line: int
    marker: str
    value: str


def read_toolbox(lines: Lines, source: str, chosen: Chosen) -> Iterator[Record]:
    fields = _fields(lines, source)
    if not fields:
        return
    markers = roles_of(list(dict.fromkeys(own.marker for own in fields)), chosen, source, "marker")
    if "text" not in markers and "words" in markers:
        markers["text"] = markers.pop("words")
    roles = {marker: role for role, marker in markers.items()}
    first = markers.get("text", markers.get("morphemes"))
    document, starts, waiting = "", "newdoc", list[_Field]()
    for field in [*fields, _Field(0, _DOCUMENT, "")]:
        has_ended = field.marker in (markers.get("id"), _DOCUMENT)
        if field.marker == first and any(own.marker == first for own in waiting):
            # A long sentence wraps. Where nothing else shows its end, its translation does.
            is_translated = any(roles.get(own.marker) == "translation" for own in waiting)
            has_ended = is_translated or not markers.keys() & {"id", "translation"}
        if has_ended:
            record = _record(waiting, roles, Record(0, document=document, starts=starts))
            if record.words:
                yield record
                starts = ""
            waiting = []
        if field.marker == _DOCUMENT and markers.get("id") != _DOCUMENT:
            document, starts = field.value.strip(), "newdoc"
        else:
            waiting.append(field)


def _fields(lines: Lines, source: str) -> list[_Field]:
    """A line with no marker goes on with the field before it."""
    fields = list[_Field]()
    for number, line in lines:
        if found := _FIELD.match(line.lstrip()):
            fields.append(_Field(number, *found.groups()))
        elif line.strip() and not fields:
            raise refusal(source, number, "a Toolbox file starts with a marker, such as \\ref")
        elif line.strip():
            fields[-1] = fields[-1]._replace(value=f"{fields[-1].value} {line}")
    return [field for field in fields if not field.marker.startswith("_")]


def _record(fields: list[_Field], roles: dict[str, str], record: Record) -> Record:
    bundles, values = list[dict[str, str]](), dict[str, str]()
    for line, marker, value in fields:
        record.line, role = record.line or line, roles.get(marker)
        if role in _ALIGNED:
            if not bundles or role in bundles[-1]:
                bundles.append({})
            bundles[-1][role] = value.rstrip()
        elif role in ("id", "speaker", "start", "end"):
            values[role] = value.strip()
        else:
            record.comments.append(("translation" if role == "translation" else marker, value))
    record.text = " ".join(bundle.get("text", "") for bundle in bundles)
    if not all(("text" in own) == ("text" in bundles[0]) for own in bundles):
        # The text stands once, and only the lines under it wrap.
        bundles = [{role: " ".join(own.get(role, "") for own in bundles) for role in _ALIGNED}]
    for bundle in bundles:
        add_lines(record, *(bundle.get(role, "") for role in _ALIGNED))
    record.id, record.speaker = values.get("id", ""), values.get("speaker", "")
    record.times = times_of(values.get("start", ""), values.get("end", ""))
    return record


def times_of(start: str, end: str) -> tuple[int, int] | None:
    """Read times such as `12.5` or `00:01:12.500` as milliseconds."""
    times = []
    for text in (start, end):
        if not (found := _TIME.fullmatch(text.strip())):
            return None
        hours, minutes, seconds = (float(part or 0) for part in found.groups())
        times.append(round(1000 * (3600 * hours + 60 * minutes + seconds)))
    return times[0], times[1]
