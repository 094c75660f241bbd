"""`model=neural_dmv` (Jiang, Han and Tu 2016): a DMV whose M-step trains a small network.

The network's distributions are written into the DMV's tables, so parsing needs only those.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from dcrfae import config
from dcrfae.models import randomness
from dcrfae.models.base import Task
from dcrfae.models.dmv.model import Dmv
from dcrfae.models.dmv.trainer import DmvTrainer
from dcrfae.models.grammar import Counts
from dcrfae.tags.text import ROOT, UNKNOWN

_HEADS = 256  # the most that one step looks at; more take turns


@dataclass
class Options:
    tag_size: int
    valence_size: int
    hidden_size: int
    steps: int
    start_steps: int

    def __post_init__(self) -> None:
        config.at_least(1, "model.", self, *vars(self))


class Network(nn.ParameterDict):
    """A head's embedding and its valence's go through the hidden layer of a side."""

    def __init__(self, classes: int, options: Options, key: Tensor) -> None:
        tag, hidden = options.tag_size, options.hidden_size
        shapes = {
            "tags": (classes, tag),
            "valences": (3, options.valence_size),  # first, later, and any: for attaching
            "sides": (2, tag + options.valence_size, hidden),
            "child_weights": (hidden, classes - (UNKNOWN + 1)),
            "stop_weights": (hidden, 2),
        }
        random = torch.Generator().manual_seed(int(key))
        super().__init__()
        for name, shape in shapes.items():
            scale = 1 if name in ("tags", "valences") else shape[-2] ** -0.5
            self[name] = nn.Parameter(scale * torch.randn(shape, generator=random))

    def log_probabilities(self, heads: slice) -> tuple[Tensor, Tensor]:
        """Of children, `[heads, side, class]`, and of decisions, `[heads, side, valence, 2]`.

        The sides of the first are the right, then the left, as `Decoder` has them.
        """
        tags, size = self["tags"][heads], self["tags"].shape[1]
        of_tags = (tags @ self["sides"][:, :size]).transpose(0, 1)
        hidden = (of_tags[:, :, None] + self["valences"] @ self["sides"][:, size:]).relu()
        children = (hidden[:, :, 2].flip(1) @ self["child_weights"]).log_softmax(-1)
        return children, (hidden[:, :, :2] @ self["stop_weights"]).log_softmax(-1)


class NeuralDmv(Dmv):
    name = "neural_dmv"


class NeuralTrainer(DmvTrainer):
    model_class = NeuralDmv
    reads = DmvTrainer.reads | {"lr", "seed"}

    def __init__(self, task: Task) -> None:
        self.options = task.options(Options)
        super().__init__(task, smoothing=1e-8)
        classes, keys = len(task.tagset), randomness.stream(task.seeds, "network")
        self.networks = [Network(classes, self.options, key).to(task.device) for key in keys]
        self.turns = [slice(first, first + _HEADS) for first in range(0, classes, _HEADS)]

    def m_step(self, counts: Counts, epoch: int) -> None:
        for run, network in enumerate(self.networks):
            steps = self.options.steps if epoch else self.options.start_steps
            self._fit(network, counts["theta"][run], counts["stopping"][run], steps)
        super().m_step(counts, epoch)

    def checkpoint(self, run: int) -> dict[str, Tensor]:
        weights = self.networks[run].state_dict()
        return super().checkpoint(run) | {name: w.cpu() for name, w in weights.items()}

    def restore(self, run: int, tensors: dict[str, Tensor]) -> None:
        super().restore(run, tensors)
        self.networks[run].load_state_dict({name: tensors[name] for name in self.networks[run]})

    @torch.enable_grad()
    def _fit(self, network: Network, arcs: Tensor, stops: Tensor, steps: int) -> None:
        """Fit one run's network to its counts, then replace them with those it would expect."""
        stops[ROOT] = 0
        optimizer = torch.optim.Adam(network.parameters(), self.settings.lr, fused=True)
        parts = [self._stored(turn) for turn in self.turns]
        for step in range(steps * len(parts)):
            turn, (stored, cells) = self.turns[step % len(parts)], parts[step % len(parts)]
            children, decisions = network.log_probabilities(turn)
            likelihood = children.view(-1)[cells] @ arcs[stored].float()
            likelihood += (decisions * stops[turn].float()).sum()
            optimizer.zero_grad()
            (-likelihood).backward()
            optimizer.step()
        with torch.no_grad():
            for turn, (stored, cells) in zip(self.turns, parts, strict=True):
                children, decisions = network.log_probabilities(turn)
                contexts = cells // children.shape[-1]
                totals = arcs.new_zeros(2 * len(children))
                totals.index_add_(0, contexts, arcs[stored])
                arcs[stored] = children.view(-1)[cells].exp() * (totals[contexts] + 1)
                stops[turn] = decisions.exp()

    def _stored(self, heads: slice) -> tuple[Tensor, Tensor]:
        """These heads' pairs, as indices of the counts and of the network's flattened output."""
        pairs, classes = self.model.grammar.theta.pairs[:-1], self.model.grammar.theta.classes
        context, child = pairs // classes - 2 * heads.start, pairs % classes - (UNKNOWN + 1)
        stored = ((context >= 0) & (context < 2 * _HEADS) & (child >= 0)).nonzero()[:, 0]
        return stored, (context * (classes - (UNKNOWN + 1)) + child)[stored]


TRAINER = NeuralTrainer
