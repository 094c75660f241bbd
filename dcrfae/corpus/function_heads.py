"""Turns UD's trees into those of the older treebanks, where function words are heads."""

from collections import defaultdict

from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.heads import UNKNOWN, read_heads
from dcrfae.corpus.relations import base, follows_ud
from dcrfae.corpus.sentences import BLANK

# The function words of one content word form a chain above it, with the highest rank at the top.
_RANKS = {"case": 0, "cop": 1, "aux": 2, "mark": 3}
_VERBAL, _SUBJECTS = ("cop", "aux"), ("nsubj", "csubj")
# These belong to the clause, so they leave a predicate for its copula.
_OF_CLAUSE = ("expl", "iobj", "obl", "advcl", "parataxis", "discourse", "vocative", "dislocated")
_FROM_UD_1 = {"auxpass": "aux", "nsubjpass": "nsubj", "csubjpass": "csubj", "dobj": "obj"}
_FROM_UD_1 |= {"mwe": "fixed", "name": "flat", "foreign": "flat", "neg": "advmod"}


def in_style(corpus: Corpus, heads: str) -> Corpus:
    """Return the trees as `data.heads` asks. Converted trees have no relations."""
    if heads == "content" or set(corpus.heads) <= {BLANK}:
        return corpus
    relations = [base(relation.lower()) for relation in corpus.relations]
    relations = [_FROM_UD_1.get(relation, relation) for relation in relations]
    if set(relations) <= {BLANK, "root", "dep", "punct"} or not follows_ud(relations):
        raise InputError(
            f"{corpus.sources[0]} has no relations of Universal Dependencies, which "
            "data.heads=function needs to find the function words"
        )
    old = read_heads(corpus).tolist()
    new = [head for span in corpus.spans() for head in _converted(old[span], relations[span])]
    corpus = corpus.with_cells("head", [BLANK if h == UNKNOWN else str(h) for h in new])
    return corpus.with_cells("deprel", [BLANK] * len(new))


def _converted(old: list[int], relations: list[str]) -> list[int]:
    """Convert one sentence. Heads count from 1, as in CoNLL-U."""
    heads, relation = dict(enumerate(old, 1)), dict(enumerate(relations, 1))
    chains = defaultdict[int, list[int]](list)  # each word's function words, from the lowest up
    for word, head in heads.items():
        if relation[word] in _RANKS and head > 0:
            chains[head].append(word)
    for head, chain in chains.items():
        chain.sort(key=lambda word: (_RANKS[relation[word]], abs(word - head)))

    def top(word: int) -> int:
        return top(chains[word][-1]) if chains.get(word) else word

    def governor(word: int, head: int) -> int:
        """Choose, among a content word and its function words, the head of one dependent."""
        chain, own = chains.get(head, []), relation[word]
        verbs = [link for link in chain if relation[link] in _VERBAL]
        if own == "conj" and chains.get(word):  # as in "in town and in the country"
            kind = _RANKS[relation[chains[word][-1]]]
            verbs = [link for link in chain if _RANKS[relation[link]] == kind] or verbs
        # An arc over a function word would cross that word's own arc.
        passed = [link for link in chain if min(word, head) < link < max(word, head)]
        if own in (*_SUBJECTS, "conj") and (own != "conj" or chains.get(word)):
            passed += verbs
        elif own in _OF_CLAUSE:
            passed += [link for link in verbs if relation[link] == "cop"]
        return max(passed, key=chain.index, default=head)

    new = dict(heads)
    for word, head in heads.items():
        if relation[word] not in _RANKS or head <= 0:
            new[top(word)] = governor(word, head) if head > 0 else head
    for head, chain in chains.items():
        for lower, higher in zip([head, *chain], chain, strict=False):
            new[lower if lower == head else top(lower)] = higher
    return list(new.values())
