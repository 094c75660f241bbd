from itertools import product

import numpy as np

from dcrfae.core.arrays import Ragged, offsets_of
from dcrfae.corpus.heads import prune
from dcrfae.corpus.punctuation import attach
from tests import oracles


def test_every_pattern_gives_a_projective_tree_that_prunes_to_the_first():
    cases = [
        (marks, tree)
        for size in range(1, 7)
        for marks in product([False, True], repeat=size)
        for tree in (oracles.all_trees(marks.count(False)).tolist() or [[]])
    ]
    sentences = Ragged(offsets_of([len(marks) for marks, _ in cases]))
    punctuation = np.concatenate([marks for marks, _ in cases])
    trees = np.array([head for _, tree in cases for head in tree])
    heads = attach(trees, sentences, punctuation)
    for span in sentences.spans():
        assert oracles.is_tree(heads[span].tolist()) and oracles.is_projective(heads[span])
    assert (prune(heads, sentences, ~punctuation) == trees).all()


def test_marks_go_where_ud_puts_them():
    words = ["If", "so", ",", "gulls", ",", "terns", "(", "rarely", ")", "leave", "."]
    punctuation = np.array([not word.isalpha() for word in words])
    heads = attach(np.array([2, 6, 6, 3, 4, 0]), Ragged(offsets_of([11])), punctuation)
    assert [words[head - 1] for head in heads[[2, 4, 6, 10]]] == ["so", "terns", "rarely", "leave"]
