"""Makes a treebank of another word order out of a real one.

Few free treebanks are verb-final, and a network that sees each word order in only a few languages
learns those languages instead of the order.
"""

from random import Random

from dcrfae.corpus.sentences import DEPREL, HEAD, Sentence

LEFT, RIGHT = 0, 1
Sides = dict[str, int]  # by relation; the others stay where they are

_OBEYED = 0.95
_OUTERMOST = ("advcl", "case", "mark", "nsubj")  # when they change sides
_LAST = ("cc", "conj", "parataxis")
_FREE = {"amod": 0.4, "det": 0.3, "nummod": 0.15, "nmod": 0.1, "case": 0.1}  # chances of a new side


def invent(random: Random) -> Sides:
    """Mostly with the sides that go together in real languages."""
    sides, kind = Sides(), random.random()
    if kind < 0.55:
        before = ["nsubj", "csubj", "obj", "iobj", "obl", "xcomp", "advmod", "advcl"]
        sides = dict.fromkeys(before, LEFT) | {"aux": RIGHT, "cop": RIGHT}
        if random.random() < 0.6:
            sides |= {"ccomp": LEFT, "mark": RIGHT}
        if random.random() < 0.85:
            sides |= {"case": RIGHT, "nmod": LEFT}
            if random.random() < 0.7:
                sides["acl"] = LEFT
    elif kind < 0.65:
        after = ["nsubj", "obj", "iobj", "obl", "xcomp", "ccomp"]
        sides = dict.fromkeys(after, RIGHT) | dict.fromkeys(["aux", "case", "mark"], LEFT)
    for relation, chance in _FREE.items():
        if random.random() < chance:
            sides[relation] = random.choice([LEFT, RIGHT])
    return sides


def reorder(sentence: Sentence, sides: Sides, random: Random) -> Sentence:
    """Move whole subtrees of the tree. Each stays about as far from its head."""
    rows = sentence.rows
    children: list[list[int]] = [[] for _ in range(len(rows) + 1)]
    for word, row in enumerate(rows, 1):
        children[int(row[HEAD])].append(word)

    def subtree(head: int) -> list[int]:
        placed: list[list[tuple[float, int]]] = [[], []]
        outwards = (
            [c for c in children[head] if c < head][::-1],
            [c for c in children[head] if c > head],
        )
        for was, words in enumerate(outwards):
            for rank, word in enumerate(words):
                relation = rows[word - 1][DEPREL].partition(":")[0]
                side = sides.get(relation, was) if random.random() < _OBEYED else was
                distance = float(rank)
                if side != was:
                    distance += 10 if relation in _OUTERMOST else -0.5
                elif side == RIGHT and relation in _LAST:
                    distance += 20
                elif word == len(rows) and relation == "punct":
                    distance += 100
                placed[side].append((distance, word))
        left = [w for _, child in sorted(placed[LEFT], reverse=True) for w in subtree(child)]
        return [*left, head, *(w for _, child in sorted(placed[RIGHT]) for w in subtree(child))]

    order = [word for root in children[0] for word in subtree(root)]
    numbers = {str(word): str(place) for place, word in enumerate([0, *order])}
    moved = [rows[word - 1].copy() for word in order]
    for row in moved:
        row[HEAD] = numbers[row[HEAD]]
    return Sentence(sentence.source, moved, sentence.lines, origin=sentence.origin)
