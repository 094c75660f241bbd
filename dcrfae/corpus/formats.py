"""The file formats: each reader turns a file's lines into sentences."""

from collections.abc import Callable, Iterator

from dcrfae.corpus import conll, raw, tables, tokenised
from dcrfae.corpus.lines import Lines
from dcrfae.corpus.sentences import Sentence

Reader = Callable[[Lines, str], Iterator[Sentence]]

READERS: dict[str, Reader] = {
    "conllu": conll.read_conllu,
    "conllup": conll.read_conllu,
    "conll": conll.read_conll,
    "dp": tables.read_malt_tab,
    "vertical": tables.read_vertical,
    "pos": tokenised.read_tagged_text,
    "txt": tokenised.read_text,
    "numbered": tokenised.read_numbered,
    "crfae": tables.read_crfae,
}
UNTOKENISED = {"raw": raw.read_raw, "lines": raw.read_sentence_lines}  # they take an Orthography
FORMATS = (*READERS, *UNTOKENISED)
HEADLESS = ("vertical", "pos", "txt", "numbered", *UNTOKENISED)
UNTAGGED = ("raw", "lines", "txt", "numbered")
