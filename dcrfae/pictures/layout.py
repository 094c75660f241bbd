"""Where a sentence's words stand, so that each relation fits on its arc. Sizes are in pixels."""

from unicodedata import bidirectional, east_asian_width

from dcrfae.pictures.diagram import Diagram

_CORNERS = 22  # the part of an arc's width that a label cannot use


def is_right_to_left(diagram: Diagram) -> bool:
    """Say whether most of its letters are of a script such as Arabic or Hebrew."""
    kinds = [bidirectional(character) for form in diagram.forms for character in form]
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")


def columns(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def word_widths(diagram: Diagram) -> list[int]:
    """The label of an arc from the root stands over its word, and so counts too."""
    widths = []
    for word, (form, tag) in enumerate(zip(diagram.forms, diagram.tags, strict=True), 1):
        above = diagram.label(word) if diagram.heads[word - 1] == 0 else ""
        below = diagram.gold_label(word) if diagram.missed.get(word) == 0 else ""
        text = max(9 * columns(form), 8 * columns(tag)) + 18
        widths.append(max(text, label_width(above), label_width(below)))
    return widths


def label_width(label: str) -> int:
    return 13 * columns(label) // 2 + 8


def gaps(diagram: Diagram) -> list[int]:
    """The room to add after each word. Short arcs come first, as what they add serves long ones."""
    widths, added = word_widths(diagram), [0] * len(diagram.forms)
    arcs = [(head, word, diagram.label(word)) for word, head in enumerate(diagram.heads, 1)]
    arcs += [(head, word, diagram.gold_label(word)) for word, head in diagram.missed.items()]
    for head, word, label in sorted(arcs, key=lambda arc: abs(arc[0] - arc[1])):
        if head > 0 and label:
            first, last = sorted((head - 1, word - 1))
            room = sum(widths[first : last + 1]) - (widths[first] + widths[last]) // 2
            lacking = label_width(label) + _CORNERS - room - sum(added[first:last])
            added[first] += max(lacking, 0)
    return added
