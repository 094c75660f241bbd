"""Processes text as the parameters of UDPipe's REST protocol ask."""

import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from dcrfae.core.errors import InputError, unknown
from dcrfae.corpus import filling
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.drafts import TREE
from dcrfae.corpus.limits import within
from dcrfae.corpus.sentences import (
    BLANK,
    MISC,
    Lines,
    Origin,
    Sentence,
    attribute_of,
    numbered,
    with_attribute,
)
from dcrfae.corpus.spacing import NEW_PARAGRAPH, sentences_of, starts_paragraph, text_of, unescaped
from dcrfae.formats.conll import read_conllu
from dcrfae.formats.lines import blocks
from dcrfae.pipeline.parser import Parser
from dcrfae.pipeline.processing import Processing, in_parts, needs_tags, provided_by, with_given
from dcrfae.tokeniser.tokeniser import Tokeniser

PARTS = ("tokenizer", "tagger", "parser")

_COLUMNS = {"tagger": {"lemma", "upos", "xpos", "feats"}, "parser": set(TREE)}
_INPUTS = ("conllu", "horizontal", "vertical", "tokenizer", "generic_tokenizer")
_OUTPUTS = ("conllu", "horizontal", "vertical", "plaintext")
_SOURCE = "data"
_SPACES = re.compile(r"Spaces(?:After|Before|InToken)=.*")


def process(parser: Parser, fields: Mapping[str, str], max_words: int, draft: bool) -> str:
    """`fields` are the request's. A part of PARTS is switched on by being among them."""
    if "data" not in fields:
        raise InputError("the request has no data; send the text as data=")
    written = f"tokenizer={fields['tokenizer']}" if "tokenizer" in fields else fields.get("input")
    reading, writing = (
        _format(written, "input", _INPUTS),
        _format(fields.get("output"), "output", _OUTPUTS),
    )
    sentences = within(_read(fields["data"], *reading, parser.tokeniser), max_words)
    asked = {name for part, names in _COLUMNS.items() if part in fields for name in names}
    parts = (_filled(parser, own, asked, draft) for own in in_parts(numbered(sentences, "text")))
    return _written(Corpus.of(own for part in parts for own in part), *writing)


def _format(value: str | None, kind: str, known: tuple[str, ...]) -> tuple[str, set[str]]:
    """Split a value such as `horizontal=paragraphs` into its name and its options."""
    name, _, options = (value or known[0]).partition("=")
    if name not in known:
        raise unknown(f"{kind} format", name[:80], known)
    return name, {option.partition("=")[0] for option in options.split(";")}


def _read(data: str, name: str, options: set[str], tokeniser: Tokeniser) -> Iterator[Sentence]:
    texts = (line.rstrip("\n") for line in io.StringIO(data.lstrip("\ufeff"), newline=None))
    lines = enumerate(texts, 1)
    if name == "conllu":
        return read_conllu(lines, _SOURCE)
    if name in ("horizontal", "vertical"):
        return _tokenised(lines, name == "horizontal")
    tokeniser = tokeniser if name == "tokenizer" else Tokeniser()
    sentences = tokeniser.sentences(lines, _SOURCE, "lines" if "presegmented" in options else "raw")
    return _with_options(sentences, data, options)


def _tokenised(lines: Lines, is_horizontal: bool) -> Iterator[Sentence]:
    """A no-break space stands for a blank within a word."""
    for block in blocks(lines, _SOURCE):
        each = [[(n, line.partition("\t")[0].strip() or BLANK) for n, line in block]]
        if is_horizontal:
            each = [[(n, word) for word in re.findall("[^ \t]+", line)] for n, line in block]
        for words in each:
            sentence = Sentence(_SOURCE, origin=Origin(needs_comments=True))
            sentence.extras += [(0, NEW_PARAGRAPH)] * (is_horizontal and words is each[0])
            for number, word in words:
                sentence.add(number, word.replace("\xa0", " ").strip() or BLANK)
            yield sentence


def _with_options(
    sentences: Iterator[Sentence], data: str, options: set[str]
) -> Iterator[Sentence]:
    end = 0

    def changed(form: str, misc: str) -> str:
        nonlocal end
        spaced = attribute_of(misc, "SpacesInToken")
        written = form if spaced == BLANK else unescaped(spaced)
        if "normalized_spaces" in options:
            misc = "|".join(part for part in misc.split("|") if not _SPACES.match(part)) or BLANK
        # The tokeniser may have composed a token's accents, and then only its neighbours show it.
        found = re.compile(rf"\s*({re.escape(written)}|\S+)").match(data, end)
        if "ranges" in options and found:
            misc, end = (
                with_attribute(misc, "TokenRange", "{}:{}".format(*found.span(1))),
                found.end(),
            )
        return misc

    for sentence in sentences:
        ranges = {n: place for place, (n, line) in enumerate(sentence.extras) if line[:1].isdigit()}
        inside = {
            n for first, count, _ in sentence.notes().multiword for n in range(first, first + count)
        }
        for word, row in enumerate(
            sentence.rows if options & {"ranges", "normalized_spaces"} else ()
        ):
            if word in ranges:
                cells = sentence.extras[ranges[word]][1].split("\t")
                sentence.extras[ranges[word]] = (
                    word,
                    "\t".join([*cells[:MISC], changed(cells[1], cells[MISC])]),
                )
            elif word not in inside:
                row[MISC] = changed(row[1], row[MISC])
        yield sentence


def _filled(parser: Parser, corpus: Corpus, asked: set[str], draft: bool) -> Corpus:
    """Guess the `asked` columns afresh, and leave the others as they are."""
    provided = provided_by(parser.steps)
    if needs_tags(parser.steps):  # it cannot tag, so it needs the tags that it is given
        provided -= {"upos"}
    if not (columns := asked & provided):
        return corpus
    given = corpus
    for name in columns | set(TREE) | ({"xpos"} if "upos" in columns else set()):
        given = given.with_cells(name, [BLANK] * len(corpus.forms))
    parsed = Processing(parser, keep=True).filled(filling.without_drafts(given))[0]
    if "head" in columns:
        corpus = filling.with_confidence(filling.without_enhanced_graphs(corpus)[0], None)
    corpus, guessed = with_given(corpus, given, parsed, columns)
    return filling.with_drafts(replace(corpus, arrays={}), guessed) if draft else corpus


def _written(corpus: Corpus, name: str, options: set[str]) -> str:
    if name == "conllu":
        return corpus.to_conllu()
    parts = []
    for number, (span, (notes, tokens)) in enumerate(
        zip(corpus.spans(), sentences_of(corpus), strict=True)
    ):
        is_new = number > 0 and starts_paragraph(notes)
        parts += ["\n"] * (is_new and ("paragraphs" in options or "normalized_spaces" in options))
        if name == "horizontal":
            parts.append(" ".join(form.replace(" ", "\xa0") for form in corpus.forms[span]) + "\n")
        elif name == "vertical":
            parts.append("\n".join(corpus.forms[span]) + "\n\n")
        elif "normalized_spaces" in options:
            parts.append(text_of(tokens) + "\n")
        else:
            parts.append(notes.untokenised or _as_spaced(corpus[number]))
    return "".join(parts)


def _as_spaced(sentence: Sentence) -> str:
    rows = list(sentence.rows)
    lines = {n: line.split("\t") for n, line in sentence.extras if re.match(r"\d+-", line)}
    for first, count, _ in reversed(sentence.notes().multiword):
        rows[first : first + count] = [lines[first]]
    parts = []
    for row in rows:
        own = dict(part.partition("=")[::2] for part in row[MISC].split("|"))
        after = own.get("SpacesAfter", "" if own.get("SpaceAfter") == "No" else " ")
        parts += [unescaped(own.get("SpacesBefore", "")), row[1], unescaped(after)]
    return "".join(parts)
