"""The loose and sprawl constraints, against an enumeration by their definitions."""

from itertools import accumulate, product

import pytest
import torch

from dcrfae.trees import TreeDistribution
from dcrfae.trees.constrained import ConstrainedTrees
from tests.oracles import all_trees, is_projective, is_tree, tree_totals

both = pytest.mark.parametrize("is_loose", [False, True], ids=["sprawl", "loose"])


def obeys(heads, fragments, is_loose):
    for number in set(fragments):
        inside = {word for word, own in enumerate(fragments, 1) if own == number}
        tops = {word for word in inside if heads[word - 1] not in inside}
        reaching = {h for child, h in enumerate(heads, 1) if h in inside and child not in inside}
        if len(tops) != 1 or (is_loose and not reaching <= tops):
            return False
    return True


def every_punctuation(most):
    """Each way to put marks between up to `most` words, as the number of each word's fragment."""
    marks = (gaps for n in range(most) for gaps in product((0, 2), repeat=n))
    return [list(accumulate(gaps, initial=7)) for gaps in marks]


def batch_of(sentences, is_loose, has_valence=True, scale=1):
    size, random = max(map(len, sentences)) + 1, torch.Generator().manual_seed(0)
    scores, valence = (
        (scale * torch.randn(len(sentences), size, last, generator=random)).double()
        for last in (size, 2)
    )
    for row, own in zip(scores, sentences, strict=True):
        row[len(own) + 1 :] = row[:, len(own) + 1 :] = row[:, 0] = torch.nan
    numbers = torch.tensor([[0, *own, *[0] * (size - 1 - len(own))] for own in sentences])
    valence = valence.requires_grad_() if has_valence else None
    lengths = list(map(len, sentences))
    return ConstrainedTrees(scores.requires_grad_(), lengths, numbers, is_loose, None, valence)


def totals_of(trees, row, fragments, is_loose):
    """The score of each of `all_trees`; -inf if it does not obey."""
    n, valence = len(fragments), None if trees.valence is None else trees.valence[row]
    is_kept = torch.tensor([obeys(heads, fragments, is_loose) for heads in all_trees(n).tolist()])
    return tree_totals(trees.scores[row], n, valence=valence).where(is_kept, -torch.inf)


@both
@pytest.mark.parametrize(("has_valence", "scale"), [(False, 1), (True, 1), (True, 1000)])
def test_best_trees_and_sums_for_every_punctuation(is_loose, has_valence, scale):
    sentences = every_punctuation(6)
    trees = batch_of(sentences, is_loose, has_valence, scale)
    each = [totals_of(trees, row, own, is_loose) for row, own in enumerate(sentences)]
    for heads, totals, own in zip(trees.argmax(), each, sentences, strict=True):
        assert heads[1 : len(own) + 1].tolist() == all_trees(len(own))[totals.argmax()].tolist()
    log_z = torch.stack([totals.logsumexp(0) for totals in each])
    log_z.sum().backward()
    torch.testing.assert_close(trees.log_partition(), log_z)
    torch.testing.assert_close(trees.marginals(), trees.scores.grad)
    if has_valence:
        torch.testing.assert_close(trees.valence_marginals(), trees.valence.grad)


@both
@pytest.mark.parametrize("has_valence", [False, True])
def test_the_other_questions(is_loose, has_valence):
    sentences = every_punctuation(5)
    trees = batch_of(sentences, is_loose, has_valence)
    ranked, samples = trees.top_k(150), trees.sample(2000, torch.Generator().manual_seed(0))
    entropies = []
    for row, own in enumerate(sentences):
        n, log_p = len(own), totals_of(trees, row, own, is_loose).log_softmax(0)
        count = int(log_p.isfinite().sum())
        expected = all_trees(n)[log_p.argsort(descending=True)[:count]]
        assert ranked[:count, row, 1 : n + 1].equal(expected) and (ranked[count:, row] == -1).all()

        shares = (samples[:, None, row, 1 : n + 1] == all_trees(n)).all(2).double().mean(0)
        assert not shares[log_p.isneginf()].any() and (shares - log_p.exp()).abs().max() < 0.05

        given = torch.zeros(len(log_p), len(sentences), 6, dtype=torch.int64)
        given[:, row, 1 : n + 1] = all_trees(n)
        torch.testing.assert_close(trees.log_prob(given)[:, row], log_p)
        log_p = log_p[log_p.isfinite()]
        entropies.append(-(log_p.exp() * log_p).sum())
    found, expected = trees.entropy(), torch.stack(entropies)
    torch.testing.assert_close(found, expected)
    gradients = (torch.autograd.grad(h.sum(), trees.scores)[0] for h in (found, expected))
    torch.testing.assert_close(*gradients)


def test_kl_goes_only_to_a_weaker_constraint():
    sentences = [[1, 1, 2, 2], [1, 2, 2]]
    loose, sprawl = (batch_of(sentences, is_loose, False) for is_loose in (True, False))
    free = TreeDistribution(loose.scores, loose.lengths)
    for p, q in ((loose, sprawl), (sprawl, free)):
        torch.testing.assert_close(p.kl(q), q.log_partition() - p.log_partition())
        with pytest.raises(ValueError, match="under a constraint"):
            q.kl(p)
    with pytest.raises(ValueError, match="under a constraint"):
        loose.kl(batch_of([[1, 2, 2, 2], [1, 2, 2]], True))


@both
def test_sentences_with_no_tree_or_with_nan(is_loose):
    scores, fragments = torch.zeros(2, 5, 5), torch.tensor([[0, 1, 1, 2, 2]] * 2)
    scores[0, 1, 2] = scores[0, 2, 1] = -torch.inf  # so the first fragment has two heads
    scores[1, 3, 4] = torch.nan
    trees = ConstrainedTrees(scores, [4, 4], fragments, is_loose)
    assert trees.log_partition()[0].isneginf() and trees.log_partition()[1].isnan()
    assert not trees.marginals()[0].any() and (trees.sample(1) == -1).all()
    assert all(is_tree(heads) and is_projective(heads) for heads in trees.argmax()[:, 1:].tolist())
