"""Small texts: from words alone, with glosses, with a dictionary, and with a related language."""

import csv
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

import dcrfae
from dcrfae import Corpus
from dcrfae.corpus.sentences import BLANK
from studies.few_trees import Figures, Given

RELATED = {
    "nahuatl": "highland_puebla_nahuatl_itml",
    "guajajara": "tupinamba_tudet",
    "marathi": "hindi_pud",
    "pesh": "breton_keb",
}
_SEEDS, _RELATED_TREES = 3, 500


def _small_text(
    has_glosses: bool = False, has_dictionary: bool = False, has_related: bool = False
) -> Callable[[Given], Figures]:
    """The trees are spread evenly over the text."""

    def simulate(given: Given) -> Figures:
        text, keys = given.text, dict[str, Any]()
        if not has_glosses:
            text, given = _unglossed(text), given._replace(gold=_unglossed(given.gold))
        trees = text[[n * len(text) // given.size for n in range(given.size)]]
        if has_related:
            folder = Path(text.sources[0]).parent
            treebank = dcrfae.read(folder.parents[1] / "small" / RELATED[folder.name] / "*.gz")
            keys["related"] = treebank[:_RELATED_TREES]
        with TemporaryDirectory() as folder_name:
            if has_dictionary:
                keys["tags.words"] = _dictionary(given.text, Path(folder_name, "entries.csv"))
            words = text.without_tags().with_cells("lemma", [BLANK] * len(text.forms))
            seeds = range(_SEEDS if trees or has_related else 1)  # only trees depend on the seed
            parsers = [given.fit(words, trees, tags="predicted", seed=n, **keys) for n in seeds]
        each = list(map(given.figures, parsers))
        return {name: mean(float(own[name]) for own in each) for name in each[0]}

    return simulate


def _of_size(words: int) -> Callable[[Given], Figures]:
    def simulate(given: Given) -> Figures:
        text = given.text[: max(int((given.text.offsets[:-1] < words).sum()), given.size)]
        return given.figures(given.fit(text.without_tags(), text[: given.size], tags="predicted"))

    return simulate


def _unglossed(corpus: Corpus) -> Corpus:
    blanks = [BLANK] * len(corpus.forms)
    return corpus.with_cells("misc.Gloss", blanks).with_cells("misc.MGloss", blanks)


def _dictionary(text: Corpus, path: Path) -> str:
    """The training text's gold lemmas, or its words if it has none, stand in for headwords."""
    lemmas = text.types() if set(text.column("lemma")) == {BLANK} else text.column("lemma")
    rows = zip(lemmas, text.upos, text.column("misc.Gloss"), strict=True)
    entries = (own for own in dict.fromkeys(rows) if own[0] != BLANK and own[1] != "PUNCT")
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([("headword", "pos", "gloss"), *entries])
    return str(path)


SYSTEMS = {
    "words alone": _small_text(),
    "words and glosses": _small_text(has_glosses=True),
    "words and a dictionary": _small_text(has_dictionary=True),
    "words and a related language": _small_text(has_related=True),
    **{f"words: {words:,}": _of_size(words) for words in (500, 2000, 5000)},
}
