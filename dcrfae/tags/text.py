"""What a model is given: classes of words, with neither punctuation nor heads."""

from dataclasses import dataclass

from dcrfae.corpus.sentences import Ints, Ragged, offsets_of

ROOT, UNKNOWN = 0, 1  # the classes that every tag set starts with


@dataclass(frozen=True)
class TagSet:
    """The classes: each one's name, universal tag and swap group (None: never swapped)."""

    names: list[str]
    universal: list[str]
    groups: list[str | None]

    def __len__(self) -> int:
        return len(self.names)


@dataclass(frozen=True, eq=False)
class Text(Ragged):
    """Sentences as classes. One that was all punctuation is empty."""

    classes: Ints

    def select(self, sentences: Ints) -> "Text":
        return Text(offsets_of(self.lengths[sentences]), self.classes[self.word_indices(sentences)])
