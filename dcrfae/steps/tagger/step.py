"""The tagger as a step of a parser."""

from collections import Counter
from dataclasses import asdict, dataclass, replace
from typing import Self

import numpy as np

from dcrfae.core.arrays import Array, Flags
from dcrfae.core.fields import check_fields
from dcrfae.core.tensors import Tensors, prefixed, under
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.relations import is_universal, suitable_tags
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.universal_tags import PUNCT, UniversalMap, only_marks
from dcrfae.steps.base import Fields, Runtime, Step
from dcrfae.steps.tagger.networks import TAGS
from dcrfae.steps.tagger.pretrained_layer import PretrainedTagLayer
from dcrfae.steps.tagger.tagger import Tagger, make_certain, numbered, restrict
from dcrfae.word_classes.text import UNSEEN, Text

# The tagger leaves these arrays on a corpus, for the neural parser.
OUTPUT, IS_PUNCTUATION = "tagger_output", "is_punctuation"

_SYMBOLS = "#%&@§‰‱＃％＆＠﹟﹪﹠﹫٪؉؊"  # Unicode calls these punctuation, but in UD they are words
_LAYER = "layer/"  # starts the names of the pretrained layer's tensors
_FIELDS = {
    "tagger": {"names": list, "classes": dict, "scale": list, "order": list},
    "universal": {"own": dict, "built_in": dict},
    "marks": dict,
    "fills_gaps": bool,
    "keeps_tags": bool,
    "encoder": str | None,
    "encoder_checksum": str | None,
}


@dataclass(frozen=True, eq=False)
class TaggerStep(Step):
    name, provides = "tagger.v1", frozenset({"upos"})

    tagger: Tagger
    universal: UniversalMap
    marks: dict[str, bool]  # whether a form is punctuation, where its spelling misleads
    fills_gaps: bool  # whether it serves a parser that reads tags, and so replaces none
    keeps_tags: bool = False  # whether it replaces none, though the parser reads its output
    layer: PretrainedTagLayer | None = None

    @property
    def replaces(self) -> frozenset[str]:
        return frozenset() if self.fills_gaps or self.keeps_tags else self.provides

    def __call__(self, corpus: Corpus) -> Corpus:
        tags = np.array(self.universal.given_tags(corpus), object)
        if not self.fills_gaps:
            tags, output, punctuation = self._predicted(corpus, tags)
            return with_output(corpus.with_cells("upos", tags.tolist()), output, punctuation)
        if len(sentences := np.flatnonzero(corpus.count(tags == BLANK))):
            words = corpus.word_indices(sentences)
            tags[words] = self._predicted(corpus.select(sentences), tags[words])[0]
        return corpus.with_cells("upos", tags.tolist())

    def _predicted(self, corpus: Corpus, given: Array) -> tuple[Array, Array, Flags]:
        """Return tags that suit the given tags and relations, the output, and the punctuation."""
        # A given relation of UD, other than root, shows whether its word is a mark.
        names = filter(is_universal, set(corpus.relations) - {"root"})
        by_relation = {name: name == "punct" for name in names}
        by_form = punctuation_of(corpus, self.marks).tolist()
        found = np.array(list(map(by_relation.get, corpus.relations, by_form)), bool)
        punctuation = np.where(given == BLANK, found, given == PUNCT)

        text = words_of(corpus, punctuation)
        output = self.tagger.predict(text)
        output = self.layer.corrected(text, output) if self.layer else output
        if by_relation:
            restrict(output, suitable_tags(corpus.relations, TAGS)[~punctuation])
        make_certain(output, numbered(given.tolist())[~punctuation])
        tags = np.full(len(given), PUNCT, object)
        tags[~punctuation] = np.array(TAGS, object)[output[:, : len(TAGS)].argmax(1)]
        return tags, output, punctuation

    def state(self) -> tuple[Fields, Tensors]:
        (tagger, tensors), layer = self.tagger.saved(), self.layer
        fields = {
            "tagger": tagger,
            "universal": asdict(self.universal),
            "marks": self.marks,
            "fills_gaps": self.fills_gaps,
            "keeps_tags": self.keeps_tags,
            "encoder": layer and layer.encoder,
            "encoder_checksum": layer and layer.checksum,
        }
        return fields, tensors | prefixed(_LAYER, layer.tensors if layer else {})

    @classmethod
    def from_state(cls, fields: Fields, tensors: Tensors, runtime: Runtime) -> Self:
        check_fields(fields, _FIELDS, cls.name)
        layer = None
        if fields["encoder"]:
            encoder = runtime.encoder or fields["encoder"], fields["encoder_checksum"]
            layer = PretrainedTagLayer(*encoder, under(_LAYER, tensors), runtime.device)
        tagger, universal = Tagger.of_saved(fields["tagger"], tensors), fields["universal"]
        own = (fields[name] for name in ("marks", "fills_gaps", "keeps_tags"))
        return cls(tagger, UniversalMap(**universal), *own, layer=layer)  # type: ignore[misc]


def marks_in(corpus: Corpus, tags: list[str]) -> dict[str, bool]:
    """Find the forms whose given tags say other than their spelling about being punctuation."""
    votes = Counter(dict.fromkeys(_SYMBOLS, -1))
    for form, tag in zip(corpus.forms, tags, strict=True):
        if tag != BLANK:
            votes[form] += 2 if tag == PUNCT else -2
    return {form: n > 0 for form, n in votes.items() if n and (n > 0) != only_marks(form)}


def punctuation_of(corpus: Corpus, marks: dict[str, bool]) -> Flags:
    is_mark = {form: only_marks(form) for form in set(corpus.forms)} | marks
    return np.array([is_mark[form] for form in corpus.forms], bool)


def words_of(corpus: Corpus, punctuation: Flags) -> Text:
    """Make the text that the tagger reads, which has neither classes nor FEATS."""
    blanked = corpus.with_cells("feats", [BLANK] * len(corpus.forms))
    return Text.of(blanked, np.full(len(corpus.forms), UNSEEN), punctuation)


def with_output(corpus: Corpus, output: Array, punctuation: Flags) -> Corpus:
    """Leave the tagger's output on the corpus, with a row of zeros for each mark."""
    rows = np.zeros((len(punctuation), output.shape[1]), output.dtype)
    rows[~punctuation] = output
    return replace(corpus, arrays=corpus.arrays | {OUTPUT: rows, IS_PUNCTUATION: punctuation})


def with_probabilities(corpus: Corpus, probabilities: Array) -> Corpus:
    """Replace the tagger's probabilities, apart from those of marks and of given tags.

    A tag that the tagger has ruled out, as a given relation may make it, stays so.
    """
    output, is_mark = corpus.arrays[OUTPUT].copy(), corpus.arrays[IS_PUNCTUATION]
    before = output[:, : len(TAGS)]
    is_open = ~is_mark & (before.max(1) < 1)
    shares = (probabilities[is_open] + 1e-6) * (before[is_open] > 0)
    before[is_open] = (shares / shares.sum(1, keepdims=True)).clip(max=0.99999)
    return replace(corpus, arrays=corpus.arrays | {OUTPUT: output})
