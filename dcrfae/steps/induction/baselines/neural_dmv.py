"""`model=neural_dmv` (Jiang, Han and Tu 2016): a DMV whose M-step trains a small network.

The network's distributions are written into the DMV's tables, so parsing needs only those.
"""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from dcrfae import config
from dcrfae.parts import randomness
from dcrfae.parts.decoders.decoder import Counts
from dcrfae.steps.induction.baselines.dmv import DmvTrainer, Structure
from dcrfae.steps.parsing.trainer import Task
from dcrfae.word_classes.text import ROOT, UNSEEN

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
            "child_weights": (hidden, classes - (UNSEEN + 1)),
            "stop_weights": (hidden, 2),
        }
        random = torch.Generator().manual_seed(int(key))
        super().__init__()
        for name, shape in shapes.items():
            scale = 1 if name in ("tags", "valences") else shape[-2] ** -0.5
            self[name] = nn.Parameter(scale * torch.randn(shape, generator=random))

    def log_probabilities(self, heads: slice) -> tuple[Tensor, Tensor]:
        """Return those of children, `[heads, side, class]`, and decisions, `[heads, side, valence,
        2]`.

        The sides of the first are the right, then the left, as `Attachment` has them.
        """
        tags, size = self["tags"][heads], self["tags"].shape[1]
        of_tags = (tags @ self["sides"][:, :size]).transpose(0, 1)
        hidden = (of_tags[:, :, None] + self["valences"] @ self["sides"][:, size:]).relu()
        children = (hidden[:, :, 2].flip(1) @ self["child_weights"]).log_softmax(-1)
        return children, (hidden[:, :, :2] @ self["stop_weights"]).log_softmax(-1)


class _Turn(NamedTuple):
    """The head classes that one step looks at, and those of their pairs that θ stores."""

    heads: slice
    in_counts: Tensor  # each pair's index in θ's counts
    in_output: Tensor  # and in the network's flattened output for these heads


class NeuralDmvTrainer(DmvTrainer):
    keeps_more_than_its_model = True

    def __init__(self, task: Task) -> None:
        self.options = task.options(Options)
        super().__init__(task, Structure(smoothing=1e-8, prior=task.settings.prior))
        classes, keys = len(task.blueprint.inventory), randomness.keys_for(self.seeds, "network")
        self.networks = [Network(classes, self.options, key).to(task.device) for key in keys]

    def m_step(self, counts: Counts, epoch: int) -> None:
        """Fit each run's network to its counts, then replace them with those it would expect."""
        steps = self.options.steps if epoch else self.options.start_steps
        firsts = range(0, self.model.decoder.theta.classes, _HEADS)
        turns = [self._turn(first) for first in firsts]
        for run, network in enumerate(self.networks):
            arcs, stops = counts["theta"][run], counts["stopping"][run]
            stops[ROOT] = 0
            _fit(network, arcs, stops, turns * steps, self.settings.lr)
            for turn in turns:
                _write_expected(network, arcs, stops, turn)
        super().m_step(counts, epoch)

    def checkpoint(self, run: int) -> dict[str, Tensor]:
        weights = self.networks[run].state_dict()
        return super().checkpoint(run) | {name: w.cpu() for name, w in weights.items()}

    def restore(self, run: int, tensors: dict[str, Tensor]) -> None:
        super().restore(run, tensors)
        self.networks[run].load_state_dict({name: tensors[name] for name in self.networks[run]})

    def _turn(self, first: int) -> _Turn:
        theta = self.model.decoder.theta
        pairs, outputs = theta.pairs[:-1], theta.classes - (UNSEEN + 1)
        context = pairs // theta.classes - 2 * first  # a head has two: its sides
        child = pairs % theta.classes - (UNSEEN + 1)
        in_counts = ((context >= 0) & (context < 2 * _HEADS) & (child >= 0)).nonzero()[:, 0]
        return _Turn(
            slice(first, first + _HEADS), in_counts, (context * outputs + child)[in_counts]
        )


@torch.enable_grad()
def _fit(network: Network, arcs: Tensor, stops: Tensor, turns: list[_Turn], lr: float) -> None:
    """A step of Adam for each turn, on the log-likelihood of the counts."""
    optimizer = torch.optim.Adam(network.parameters(), lr, fused=True)
    for turn in turns:
        children, decisions = network.log_probabilities(turn.heads)
        of_arcs = children.view(-1)[turn.in_output] @ arcs[turn.in_counts].float()
        of_stops = (decisions * stops[turn.heads].float()).sum()
        optimizer.zero_grad()
        (-(of_arcs + of_stops)).backward()
        optimizer.step()


@torch.no_grad()
def _write_expected(network: Network, arcs: Tensor, stops: Tensor, turn: _Turn) -> None:
    """Each context keeps its total count, plus 1 so that none is empty."""
    children, decisions = network.log_probabilities(turn.heads)
    contexts = turn.in_output // children.shape[-1]
    totals = arcs.new_zeros(2 * len(children)).index_add_(0, contexts, arcs[turn.in_counts])
    arcs[turn.in_counts] = children.view(-1)[turn.in_output].exp() * (totals[contexts] + 1)
    stops[turn.heads] = decisions.exp()
