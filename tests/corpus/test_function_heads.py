"""`data.heads=function`: UD's trees with function words as heads."""

import json

import numpy as np
import pytest

import dcrfae
from dcrfae import Corpus, InputError
from dcrfae.corpus.function_heads import in_style
from dcrfae.corpus.heads import read_heads
from tests.support import conllu, evaluate, succeeds, with_relations, write_conllu

# A word is written as form/tag/UD head/relation/new head.
SENTENCES = [
    "sat/VERB/0/root/0 on/ADP/4/case/1 the/DET/4/det/4 mat/NOUN/1/obl/2",
    "she/PRON/4/nsubj/2 will/AUX/4/aux/0 have/AUX/4/aux/2 left/VERB/0/root/3 it/PRON/4/obj/4",
    "it/PRON/4/nsubj/2 is/AUX/4/cop/0 in/ADP/4/case/2 town/NOUN/0/root/3 now/NOUN/4/obl:tmod/2",
    "go/VERB/0/root/0 if/SCONJ/5/mark/1 he/PRON/5/nsubj/4 was/AUX/5/aux:pass/2 seen/VERB/1/advcl/4",
    "ghar/NOUN/3/obl/2 mein/ADP/1/case/3 so/VERB/0/root/4 raha/AUX/3/aux/0",
    "only/ADV/3/advmod/2 in/ADP/3/case/0 May/PROPN/0/root/2",
    "because/ADP/3/case/0 of/ADP/1/fixed/1 rain/NOUN/0/root/1",
    "in/ADP/2/case/0 May/PROPN/0/root/1 or/CCONJ/5/cc/4 in/ADP/5/case/1 June/PROPN/2/conj/4",
    "it/PRON/3/nsubjpass/2 was/AUX/3/auxpass/0 seen/VERB/0/root/2",
    "on/ADP/2/case/_ it/PRON/_/_/1 sat/VERB/0/root/0",
]


@pytest.mark.parametrize("sentence", SENTENCES)
def test_function_words_become_heads(sentence, tmp_path):
    words, expected = zip(*(word.rsplit("/", 1) for word in sentence.split()), strict=True)
    corpus = dcrfae.read(conllu(tmp_path / "ud.conllu", " ".join(words)))
    assert in_style(corpus, "function").heads == list(expected)
    assert in_style(corpus, "content") is corpus


def test_any_labelled_tree_stays_a_tree():
    random, heads, relations = np.random.default_rng(0), [], []
    for _ in range(500):
        order = random.permutation(8) + 1
        tree = {word: random.choice(order[:n]) if n else 0 for n, word in enumerate(order)}
        heads.append([int(tree[word]) for word in range(1, 9)])
        names = ["case", "mark", "aux", "cop", "nsubj", "obl", "conj", "det"]
        relations.append([random.choice(names) if head else "root" for head in heads[-1]])
    corpus = Corpus.from_lists([["w"] * 8] * 500, heads=heads, relations=relations)
    assert (corpus.count(read_heads(in_style(corpus, "function")) == 0) == 1).all()


def test_trees_without_uds_relations_are_refused(small):
    with pytest.raises(InputError, match="no relations of Universal Dependencies"):
        dcrfae.score(small, small, heads="function")
    with pytest.raises(InputError, match="does not suit model=universal"):
        dcrfae.fit(small, preset="universal", data={"heads": "function"})


def test_training_and_scoring_use_one_style(small, tmp_path):
    path = write_conllu(tmp_path / "ud.conllu", with_relations(small))
    keys = "model=supervised", "data.heads=function", "epochs=3", "out=run"
    succeeds("train", f"data.train={path}", f"data.dev={path}", *keys, cwd=tmp_path)
    accuracy = json.loads((tmp_path / "run/metrics.json").read_text())["dev"]["all"]
    as_functions = evaluate(path, tmp_path / "run/model", data={"heads": "function"})
    assert as_functions["all"] == accuracy > 90 and as_functions["las"] is None
    assert evaluate(path, tmp_path / "run/model")["all"] < accuracy - 15


def test_czech_comes_close_to_its_prague_style(treebanks):
    prague = dcrfae.read(str(treebanks("function-head") / "czech/*"))
    folder, heads = treebanks("ud2") / "czech", {tuple(s.words): s.heads for s in prague}
    ud = dcrfae.read(folder / "test.conllu") + dcrfae.read(folder / "train.conllu")[:1309]
    ud = ud[[n for n, sentence in enumerate(ud) if tuple(sentence.words) in heads]]
    trees = [heads[tuple(sentence.words)] for sentence in ud]
    before, after = (dcrfae.score(ud, trees, heads=own)["all"] for own in ("content", "function"))
    assert len(ud) > 2000 and before < 55 and after > 70
