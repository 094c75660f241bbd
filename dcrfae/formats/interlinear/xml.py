"""Parses XML into elements that know their lines."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from dcrfae.core.errors import InputError
from dcrfae.corpus.sentences import refusal

_LINE = "dcrfae-line"
_DEEPEST = 200


def parse_xml(content: Iterable[bytes], source: str, root: str, kind: str) -> Element:
    """The outermost element must be `root`, as in any file of this `kind`.

    No tool that we read declares entities, which could expand without bound, so they are refused.
    """
    parser, builder, depth = expat.ParserCreate(), TreeBuilder(), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if (depth == 1 and tag != root) or depth > _DEEPEST:
            cause = f"this is not {kind}, since it has <{tag[:40]}> here"
            raise refusal(source, parser.CurrentLineNumber, cause)
        builder.start(tag, attributes | {_LINE: str(parser.CurrentLineNumber)})

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def refuse(*_: object) -> None:
        cause = "it declares an XML entity, which could expand without bound; remove the DOCTYPE"
        raise refusal(source, parser.CurrentLineNumber, cause)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = builder.data, refuse
    try:
        for piece in content:
            parser.Parse(piece)
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        cause = f"this is not {kind}, or it is damaged: {expat.ErrorString(error.code)}"
        raise refusal(source, error.lineno, cause) from None
    except InputError:
        raise
    except (LookupError, ValueError) as error:  # an encoding that expat lacks
        raise refusal(source, 1, f"{error}; save it as UTF-8") from None
    return builder.close()


def line_of(element: Element) -> int:
    return int(element.attrib[_LINE])


def text_in(element: Element | None) -> str:
    return "" if element is None else "".join(element.itertext()).strip()
