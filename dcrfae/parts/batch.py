"""Sentences as padded tensors, and their arcs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache, wraps
from typing import Any, NamedTuple, Self, TypeVar, cast

import numpy as np
import torch
from torch import Tensor

from dcrfae.core.arrays import Array, Ints, offsets_of, ranges
from dcrfae.core.compiling import kernel
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.heads import UNKNOWN
from dcrfae.word_classes.text import ROOT, Text

T = TypeVar("T")

# The [head, child] cells in one batch of a pass over a text. They bound its memory: a CPU's batch
# stays in the cache, and a GPU's is worth the launches.
_CPU_CELLS, _GPU_CELLS = 1 << 17, 1 << 23
# A tight batch ends below this share of its first sentence's length, once it has enough words.
_ALIKE, _FEWEST_WORDS = 0.85, 1024


class Arcs(NamedTuple):
    """The n² possible arcs of each sentence, flat and without padding. All are `[arcs]`."""

    row: Tensor  # the sentence, in the batch
    head: Tensor
    child: Tensor


class Dropout(NamedTuple):
    """Asks an encoder to drop each feature whose draw is below `threshold`."""

    keys: Tensor  # [batch]: a random key for each sentence
    threshold: int


def _shared(compute: Callable[["Batch"], T]) -> T:
    """Make a property that is computed once for a batch and all its corruptions."""

    @wraps(compute)
    def get(batch: "Batch") -> Any:
        if compute.__name__ not in batch._known:
            batch._known[compute.__name__] = compute(batch)
        return batch._known[compute.__name__]

    return cast(T, property(get))


@dataclass(frozen=True, eq=False)
class Batch:
    """Each row is a sentence, and belongs to one of the runs that train together.

    A user's parts rely on the names that docs/research/extending.md lists.
    """

    text: Text
    chosen: Ints  # [runs, count], on the host: the sentences of each run, as indices of the text
    classes: Tensor  # [batch, n + 1], with ROOT at index 0 and as padding
    lengths: Tensor  # [batch], kept on the host: shapes follow from it with no synchronisation
    runs: Tensor  # [batch]
    step: tuple[int, ...] | None = None  # which step of training it is for, if any
    # What corruption has done to it:
    has_own_classes: bool = True
    other_words: Tensor | None = None
    dropout: Dropout | None = None
    _known: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(
        cls, text: Text, chosen: Ints, device: torch.device, step: tuple[int, ...] | None = None
    ) -> Self:
        runs = np.arange(len(chosen)).repeat(chosen.shape[1])
        sentences = chosen.reshape(-1)
        starts = text.offsets[sentences]
        lengths = text.offsets[sentences + 1] - starts
        classes = np.full((len(starts), lengths.max() + 1), ROOT)
        _copy_words(text.classes, starts, lengths, classes)
        sent = [send(torch.from_numpy(array), device) for array in (classes, runs)]
        return cls(text, chosen, sent[0], torch.from_numpy(lengths), sent[1], step)

    @property
    def words(self) -> Tensor:
        """Shaped as `classes`: a hash of each word in any case, above 0; 0 where no word is."""
        return self.hashed("word")

    @property
    def forms(self) -> list[list[str]]:
        """Return each sentence's words, as written."""
        offsets = self.text.offsets
        return [self.text.forms[offsets[s] : offsets[s + 1]].tolist() for s in self.chosen.flat]

    @property
    def tokens(self) -> list[list[str]]:
        """Return each sentence's words as written, with its punctuation."""
        corpus, sentences = self._in_corpus()
        return [corpus.forms[corpus.offsets[s] : corpus.offsets[s + 1]] for s in sentences]

    @property
    def positions(self) -> Tensor:
        """Shaped as `classes`: each word's index in its sentence's `tokens`; 0 where no word is."""
        (corpus, sentences), text = self._in_corpus(), self.text
        assert text.in_corpus is not None
        starts = np.repeat(corpus.offsets[sentences], self.lengths.numpy())
        return self.padded(text.in_corpus[text.word_indices(self.chosen.reshape(-1))] - starts)

    @property
    def numbers(self) -> list[int]:
        """Return each sentence's number in its file, from 1."""
        corpus, sentences = self._in_corpus()
        return [corpus.notes[sentence].number for sentence in sentences]

    @property
    def sources(self) -> list[str]:
        """Return the name of each sentence's file."""
        corpus, sentences = self._in_corpus()
        return [corpus.sources[sentence] for sentence in sentences]

    def _in_corpus(self) -> tuple[Corpus, Ints]:
        corpus, words = self.text.corpus, self.text.in_corpus
        assert corpus is not None and words is not None
        firsts = words[self.text.offsets[self.chosen.reshape(-1)]]
        return corpus, np.searchsorted(corpus.offsets, firsts, side="right") - 1

    def changed(self, *, classes: Tensor | None = None, words: Tensor | None = None) -> Self:
        """Return a corruption of the batch. The root and the padding stay as they are."""
        batch = self
        if classes is not None:
            classes = classes.where(self.is_word, ROOT)
            batch = replace(batch, classes=classes, has_own_classes=False)
        if words is not None:
            batch = replace(batch, other_words=words.where(self.is_word, 0))
        return batch

    @property
    def has_other_input(self) -> bool:
        """Say whether corruption has changed its classes or words."""
        return not self.has_own_classes or self.other_words is not None

    def host_classes(self) -> Ints:
        """Return the classes on the host. That waits for the device only after a corruption."""
        if self.has_own_classes and not self.classes.is_cpu:
            return Batch.of(self.text, self.chosen, torch.device("cpu")).classes.numpy()
        return self.classes.cpu().numpy()

    def of_run(self, run: int) -> Self:
        """Return one run's rows, as the batch that it would have had by itself."""
        if len(self.chosen) == 1:
            return self
        count = self.chosen.shape[1]
        rows = slice(run * count, (run + 1) * count)
        size = int(self.lengths[rows].max()) + 1
        return replace(
            self,
            chosen=self.chosen[run, None],
            classes=self.classes[rows, :size].contiguous(),
            lengths=self.lengths[rows],
            runs=torch.zeros_like(self.runs[rows]),
            other_words=None if self.other_words is None else self.other_words[rows, :size],
            dropout=self.dropout and self.dropout._replace(keys=self.dropout.keys[rows]),
            _known={},
        )

    def hashed(self, attribute: str) -> Tensor:
        """Return `Text.hashed`, shaped as `classes`."""
        if attribute == "word" and self.other_words is not None:
            return self.other_words
        if attribute not in self._known:
            self._known[attribute] = self.of_words(self.text.hashed(attribute))
        values: Tensor = self._known[attribute]
        return values

    def of_words(self, column: Ints) -> Tensor:
        """Shape a column of the text as `classes`."""
        return self.padded(column[self.text.word_indices(self.chosen.reshape(-1))])

    def keeping(self, scores: Tensor, heads: Ints) -> Tensor:
        """Forbid every rival of a known arc in the scores. `heads` is a column of the text."""
        known = self.of_words(heads)[:, None]
        is_rival = (known != UNKNOWN) & (known != torch.arange(self.grid[1]).to(known)[:, None])
        return scores.masked_fill(is_rival & self.is_arc, -torch.inf)

    def allowing(self, scores: Tensor, allowed: Array) -> Tensor:
        """Forbid the arcs that `Text.allowed` rules out."""
        is_barred = np.zeros(self.grid, bool)
        for row, arcs in enumerate(allowed[self.chosen.reshape(-1)]):
            if arcs is not None:
                is_barred[row, : len(arcs), : len(arcs)] = ~arcs
        barred = send(torch.from_numpy(is_barred), self.device)
        return scores.masked_fill(barred & self.is_arc, -torch.inf)

    @property
    def device(self) -> torch.device:
        return self.classes.device

    @property
    def grid(self) -> tuple[int, int, int]:
        """Return the shape of its scores."""
        return len(self.classes), self.classes.shape[1], self.classes.shape[1]

    @_shared
    def device_lengths(self) -> Tensor:
        return send(self.lengths, self.device)

    @_shared
    def is_word(self) -> Tensor:
        return self.classes != ROOT

    @_shared
    def marks_before(self) -> Tensor:
        return self.of_words(self.text.marks_before)

    @_shared
    def endings(self) -> Tensor:
        return self.of_words(self.text.endings)

    @_shared
    def offsets(self) -> Tensor:
        """Return each `[head, child]` arc's signed length, and 0 where either end is the root."""
        position = torch.arange(self.grid[1], device=self.device)
        return (position - position[:, None]) * (position * position[:, None] > 0)

    @_shared
    def is_arc(self) -> Tensor:
        """Flag the cells of `[batch, head, child]` that are arcs."""
        return _least_lengths(self.grid[1], self.device) <= self.device_lengths[:, None, None]

    @_shared
    def arc_count(self) -> int:
        return int(self.lengths.numpy() @ self.lengths.numpy())

    @_shared
    def first_arcs(self) -> Ints:
        """Return where each sentence starts in `arcs`, as `[batch]` on the host."""
        return offsets_of(self.lengths.numpy() ** 2)[:-1]

    @_shared
    def cells(self) -> Tensor:
        """Return each arc's place in the flattened `[batch, head, child]` grid, in rising order."""
        return self.is_arc.view(-1).nonzero_static(size=self.arc_count).view(-1)

    @_shared
    def arcs(self) -> Arcs:
        size = self.grid[1]
        return Arcs(self.cells // size**2, self.cells // size % size, self.cells % size)

    @_shared
    def ranks(self) -> Tensor:
        """Return each arc's number in its sentence, as `[arcs]`."""
        firsts = send(torch.from_numpy(self.first_arcs), self.device)
        return torch.arange(self.arc_count, device=self.device) - firsts[self.arcs.row]

    def to_grid(self, values: Tensor) -> Tensor:
        """Spread `[arcs]` over `[batch, head, child]`, with 0 where there is no arc."""
        return values.new_zeros(self.grid).view(-1).scatter(0, self.cells, values).view(self.grid)

    def unpadded(self, values: Tensor) -> np.ndarray:
        """Flatten `[batch, n + 1]` to `[runs, words]` on the host.

        The runs must share their sentences.
        """
        places = _word_places(self.lengths.numpy(), values.shape[1])
        return values.cpu().numpy().reshape(-1)[places].reshape(len(self.chosen), -1)

    def padded(self, values: Ints) -> Tensor:
        """Undo `unpadded`, with 0 at the root and as padding."""
        padded = np.zeros(self.classes.shape, dtype=np.int64)
        padded.reshape(-1)[_word_places(self.lengths.numpy(), padded.shape[1])] = values.reshape(-1)
        return send(torch.from_numpy(padded), self.device)

    def checked_scores(self, scores: Tensor, source: object) -> Tensor:
        """Check the scores that a user's part gave, and return them as float32 with 0 where no arc
        is.
        """
        if not isinstance(scores, Tensor) or scores.shape != self.grid:
            found = list(scores.shape) if isinstance(scores, Tensor) else type(scores).__name__
            raise InputError(
                f"{type(source).__name__} must return [batch, head, child] scores, here "
                f"{list(self.grid)}, not {found}"
            )
        return scores.float().where(self.is_arc, 0)

    def sum_by_run(self, values: Tensor) -> Tensor:
        """Sum `[batch]` to `[runs]`."""
        return values.view(len(self.chosen), -1).sum(1, dtype=torch.float64)


@kernel(nogil=True)
def _copy_words(column: Ints, starts: Ints, lengths: Ints, rows: Ints) -> None:
    for b in range(len(starts)):
        for word in range(lengths[b]):
            rows[b, word + 1] = column[starts[b] + word]


@lru_cache(maxsize=16)
def _least_lengths(size: int, device: torch.device) -> Tensor:
    """Return the words that a sentence needs for each `[head, child]` arc, or too many if none has
    it.
    """
    position = torch.arange(size, device=device)
    head, child = position[:, None], position
    return torch.maximum(head, child).masked_fill_((head == child) | (child == 0), size)


def send(tensor: Tensor, device: torch.device) -> Tensor:
    """Copy from the host without waiting for the device's queue."""
    return tensor if device.type == "cpu" else tensor.to(device, non_blocking=True)


def _word_places(lengths: Ints, size: int) -> Ints:
    return ranges(np.arange(len(lengths)) * size + 1, lengths)


def by_length(text: Text, runs: int, device: torch.device, tight: bool = False) -> Iterator[Batch]:
    """Yield all sentences that have words, for each run, in batches that need little padding.

    A `tight` batch on the CPU has still less, for a model to which padding costs as much as a word.
    """
    lengths, cells = text.lengths, _CPU_CELLS if device.type == "cpu" else _GPU_CELLS
    order = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    while len(order):
        size = int(lengths[order[0]]) + 1
        count = max(1, cells // (runs * size**2))
        if tight and device.type == "cpu":
            alike = np.count_nonzero(lengths[order[:count]] >= _ALIKE * (size - 1))
            count = min(count, max(int(alike), _FEWEST_WORDS // size))
        yield Batch.of(text, np.tile(order[:count], (runs, 1)), device)
        order = order[count:]
