"""`model=supervised`: the encoder trained on gold trees, as a ceiling for the others."""

from dataclasses import dataclass

import torch

from dcrfae import config
from dcrfae.corpus.sentences import Ints
from dcrfae.models.base import Figures, Posteriors, Task, Trainer
from dcrfae.models.batch import tree_score
from dcrfae.models.crf_autoencoder.crf import Crf, EncoderOptions
from dcrfae.models.crf_autoencoder.optimizer import ProximalAdagrad


@dataclass
class Options(EncoderOptions):
    batch_size: int

    def __post_init__(self) -> None:
        super().__post_init__()
        config.at_least(1, "model.", self, "batch_size")


class Supervised(Crf):
    name = "supervised"


class SupervisedTrainer(Trainer):
    model_class, reads_heads = Supervised, True
    reads = frozenset({"epochs", "l1", "lr", "seed"})
    model: Supervised

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        task.allow()
        assert task.gold is not None
        self.options, self.gold = task.options(Options), task.gold
        self.model = Supervised.untrained(task, self.options)

    def start(self, posteriors: Posteriors) -> None:
        """The weights start at 0."""

    @torch.enable_grad()
    def train_epoch(self, epoch: int) -> Figures:
        model = self.model
        optimizer = ProximalAdagrad(model.encoder.weight, self.settings.lr, self.settings.l1)
        total = torch.zeros(model.runs, dtype=torch.float64, device=model.device)
        for batch in self.shuffled(self.options.batch_size, epoch):
            gold = batch.from_words(self.gold[self.text.word_indices(batch.chosen.flatten())])
            # A gold tree may cross or have several roots: take the nearest that the model can give.
            tree = model.trees.argmax(batch, batch.one_hot(gold))
            scores = model.encode(batch)
            loss = model.trees.log_partition(batch, scores) - tree_score(scores, tree)
            optimizer.step(loss)
            total += batch.sum_by_run(loss.detach())
        return {"objective": (total / len(self.text)).tolist()}

    def review(self, heads: Ints) -> None:
        self.model.warn_of_huge_weights()


TRAINER = SupervisedTrainer
