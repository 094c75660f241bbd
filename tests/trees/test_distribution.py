"""The contract of `TreeDistribution`, on every back end, against enumeration."""

from functools import partial

import pytest
import torch
from scipy.stats import chisquare
from torch.autograd import forward_ad
from torch.nn.functional import one_hot, pad

from dcrfae import trees
from dcrfae.trees import TreeDistribution
from tests import oracles
from tests.trees import contract
from tests.trees.contract import normal

LENGTHS = [1, 5, 2, 4, 3, 5, 4, 3, 5, 2]  # more than one group of lanes
SIZE = 7
KINDS = {
    "numba": {"backend": "numba"},
    "torch_struct": {"backend": "torch_struct"},
    "triton": {"backend": "triton"},
    "crossing": {"projective": False},
    "valence": {},
}
ENGINES = [(kind, "cpu") for kind in KINDS if kind != "triton"]
ENGINES += [pytest.param(k, "cuda", marks=pytest.mark.cuda) for k in KINDS if k != "numba"]
every_engine = pytest.mark.parametrize(("kind", "device"), ENGINES)
every_case = pytest.mark.parametrize("case", [*contract.CASES, "masked"])
close = partial(torch.testing.assert_close, check_dtype=False, check_device=False)


class Example:
    """A distribution with garbage wherever it must not read, and its twin by enumeration."""

    def __init__(self, kind, device, case, seed=0):
        change, batch = contract.CASES.get(case, lambda s: s), len(LENGTHS)
        scores = change(normal(batch, SIZE, SIZE, seed=seed))
        self.leaves = [contract.garbage_outside_the_arcs(scores, LENGTHS).requires_grad_()]
        allowed = normal(batch, SIZE, SIZE, seed=7) < 0.6 if case == "masked" else None
        valence = None
        if kind == "valence":
            valence = change(normal(batch, SIZE, 2, seed=seed + 5))
            for row, n in zip(valence, LENGTHS, strict=True):
                row[0] = row[n + 1 :] = torch.nan
            self.leaves.append(valence.requires_grad_())
        tensors = {"scores": scores, "allowed": allowed, "valence": valence}
        tensors = {name: tensor for name, tensor in tensors.items() if tensor is not None}
        on_device = {name: tensor.to(device) for name, tensor in tensors.items()}
        self.ours = TreeDistribution(lengths=LENGTHS, **on_device, **KINDS[kind])
        self.trees, self.totals = [], []  # for each sentence, those that are allowed
        for b, n in enumerate(LENGTHS):
            sentence = {name: tensor[b] for name, tensor in tensors.items()}
            totals = oracles.tree_totals(n=n, projective=self.ours.projective, **sentence)
            every = pad(oracles.all_trees(n, self.ours.projective), (1, SIZE - 1 - n))
            self.trees.append(every[totals.isfinite()])
            self.totals.append(totals[totals.isfinite()])

    def log_partition(self):
        return torch.stack([totals.logsumexp(0) for totals in self.totals])

    def entropy(self):
        return torch.stack([-(t.softmax(0) * t.log_softmax(0)).sum() for t in self.totals])

    def marginals(self):
        rows = []
        for n, heads, totals in zip(LENGTHS, self.trees, self.totals, strict=True):
            arcs = pad(one_hot(heads[:, 1 : n + 1], SIZE).mT, (1, SIZE - 1 - n))
            rows.append((totals.softmax(0)[:, None, None] * arcs).sum(0))
        return torch.stack(rows)

    def valence_marginals(self):
        rows = []
        for heads, totals in zip(self.trees, self.totals, strict=True):
            arcs = one_hot(heads, SIZE).mT
            sides = torch.stack([arcs.tril(-1).any(2), arcs.triu(1).any(2)], -1)
            sides[:, 0] = False
            rows.append((totals.softmax(0)[:, None, None] * sides).sum(0))
        return torch.stack(rows)

    def places(self, b, heads):
        """Where each of sentence b's `heads` is among its allowed trees, or -1."""
        places = {tuple(tree): place for place, tree in enumerate(self.trees[b].tolist())}
        return torch.tensor([places.get(tuple(tree), -1) for tree in heads.tolist()]).long()

    def log_prob(self, b, heads):
        return pad(self.totals[b].log_softmax(0), (0, 1), value=-torch.inf)[self.places(b, heads)]

    def kl(self, other):
        rows = []
        for b, totals in enumerate(self.totals):
            ratios = totals.log_softmax(0) - other.log_prob(b, self.trees[b])
            is_finite = ratios.isfinite().all()
            rows.append((totals.softmax(0) * ratios).sum() if is_finite else ratios.max().detach())
        return torch.stack(rows)


def agree(found, expected, leaves, tolerance=1e-4):
    """In their values, and in the gradient of a random mixture of those."""
    close(found, expected, atol=tolerance, rtol=1e-6)
    weights = normal(*found.shape, seed=3)
    gradients = [
        torch.autograd.grad(result, leaves, weights.to(result), True, materialize_grads=True)
        for result in (found, expected)
    ]
    close(*gradients, atol=tolerance, rtol=1e-5)


@every_engine
@every_case
def test_sums_and_their_gradients(kind, device, case):
    example = Example(kind, device, case)
    questions = ["marginals", "log_partition", "entropy"]
    for question in questions + ["valence_marginals"] * (kind != "crossing"):
        agree(getattr(example.ours, question)(), getattr(example, question)(), example.leaves)


@every_engine
@pytest.mark.parametrize("case", ["random", "large", "some forbidden", "all forbidden"])
def test_second_derivative_of_log_partition(kind, device, case):
    example = Example(kind, device, case)
    found, expected = (
        torch.autograd.grad(each.log_partition().sum(), example.leaves[0], create_graph=True)[0]
        for each in (example.ours, example)
    )
    agree(found, expected, example.leaves)


@every_engine
@every_case
def test_kl_and_its_gradients(kind, device, case):
    p, q = Example(kind, device, case), Example(kind, device, case, seed=11)
    agree(p.ours.kl(q.ours), p.kl(q), p.leaves + q.leaves)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("numba", "random"), ("valence", "random")),
        (("valence", "masked"), ("crossing", "random")),
        (("valence", "random"), ("valence", "some forbidden")),
        (("numba", "beyond exp"), ("numba", "masked")),
        (("crossing", "beyond exp"), ("crossing", "masked")),
        (("numba", "masked"), ("numba", "all forbidden")),
    ],
)
def test_kl_between_different_sets_of_trees(first, second):
    p, q = Example(first[0], "cpu", first[1]), Example(second[0], "cpu", second[1], seed=11)
    agree(p.ours.kl(q.ours), p.kl(q), p.leaves + q.leaves)


@every_engine
@every_case
def test_log_prob_of_any_heads(kind, device, case):
    """Every way to give three words heads from -1 to 4, and trees of five that may cross."""
    example = Example(kind, device, case)
    small = pad(torch.cartesian_prod(*[torch.arange(-1, 5)] * 3), (1, 3))
    heads = torch.cat([small, pad(oracles.all_trees(5, False)[::5], (1, 1))])
    is_word = (torch.arange(SIZE) > 0) & (torch.arange(SIZE) <= torch.tensor(LENGTHS)[:, None])
    expected = torch.stack([example.log_prob(b, heads * row) for b, row in enumerate(is_word)], 1)
    heads = heads[:, None].where(is_word, 99).to(device)
    agree(example.ours.log_prob(heads), expected, example.leaves)
    close(example.ours.log_prob(heads[51]), expected[51], atol=1e-4, rtol=1e-6)


@every_engine
@every_case
@pytest.mark.parametrize("k", [3, 630])  # five words have 625 trees
def test_top_k_and_argmax(kind, device, case, k):
    example = Example(kind, device, case)
    top, best = example.ours.top_k(k), example.ours.argmax()
    assert top.shape == (k, len(LENGTHS), SIZE) and top.device == best.device
    for b, totals in enumerate(example.totals):
        count = min(k, len(totals))
        places = example.places(b, top[:count, b])
        assert (top[count:, b] == -1).all() and len(set(places.tolist()) - {-1}) == count
        close(totals[places], totals.topk(count).values, atol=1e-9, rtol=0)
        if count:
            close(totals[example.places(b, best[b, None])], totals.max()[None])


@every_engine
@every_case
def test_samples_fit_the_distribution(kind, device, case):
    example, count = Example(kind, device, case), 2000
    samples = example.ours.sample(count, torch.Generator().manual_seed(0))
    assert samples.shape == (count, len(LENGTHS), SIZE) and samples.device.type == device
    for b, totals in enumerate(example.totals):
        if len(totals):
            assert_fit(example.places(b, samples[:, b]), totals.detach())
        else:
            assert (samples[:, b] == -1).all()


def assert_fit(places, totals):
    """Pearson's test. Rare trees are pooled, with a made-up 5 so that the pool is never empty."""
    assert (places >= 0).all()
    seen, expected = places.bincount(minlength=len(totals)), totals.softmax(0) * len(places)
    is_rare = expected < 5
    assert (expected[places] > 1e-5).all()
    pooled = [[*x[~is_rare].tolist(), x[is_rare].sum().item() + 5] for x in (seen, expected)]
    assert len(pooled[0]) == 1 or chisquare(*pooled).pvalue > 1e-5


@pytest.mark.parametrize("weight", [2, 4, 1000])  # walks mostly end, often end, and never end
def test_heavy_cycles_neither_hold_nor_bias_the_samples(weight):
    scores = normal(6, 6).double() / 2
    for head, child in ((1, 2), (2, 1), (3, 5), (5, 3)):
        scores[head, child] += weight
    ours = TreeDistribution(scores[None], [5], projective=False)
    samples = ours.sample(30_000, torch.Generator().manual_seed(0))[:, 0, 1:].tolist()
    places = {tuple(tree): i for i, tree in enumerate(oracles.all_trees(5, False).tolist())}
    totals = oracles.tree_totals(scores, 5, projective=False)
    assert_fit(torch.tensor([places[tuple(tree)] for tree in samples]), totals)


@every_engine
def test_sampling_uses_the_generator_alone(kind, device):
    ours = Example(kind, device, "random").ours
    state, generator = torch.get_rng_state(), torch.Generator(device)
    first, second = ours.sample(9, generator.manual_seed(1)), ours.sample(9, generator)
    assert first.equal(ours.sample(9, generator.manual_seed(1))) and not first.equal(second)
    assert state.equal(torch.get_rng_state())
    with torch.random.fork_rng([]):
        first = ours.sample(9)
        torch.set_rng_state(state)
        assert first.equal(ours.sample(9))


@every_engine
def test_a_third_derivative_raises(kind, device):
    example = Example(kind, device, "random")
    entropy, scores = example.ours.entropy(), example.leaves[0]
    (gradient,) = torch.autograd.grad(entropy.sum(), scores, create_graph=True)
    with pytest.raises(NotImplementedError, match="no further"):
        gradient.square().sum().backward()


def test_forward_mode_raises():
    with forward_ad.dual_level(), pytest.raises(NotImplementedError, match="jvp"):
        scores = forward_ad.make_dual(normal(1, 3, 3), normal(1, 3, 3))
        TreeDistribution(scores, [2]).entropy()


def build(kind, scores, lengths):
    valence = scores[:, :, 1:3].sin() if kind == "valence" else None
    return TreeDistribution(scores, lengths, valence=valence, **KINDS[kind])


@every_engine
def test_long_sentences(kind, device):
    lengths, step = [40, 3, 29], 1e-6 * normal(3, 41, 41, seed=1).double().to(device)
    scores = (4 * normal(3, 41, 41)).double().to(device).requires_grad_()
    ours = build(kind, scores, lengths)
    ours.entropy().sum().backward()
    with torch.no_grad():
        above, below = (build(kind, scores + s, lengths).entropy() for s in (step, -step))
        close((scores.grad * step).sum((1, 2)), (above - below) / 2, atol=1e-10, rtol=1e-4)
        top = ours.top_k(6)
        assert top[0].equal(ours.argmax()) and len(top[:, 0].unique(dim=0)) == 6
        assert (ours.log_prob(top).diff(dim=0) < 0).all()
        surprise = -ours.log_prob(ours.sample(200, torch.Generator().manual_seed(0)))
        assert ((surprise.mean(0) - ours.entropy()).abs() < 5 * surprise.std(0) / 200**0.5).all()


@every_engine
def test_nan_spoils_its_own_sentence_alone(kind, device):
    scores = normal(2, 4, 4).to(device)
    clean = build(kind, scores.clone(), [3, 3])
    scores[0, 1, 3] = torch.nan
    ours = build(kind, scores.requires_grad_(), [3, 3])
    heads = ours.top_k(2)
    assert (heads[:, 0] == -1).all() and (ours.sample(2)[:, 0] == -1).all()
    assert heads[:, 1].equal(clean.top_k(2)[:, 1])
    for result in (ours.entropy(), ours.kl(clean), clean.kl(ours), ours.log_prob(heads[0])):
        assert result.isnan().tolist() == [True, False]
        assert torch.autograd.grad(result[1], scores, retain_graph=True)[0][1].isfinite().all()


@every_engine
def test_nothing_asked_gives_nothing(kind, device):
    scores = normal(2, 4, 4).to(device).requires_grad_()
    ours, empty = build(kind, scores, [3, 2]), build(kind, scores[:0], [])
    assert ours.sample(0).shape == ours.top_k(0).shape == (0, 2, 4)
    assert ours.log_prob(ours.sample(0)).shape == (0, 2)
    assert empty.sample(2).shape == empty.top_k(2).shape == (2, 0, 4)
    (empty.entropy() + empty.kl(empty) + empty.log_prob(empty.argmax())).sum().backward()
    assert not scores.grad.any()


@every_engine
def test_torch_func_grad_is_that_of_autograd(kind, device):
    def loss(scores):
        ours, fixed = build(kind, scores, [4, 2]), build(kind, scores.detach().cos(), [4, 2])
        heads = torch.cat([ours.argmax()[None], ours.top_k(2)])
        return (ours.entropy() + ours.kl(fixed) + ours.log_prob(heads)).sum()

    scores = normal(2, 5, 5).to(device).requires_grad_()
    close(torch.func.grad(loss)(scores), torch.autograd.grad(loss(scores), scores)[0])


@pytest.mark.parametrize("kind", ["plain", "crossing", "valence"])
def test_the_training_path_runs_on_meta_tensors(kind):
    scores = torch.empty(2, 5, 5, device="meta", requires_grad=True)
    valence = torch.empty(2, 5, 2, device="meta") if kind == "valence" else None
    ours = TreeDistribution(scores, [4, 2], kind != "crossing", scores > 0, valence)
    ours.log_partition().sum().backward()
    assert scores.grad.shape == ours.marginals().shape == (2, 5, 5)
    assert ours.argmax().shape == (2, 5) and ours.argmax().is_meta


def test_the_kernel_runs_once_and_its_results_cannot_be_spoilt(monkeypatch):
    calls, sums = [], trees.valence.sums
    monkeypatch.setattr(trees.valence, "sums", lambda *given: calls.append(1) or sums(*given))
    ours = build("valence", normal(2, 5, 5), [4, 2])
    for question in (ours.marginals, ours.log_partition, ours.valence_marginals):
        question().zero_()
        assert question().any()
    assert len(calls) == 1


def test_each_question_can_be_differentiated_by_itself():
    scores = normal(2, 5, 5).requires_grad_()
    ours = TreeDistribution(scores, [4, 2])
    with torch.no_grad():
        marginals = ours.marginals()
    for _ in range(2):
        ours.log_partition().sum().backward()
    assert scores.grad.equal(2 * marginals)


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda new: new(allowed=torch.ones(2, 4, 4)), "allowed must be boolean"),
        (lambda new: new(allowed=torch.ones(4, 4).bool()), r"allowed must be \[2, 4, 4\]"),
        (lambda new: new(valence=torch.ones(2, 3, 2)), r"valence must be \[2, 4, 2\]"),
        (lambda new: new(valence=torch.ones(2, 4, 2, device="meta")), "valence is on meta"),
        (lambda new: new(False, valence=torch.ones(2, 4, 2)), "needs projective trees"),
        (lambda new: new(False).valence_marginals(), "needs projective trees"),
        (lambda new: new(False).kl(new()), "may cross to projective"),
        (lambda new: new().kl(TreeDistribution(torch.ones(2, 4, 4), [3, 3])), "same shape and"),
        (lambda new: new().log_prob(torch.ones(2, 3).long()), r"heads must be \[2, 4\]"),
        (lambda new: new().log_prob(torch.ones(2, 4)), "heads must be integers"),
        (lambda new: new().top_k(-1), "k must be at least 0"),
    ],
)
def test_refusals(ask, cause):
    with pytest.raises(ValueError, match=cause):
        ask(partial(TreeDistribution, torch.zeros(2, 4, 4), [3, 2]))
