"""`model=universal`: other languages' trees, then the user's, and then the user's text."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from math import sqrt

import numpy as np
import torch

from dcrfae import config
from dcrfae.classes.text import Inventory, Text
from dcrfae.core.arrays import Ints
from dcrfae.core.errors import InputError
from dcrfae.corpus.annotation import Annotation
from dcrfae.corpus.heads import UNKNOWN
from dcrfae.corpus.sentences import BLANK
from dcrfae.models.base import VALENCE, Figures, Posteriors, Task, Trainer
from dcrfae.models.universal import shipped, word_order
from dcrfae.models.universal.fitting import Targets, buckets, loss, pace
from dcrfae.models.universal.inferred_order import infer_sides
from dcrfae.models.universal.inputs import vocabulary_of
from dcrfae.models.universal.model import Structure, Universal
from dcrfae.models.universal.network import Network
from dcrfae.models.universal.relations import Relations
from dcrfae.parts import randomness
from dcrfae.parts.batch import Batch
from dcrfae.parts.decoders.decoder import Output
from dcrfae.parts.decoding import Scores
from dcrfae.parts.tree_counts import ExpectedTree

log = logging.getLogger(__name__)

X = dict(
    st=0,
    thr=0.8,
    lr2=0.3,
    ll=10,
    steps=1.8,
    dw=0.5,
    dp=2,
    p2=0.25,
    last=1,
    lrpow=0.5,
    gold=0.3,
    tv=0,
    sw=20000,
)

_WIDTH = 64  # of a network that starts from nothing
_BATCH = 250  # words


@dataclass
class Options:
    weights: str | None
    text_words: int
    decoder_weight: float

    def __post_init__(self) -> None:
        config.at_least(0, "model.", self, "text_words", "decoder_weight")


class UniversalTrainer(Trainer):
    model_class, takes_annotation = Universal, True
    reads = frozenset({"epochs", "lr", "prior", "seed", "tags.endings", "word_order"})
    classes = Inventory.of_universal_tags()
    model: Universal

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        settings, inventory, options = (
            task.settings,
            task.blueprint.inventory,
            task.options(Options),
        )
        rates = settings.variant.corruptions
        if rates.keys() - {"feature"} or settings.variant.corrupt_output:
            raise InputError(f"variant={settings.variant.name} does not suit model=universal")
        if set(inventory.universal) == {"ROOT", BLANK}:
            raise InputError(
                f"model=universal needs universal tags, and tags={settings.tags.name} has none"
            )
        self.p, self.source = rates.get("feature", 0), _source(options.weights)
        self.text = text = _shortened(task.text, options.text_words)
        annotation = text.annotation or Annotation.unknown(len(text.classes))
        self.annotation, self.annotated = (
            annotation,
            np.flatnonzero(text.count(annotation.is_known)),
        )
        self.arcs = int((annotation.heads != UNKNOWN).sum())
        structure = Structure(
            settings.prior,
            _WIDTH if self.source is None else self.source.tags.embedding_dim,
            vocabulary_of(text if X["tv"] else text.select(self.annotated), inventory),
            Relations.of(annotation),
            options.decoder_weight,
            [0.6, 0.0],
        )
        self.model = Universal(structure, task.blueprint).to(task.device)
        self.targets = Targets.of(text, annotation, structure.relations.names, self.model.decoding)

    @classmethod
    def host_work(cls, settings: config.Learning) -> str | None:
        return VALENCE

    def start(self, posteriors: Posteriors | None) -> None:
        model, given = self.model, self.annotation.relations
        if self.source is not None:
            if not model.structure.relations.rules:  # the source does not know their meaning
                given = np.full_like(given, BLANK)
            known, stated = self.targets.reachable, self.settings.word_order
            sides = infer_sides(self.source, model.inventory, self.text, known, given, stated)
            log.info(f"The word order seems to be [{','.join(word_order.described(sides))}]")
            model.sides[:] = torch.from_numpy(sides)
        for run, network in enumerate(model.networks):
            if self.source is not None:
                self._copy_source(network)
            if len(self.annotated):
                known = int(self.annotation.is_known.sum())
                words = int(self.text.lengths[self.annotated].sum())
                steps = round(max(X["steps"] * sqrt(known), 6 * words / _BATCH))
                lr = self.settings.lr * min((known / 1700) ** X["lrpow"], 1.3)
                if self.source is None:
                    steps, lr = 3 * steps, 2 * self.settings.lr
                self._descend(run, self.targets, self.annotated, steps, lr, 0, self.p)

    def _copy_source(self, network: Network) -> None:
        assert self.source is not None
        weights, last = self.source.state_dict(), self.source.relations
        seen = Counter(self.annotation.relations.tolist())
        weights["relations.weight"], weights["relations.bias"] = (
            self.model.structure.relations.last_layer(
                last.weight.detach(), last.bias.detach(), seen
            )
        )
        weights["spellings.weight"] = network.spellings.weight
        network.load_state_dict(weights)

    @torch.enable_grad()
    def _descend(self, run, targets, sentences, steps, lr, epoch, p) -> float:
        model, network = self.model, self.model.networks[run]
        fast = [network.spellings.weight]
        last = list(network.relations.parameters())
        slow = [q for q in network.parameters() if all(q is not f for f in fast + last)]
        groups = [{"params": slow}, {"params": fast}, {"params": last}]
        optimizer = torch.optim.Adam(groups, betas=(0.9, 0.98), fused=True)
        rates = lr, X["ll"] * self.settings.lr * (X["lr2"] if epoch else 1), lr * X["last"]
        total = 0.0
        with randomness.seeded(self.seeds[run], model.device, "encoder", epoch):
            for step, chosen in enumerate(islice(self._shuffled(sentences), steps)):
                batch = Batch.of(self.text, chosen[None], model.device)
                value = loss(network, model.states(batch, run, p), batch, targets, model.decoding)
                (value / _BATCH).backward()
                for group, rate in zip(optimizer.param_groups, rates, strict=True):
                    group["lr"] = rate * pace(step, steps)
                optimizer.step()
                optimizer.zero_grad()
                total += float(value.detach())
        return total

    def _shuffled(self, sentences: Ints) -> Iterator[Ints]:
        random = np.random.default_rng(int(torch.randint(2**62, ())))
        while True:
            yield from buckets(sentences, self.text.lengths, _BATCH, random)

    @torch.no_grad()
    def train_epoch(self, epoch: int) -> Figures:
        model, text = self.model, self.text
        scored = [(batch, model.phi(batch)) for batch in model.batches(text)]

        def e_step(batch, phi):
            scores = model.with_decoder(model.prior(phi, batch), batch)
            return model.decoding.trees(
                batch, scores.with_arcs(batch.keeping(scores.arcs, self.targets.reachable))
            )

        for _ in range(X["dp"]):
            counts = model.decoder.count(
                (Output.clean(b), ExpectedTree.of(e_step(b, phi))) for b, phi in scored
            )
            model.decoder.normalize(counts)
        if X["st"]:
            heads, sure = np.zeros(len(text.classes), np.int64), np.zeros(len(text.classes))
            for batch, phi in scored:
                q = e_step(batch, phi).marginals()
                best, words = model.best(batch, Scores(q)).heads, text.word_indices(batch.chosen[0])
                heads[words] = batch.to_words(best)[0]
                sure[words] = batch.to_words(q.gather(1, best[:, None])[:, 0])[0]
            names = model.structure.relations.names
            rel = np.array(
                [names.index(r) for r in model.relations(text, heads, self.annotation.relations)]
            )
            ok = sure > X["thr"]
            t = self.targets
            h = np.where(ok, heads, UNKNOWN)
            targets = Targets(
                np.where(t.heads >= 0, t.heads, h),
                h,
                np.where(t.relations >= 0, t.relations, np.where(ok, rel, UNKNOWN)),
            )
            aw = text.lengths[self.annotated].sum()
            reps = int(X["gold"] * len(heads) / aw) if aw else 0
            sentences = np.concatenate([np.arange(len(text)), *[self.annotated] * reps])
            self._descend(
                0,
                targets,
                sentences,
                X["sw"] // _BATCH,
                self.settings.lr * X["lr2"],
                epoch,
                X["p2"],
            )
        return {}


def _source(weights: str | None) -> Network | None:
    if weights is None:
        return None
    return shipped.read(shipped.SHIPPED if weights == "shipped" else weights)


def _shortened(text: Text, words: int) -> Text:
    """The annotated sentences, and after them a sample of about so many words of the others."""
    is_annotated = np.zeros(len(text), bool)
    if text.annotation:
        is_annotated = text.count(text.annotation.is_known) > 0
    order = randomness.permutations(randomness.keys_for([0], "sample"), len(text))[0]
    others = order[~is_annotated[order]]
    others = others[np.cumsum(text.lengths[others]) - text.lengths[others] < words]
    return text.select(np.concatenate([np.flatnonzero(is_annotated), others]))
