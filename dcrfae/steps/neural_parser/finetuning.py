"""Fits one run's network to the user's trees, a step at a time."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import torch
from torch import Tensor

from dcrfae.core.arrays import Flags, Ints
from dcrfae.core.tensors import Tensors
from dcrfae.corpus.heads import UNKNOWN
from dcrfae.parts import randomness
from dcrfae.parts.batch import Batch
from dcrfae.steps.descent import Descent
from dcrfae.steps.neural_parser.loss import Targets, buckets, loss
from dcrfae.steps.neural_parser.network import Dropout
from dcrfae.steps.neural_parser.trainer import NeuralTrainer
from dcrfae.word_classes.text import Text

_OF_RELATIONS = 3  # their layer has much that is new to learn, and so a higher learning rate
_HOLDING_OUT = 0.6  # the share of the steps after which it learns from the held-out sentences too
_PATIENCE = 4  # reviews without a better LAS on those, after which it ends early
_CLOSING = 0.15  # the share of the steps that it then still takes
_STRETCH = 10  # sentences that are held out together, since words recur in a passage
_WITH_TAGS = 3  # one batch in so many has the right tags, if the trainer has a text with them


class Finetuning:
    """The run's seed decides the order of the sentences, and the dropout."""

    def __init__(self, trainer: NeuralTrainer, run: int) -> None:
        self.trainer, self.run, device = trainer, run, trainer.model.device
        seed = randomness.seed_for(trainer.seeds[run], "tuning")
        self.generator = torch.Generator().manual_seed(seed)
        self.order_seed = int(torch.randint(2**62, (), generator=self.generator))
        if device.type != "cpu":
            self.generator = torch.Generator(device).manual_seed(seed)
        factors = {"spellings": trainer.plan.factor_of_spellings, "relations": _OF_RELATIONS}
        self.descent = Descent(trainer.model.networks[run], trainer.steps, trainer.lr, factors)
        self.held_out = _held_out(trainer)
        self.holds_out_until = round(_HOLDING_OUT * trainer.steps) if len(self.held_out) else 0
        self.reviews: list[float] = []  # LAS on the held-out sentences
        self.losses, self.loss = self._losses(), 0.0

    @property
    def is_holding_out(self) -> bool:
        return self.descent.done <= self.holds_out_until

    def advance(self) -> float:
        """Take a step unless it has ended, and return the last loss, which is about one word's."""
        if self.descent.done < self.descent.last:
            self.loss = self.descent.step(self.losses)
        return self.loss

    def review(self) -> float:
        """Return its last LAS on the held-out sentences, and end early if that no longer rises."""
        if self.is_holding_out:
            self.reviews.append(self._las())
            if np.argmax(self.reviews) < len(self.reviews) - _PATIENCE:
                self.holds_out_until = self.descent.done
                self.descent.close_within(round(_CLOSING * self.trainer.steps))
        return self.reviews[-1]

    def state(self) -> Tensors:
        own = torch.tensor([self.holds_out_until, self.loss, *self.reviews], dtype=torch.float64)
        return self.descent.state() | {"generator": self.generator.get_state(), "reviews": own}

    def restore(self, tensors: Tensors) -> None:
        saved = tensors.pop("generator")
        if saved.shape == self.generator.get_state().shape:  # not so on another kind of device
            self.generator.set_state(saved)
        until, self.loss, *self.reviews = tensors.pop("reviews").tolist()
        self.holds_out_until = int(until)
        self.descent.restore(tensors)

    def _losses(self) -> Iterator[Tensor]:
        trainer, model = self.trainer, self.trainer.model
        rate = trainer.settings.variant.corruptions.get("feature", 0)
        rate = min(rate * trainer.plan.factor_of_dropout, max(rate, 0.5))
        dropout = Dropout(rate, self.generator)
        for text, chosen, targets in self._lessons():
            batch = Batch.of(text, chosen[None], model.device)
            states, network = model.states(batch, self.run, dropout), model.networks[self.run]
            yield loss(network, states, batch, targets, model.decoding) / trainer.plan.batch

    def _lessons(self) -> Iterator[tuple[Text, Ints, Targets]]:
        """Yield the sentences of each step from the present one on, and what is known of them."""
        trainer, model, done = self.trainer, self.trainer.model, self.descent.done
        is_due, ours, related = _turns_of_related(trainer), self._batches(), trainer.related
        if related and related.annotation and trainer.plan.related:
            names, taken = model.structure.relations.names, int(is_due[:done].sum())
            targets = Targets.of(related, related.annotation, names, model.decoding)
            theirs = islice(self._shuffled(related, np.arange(len(related))), taken, None)
            ours = islice(self._shuffled(trainer.text, trainer.annotated), done - taken, None)
        while True:
            if related and is_due[self.descent.done]:
                yield related, next(theirs), targets
            else:
                has_tags = self.descent.done % _WITH_TAGS == 0
                text = trainer.with_tags if trainer.with_tags and has_tags else trainer.text
                yield text, next(ours), trainer.targets

    def _batches(self) -> Iterator[Ints]:
        """Yield those from the present step on."""
        text, annotated, descent = self.trainer.text, self.trainer.annotated, self.descent
        fewer = islice(
            self._shuffled(text, np.setdiff1d(annotated, self.held_out)), descent.done, None
        )
        while descent.done < self.holds_out_until:
            yield next(fewer)
        yield from islice(
            self._shuffled(text, annotated), descent.done - self.holds_out_until, None
        )

    def _shuffled(self, text: Text, sentences: Ints) -> Iterator[Ints]:
        random = np.random.default_rng(self.order_seed)
        while True:
            yield from buckets(sentences, text.lengths, self.trainer.plan.batch, random)

    @torch.no_grad()
    def _las(self) -> float:
        trainer, model = self.trainer, self.trainer.model
        text, words = trainer.text.select(self.held_out), trainer.text.word_indices(self.held_out)
        with model.remembering(text):
            heads = model.parse(text)[self.run]
            relations = model.label_scores(text, heads, self.run).relations.argmax(1)
        pairs = (heads, trainer.targets.heads[words]), (relations, trainer.targets.relations[words])
        is_right = np.all([(ours == theirs) | (theirs == UNKNOWN) for ours, theirs in pairs], 0)
        return 100 * float(is_right[trainer.annotation.is_known[words]].mean())


def _held_out(trainer: NeuralTrainer) -> Ints:
    """Choose evenly spread stretches of the annotated sentences."""
    share = trainer.plan.held_out / max(trainer.known, 1)
    is_chosen = (np.arange(len(trainer.annotated)) // _STRETCH + 1) * share % 1 < share
    return trainer.annotated[is_chosen]


def _turns_of_related(trainer: NeuralTrainer) -> Flags:
    """Flag the steps that learn from the related language. They thin out towards the end."""
    count = trainer.plan.related if trainer.known else trainer.steps
    places = np.append(
        np.linspace(0, 1, count) ** 2 * 0.8, np.linspace(0, 1, trainer.steps - count)
    )
    return np.asarray(places.argsort(kind="stable") < count)
