"""A distribution over dependency trees, and every question that can be asked of it."""

from functools import partial

import torch
from torch import Tensor

from dcrfae.trees import backends, cells, checks, given_trees, queries
from dcrfae.trees import valence as with_valence
from dcrfae.trees.gradients import Covariance, Entropy, Sums, constant, is_recorded


class TreeDistribution:
    """p(y) = exp(score of y) / Z over the trees y with one root, for each sentence of a batch.

    A tree's score is the sum of its arcs' scores and, if there is valence, of its words' valence.

    - `scores`, `[batch, n + 1, n + 1]`: `scores[b, head, child]`, the root at 0. `-inf` forbids an
      arc. Column 0, the diagonal and the padding are never read.
    - `lengths`, `[batch]`: the number of words, from 1 to n. Keep it on the CPU.
    - `projective`: false to let arcs cross.
    - `allowed`, boolean and shaped as `scores`: false forbids an arc.
    - `valence`, `[batch, n + 1, 2]`: a word's score for having any child on its left, and on its
      right. Row 0 and the padding are never read. Only projective trees can have it.
    - `backend`: `"numba"`, `"triton"`, `"torch_struct"` or `"auto"`.

    Results are remembered, so make a new distribution after changing a tensor in place.
    """

    def __init__(
        self,
        scores: Tensor,
        lengths: checks.Lengths,
        projective: bool = True,
        allowed: Tensor | None = None,
        valence: Tensor | None = None,
        backend: str = "auto",
    ) -> None:
        self._lengths = checks.lengths_of(scores, lengths)
        if allowed is not None:
            checks.allowed(allowed, scores)
        if valence is not None:
            checks.valence(valence, scores, projective)
        self._scores, self._allowed, self._valence = scores, allowed, valence
        self._projective, self._backend = projective, backend
        engine = constant(backends.choose, backend, scores.device, projective)
        self._engine: backends.Backend = engine if valence is None else with_valence
        self._known_sums: tuple[Tensor, Tensor] | None = None

    @property
    def scores(self) -> Tensor:
        """Return the scores as they were given, without the mask."""
        return self._scores

    @property
    def lengths(self) -> Tensor:
        """Return the lengths as int64, on the CPU."""
        return self._lengths

    @property
    def projective(self) -> bool:
        return self._projective

    @property
    def allowed(self) -> Tensor | None:
        return self._allowed

    @property
    def valence(self) -> Tensor | None:
        return self._valence

    def argmax(self) -> Tensor:
        """Return the best tree, as `heads[b, child]` of shape `[batch, n + 1]`; 0 where no word is.

        The result is always a tree, even where every tree is forbidden.
        """
        return constant(self._engine.argmax, self._packed().detach(), self._lengths)

    def log_partition(self) -> Tensor:
        """log Z = log Σ_y exp(score of y), `[batch]`; -inf where every tree is forbidden."""
        if self._known_sums is not None or is_recorded(self._scores, self._valence):
            return self._sums()[0].clone()
        return constant(self._engine.sums, self._packed().detach(), self._lengths, False)[0]

    def marginals(self) -> Tensor:
        """Return each arc's probability, shaped as `scores`; all 0 if no tree is allowed."""
        marginals = self._sums()[1]
        if self._valence is None:
            return marginals.clone()
        return with_valence.with_sides(marginals, None)

    def valence_marginals(self) -> Tensor:
        """Return each word's probability of having a child on its left and right, as `[batch, n +
        1, 2]`.
        """
        if not self._projective:
            raise ValueError("valence_marginals needs projective trees")
        trees = self if self._valence is not None else self._in_float64(needs_valence=True)
        return with_valence.sides(trees._sums()[1]).to(self._dtype)

    def entropy(self) -> Tensor:
        """H = −Σ_y p(y) log p(y), `[batch]`; 0 where every tree is forbidden."""
        trees = self._in_float64()
        scores = trees._packed()
        sums = trees._constant_sums(scores)
        entropy: Tensor = Entropy.apply(scores, self._lengths, *sums, self._covariance())
        return entropy.to(self._dtype)

    def kl(self, other: "TreeDistribution") -> Tensor:
        """KL(p ‖ q) = Σ_y p(y) log(p(y) / q(y)), `[batch]`, with `other` as q.

        It is +inf, with no gradient, where q forbids a tree that p allows, and 0 where p has none.
        """
        self._check_comparable(other)
        needs_valence = self._valence is not None or other._valence is not None
        p, q = self._in_float64(needs_valence), other._in_float64()
        (log_zp, marginals), log_zq = p._sums(), q.log_partition()
        ours, theirs = p._packed(), q._packed(needs_valence)
        # KL = E_p[score_p − score_q] − log Z_p + log Z_q
        kl = _expectation(marginals, ours - theirs) - log_zp + log_zq
        kl = kl.masked_fill(p._can_use(theirs.isneginf()), torch.inf)
        kl = kl.masked_fill(log_zp.isneginf(), 0)
        return kl.masked_fill(log_zp.isnan() | log_zq.isnan(), torch.nan).to(self._dtype)

    def log_prob(self, heads: Tensor) -> Tensor:
        """log p(y) of `[batch, n + 1]` or `[count, batch, n + 1]` heads, without the last axis.

        It is -inf, with no gradient, for what is no tree of this distribution. Index 0 and the
        padding are not read.
        """
        checks.heads(heads, self._scores)
        if heads.dim() == 2:
            return self.log_prob(heads[None])[0]
        trees, is_word = self._in_float64(), cells.words(self._scores, self._lengths)
        heads = heads.to(is_word.device, torch.int64) * is_word
        in_range = ((heads >= 0) & (heads <= is_word.sum(1, keepdim=True))).all(2)
        heads = heads * in_range[:, :, None]
        is_valid = in_range & self._has_shape(heads, is_word)
        arcs = trees._packed().gather(1, heads.transpose(0, 1)).transpose(0, 1)
        score = arcs.where(is_word, 0).sum(2)
        if self._valence is not None:
            sides = self._valence.double().where(given_trees.has_children(heads), 0)
            score = score + sides.sum((2, 3))
        log_z = trees.log_partition()
        log_prob = (score - log_z).where(is_valid & ~score.isneginf(), -torch.inf)
        return log_prob.masked_fill(log_z.isnan(), torch.nan).to(self._dtype)

    def sample(self, count: int, generator: torch.Generator | None = None) -> Tensor:
        """Independent exact samples, `[count, batch, n + 1]`; all -1 where there is no tree.

        The only randomness is one number from `generator`, or from PyTorch's default for the CPU.
        """
        count = checks.count("count", count)
        device = "cpu" if generator is None else generator.device
        seed = int(torch.randint(2**63 - 1, (), generator=generator, device=device))
        return self._sample(self._packed(needs_valence=True).detach(), count, seed)

    def top_k(self, k: int) -> Tensor:
        """Return the k best trees in order, as `[k, batch, n + 1]`, with -1 once they run out."""
        k = checks.count("k", k)
        return self._top_k(self._packed(needs_valence=True).detach(), k)

    @property
    def _dtype(self) -> torch.dtype:
        return torch.float64 if self._scores.dtype == torch.float64 else torch.float32

    def _packed(self, needs_valence: bool = False) -> Tensor:
        """Return the scores as kernels take them: masked, with any valence in unused cells."""
        scores = self._scores.to(self._dtype)
        if self._allowed is not None:
            scores = scores.where(self._allowed, -torch.inf)
        if self._valence is not None or needs_valence:
            scores = with_valence.with_sides(scores, self._valence)
        return scores

    def _sums(self) -> tuple[Tensor, Tensor]:
        """log Z and the packed marginals. The kernel runs once, but each call has its own graph."""
        if self._known_sums is not None and not is_recorded(self._scores, self._valence):
            return self._known_sums
        scores = self._packed()
        known = self._constant_sums(scores)
        if is_recorded(scores):
            known = Sums.apply(scores, self._lengths, *known, self._covariance())
        return known

    def _constant_sums(self, packed: Tensor) -> tuple[Tensor, Tensor]:
        if self._known_sums is None:
            self._known_sums = constant(self._engine.sums, packed.detach(), self._lengths, True)
        return self._known_sums

    def _in_float64(self, needs_valence: bool = False) -> "TreeDistribution":
        """Return the same distribution in float64, for results that are small differences of large
        sums.
        """
        scores, valence = self._scores, self._valence
        if valence is None and needs_valence:
            valence = scores.new_zeros(*scores.shape[:2], 2)
        elif scores.dtype == torch.float64:
            return self
        return self._with(scores.double(), valence)

    def _can_use(self, is_marked: Tensor) -> Tensor:
        """Flag the sentences in which an allowed tree has a marked cell.

        A marginal might round to 0.
        """
        is_open = ~self._packed().isneginf()
        is_marked = is_marked & is_open
        is_marked = is_marked & cells.read(is_open, self._lengths, self._valence is not None)
        if not is_marked.any():
            return is_marked.new_zeros(len(is_marked))
        counts = is_marked.double().where(is_open, -torch.inf)
        heads = constant(self._engine.argmax, counts, self._lengths)
        can_use = is_marked.gather(1, heads[:, None]).any(2)[:, 0]
        if self._valence is not None:
            sides = with_valence.sides(is_marked) & given_trees.has_children(heads[None])[0]
            can_use = can_use | sides.flatten(1).any(1)
        return can_use

    def _check_comparable(self, other: "TreeDistribution") -> None:
        if not isinstance(other, TreeDistribution):
            raise TypeError(f"kl needs another TreeDistribution, not {type(other).__name__}")
        if self._scores.shape != other.scores.shape or not self._lengths.equal(other.lengths):
            raise ValueError("kl needs two distributions with the same shape and lengths")
        if other.projective and not self._projective:
            raise ValueError("kl cannot go from trees that may cross to projective ones")
        if not other._constrains_no_more_than(self):
            raise ValueError("kl cannot go to trees under a constraint that these need not obey")

    # What follows differs under a constraint: see `constrained.py`.

    def _with(self, scores: Tensor, valence: Tensor | None) -> "TreeDistribution":
        """Make a distribution over the same trees, with other scores."""
        return TreeDistribution(
            scores, self._lengths, self._projective, self._allowed, valence, self._backend
        )

    def _has_shape(self, heads: Tensor, is_word: Tensor) -> Tensor:
        """`[count, batch]`: whether these heads are a tree of its kind, whatever their score."""
        is_tree = given_trees.is_tree(heads, is_word)
        return is_tree & given_trees.is_projective(heads, is_word) if self._projective else is_tree

    def _constrains_no_more_than(self, other: "TreeDistribution") -> bool:
        return True

    def _covariance(self) -> Covariance:
        has_valence = self._valence is not None
        return partial(queries.covariance, projective=self._projective, has_valence=has_valence)

    def _sample(self, scores: Tensor, count: int, seed: int) -> Tensor:
        return constant(queries.sample, scores, self._lengths, self._projective, count, seed)

    def _top_k(self, scores: Tensor, k: int) -> Tensor:
        return constant(queries.top_k, scores, self._lengths, self._projective, k)


def _expectation(marginals: Tensor, values: Tensor) -> Tensor:
    """Σ marginals · values over the cells that trees use; the others may hold anything."""
    return (marginals * values.where((marginals != 0) & values.isfinite(), 0)).sum((1, 2))
