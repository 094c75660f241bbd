"""What a model is given: classes of words, with neither punctuation nor heads."""

from dataclasses import dataclass, field

from dcrfae.corpus.sentences import Ints, Ragged, offsets_of

ROOT, UNKNOWN = 0, 1  # the classes that every tag set starts with


@dataclass(frozen=True)
class TagSet:
    """The classes, and what the training text shows of them. The first lists go by class."""

    names: list[str]
    universal: list[str]
    groups: list[str | None]  # word-level corruption swaps within a group, and never a None
    leaves: list[bool] = field(default_factory=list)  # function words, where no tag says so
    sides: list[float] = field(default_factory=list)  # see `order.sides`
    orders: dict[str, float] = field(default_factory=dict)  # see `order.orders`
    # Each class is the id of its words' rare endings. The ids of these (class, letter) follow.
    endings: list[tuple[int, str]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.names)


@dataclass(frozen=True, eq=False)
class Text(Ragged):
    """Sentences as classes. One that was all punctuation is empty."""

    classes: Ints
    pauses: Ints  # how many punctuation marks of the corpus come before each word
    endings: Ints

    def select(self, sentences: Ints) -> "Text":
        words = self.word_indices(sentences)
        columns = self.classes[words], self.pauses[words], self.endings[words]
        return Text(offsets_of(self.lengths[sentences]), *columns)
