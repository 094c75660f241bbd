"""Learns what glosses mean, and invents glosses for the treebanks that have none.

Few treebanks are glossed. So each word of the others gets the gloss of a real word that has its tag
and relation, and labels for its features. The parser learns from those how far to trust a gloss.
"""

from collections import Counter, defaultdict
from random import Random

import numpy as np

from dcrfae.core.arrays import Ints
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.relations import base
from dcrfae.corpus.sentences import BLANK
from dcrfae.steps.glosses.meanings import Gloss, Meanings, glosses_of
from dcrfae.steps.glosses.step import Glosses
from dcrfae.steps.glosses.tagging import GlossTagger
from dcrfae.steps.tagger.networks import TAGS
from dcrfae.steps.tagger.step import OUTPUT, with_output
from dcrfae.steps.tagger.tagger import with_tagger_output
from dcrfae.word_classes.text import Text

_Role = tuple[str, str, str]  # a tag, a relation, and what else tells words apart
Pool = dict[_Role, list[str]]

_FUNCTION_TAGS = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")
_MOST = 30_000  # words of a treebank that give their glosses
# The labels that a language may put on a word with this relation, or on the marker of such a word.
_CASES = {
    "nsubj": ["NOM", "ERG", "ABS", "TOP"],
    "obj": ["ACC", "ABS", "OBJ"],
    "iobj": ["DAT"],
    "nmod": ["GEN", "POSS", "GEN LOC"],
    "obl": ["LOC LOC INS DAT ALL ABL COM"],
}
_CLAUSES = {"advcl": ["CVB", "SS DS", "SUB"], "acl": ["REL", "PTCP"], "xcomp": ["INF", "NMLZ"]}
_CLAUSES |= {"ccomp": ["COMP", "NMLZ", "QUOT"], "csubj": ["NMLZ"]}
_OF_PARTICLES = ["TOP", "FOC", "EMPH", "ADD", "Q", "EVID", "NEG", "DECL"]


def learn_glosses(corpora: list[Corpus], english: Corpus | None) -> tuple[GlossTagger, list[Pool]]:
    """Return the tagger, and each source's glosses by role. English is its own gloss."""
    meanings, sources = Meanings.shipped(), []
    for corpus in corpora:
        if 3 * (glosses := glosses_of(corpus)).count(BLANK) < 2 * len(glosses):
            sources.append((corpus, glosses))
    for column in ("form", "lemma") if english else ():
        assert english
        pairs = zip(english.column(column), english.upos, strict=True)
        sources.append((english, [x if t == "PROPN" or x == "I" else x.lower() for x, t in pairs]))
    counts, pools = list[Counter[tuple[Gloss, str]]](), []
    for corpus, glosses in sources:
        read = zip(map(meanings.read, glosses), corpus.upos, strict=True)
        counts.append(Counter(pair for pair in read if pair[1] in TAGS))
        pools.append(pool := defaultdict[_Role, list[str]](list))
        heads = np.array([int(head) for head in corpus.heads])
        roles = _roles(corpus, corpus.upos, heads, list(map(base, corpus.relations)))
        for role, gloss in zip(roles[:_MOST], glosses, strict=False):
            for key in (role, (*role[:2], ""), (role[0], "", "")) if gloss.strip("=_") else ():
                pool[key].append(gloss.strip("="))
    return GlossTagger.fit(meanings, counts), list(pools)


def with_glosses(
    text: Text, feats: list[str], tagger: GlossTagger, pools: list[Pool], random: Random
) -> Text:
    """Gloss an annotated text as some linguist might, and revise its tagger's output."""
    assert text.annotation and text.tagger_output is not None
    glosses, forms = _invented(text, feats, pools, random), text.forms.tolist()
    if random.random() < 0.15:  # only the clitics are marked
        forms = [f"{'=' * (g[0] == '=')}x{'=' * (g[-1] == '=')}" for g in glosses]
        glosses = [BLANK] * len(forms)
    elif random.random() < 0.2:
        is_glossed = text.per_word(np.array([random.random() < 0.5 for _ in range(len(text))]))
        glosses = np.where(is_glossed, glosses, BLANK).tolist()
    corpus = Corpus.from_lists([forms]).with_cells("misc.Gloss", glosses)
    corpus = with_output(corpus, text.tagger_output, np.zeros(len(forms), bool))
    step = Glosses(tagger, {}, False, known=round(30 * np.expm1(3 * text.tagger_output[0, -2])))
    return with_tagger_output(text, step(corpus).arrays[OUTPUT])


def _roles(
    sentences: Corpus | Text, tags: list[str], heads: Ints, relations: list[str]
) -> list[_Role]:
    """A verb goes by its complement, and a marker by the relation of the word that it marks."""
    parents = (sentences.per_word(sentences.offsets[:-1]) + heads - 1).tolist()
    others = [
        relations[p] if own in ("case", "mark") else ""
        for own, p in zip(relations, parents, strict=True)
    ]
    for relation, parent in zip(relations, parents, strict=True):
        if relation in ("obj", "iobj", "ccomp", "xcomp") and tags[parent] == "VERB":
            others[parent] = min(others[parent] or relation, relation)
    return list(zip(tags, relations, others, strict=True))


def _invented(text: Text, feats: list[str], pools: list[Pool], random: Random) -> list[str]:
    assert text.annotation
    heads, relations = text.annotation.heads, text.annotation.relations.tolist()
    roles = _roles(text, text.annotation.tags.tolist(), heads, relations)
    places = np.arange(len(heads)) - text.per_word(text.offsets[:-1]) + 1
    features = Meanings.shipped().table["features"].items()
    labels = {f"{name}={value}": own[value][0] for name, own in features for value in own}
    marking = {name: random.choice(own).split() for name, own in (_CASES | _CLAUSES).items()}
    # How this linguist glosses, and how the language marks its words.
    shows_feats, by_label, as_clitics = (random.random() < x for x in (0.6, 0.6, 0.5))
    inflects = {name for name in marking if shows_feats and random.random() < 0.3}
    chosen = [*random.choices(pools, k=3), *pools[-2:]]
    styles: dict[tuple[str, str], tuple[str, list[Pool], bool]] = {}
    glosses = []
    for word, (tag, relation, other) in enumerate(roles):
        if (
            key := (text.forms[word] if tag in _FUNCTION_TAGS else "", relation + tag)
        ) not in styles:
            # Treebanks disagree on what to call a word, above all a function word.
            is_odd = tag in _FUNCTION_TAGS and random.random() < 0.12
            is_clitic = as_clitics and tag in _FUNCTION_TAGS and random.random() < 0.65
            seen_as = random.choice([*_FUNCTION_TAGS, "ADV", "VERB"]) if is_odd else tag
            styles[key] = seen_as, random.sample(chosen, len(chosen)), is_clitic
        seen_as, order, is_clitic = styles[key]
        if tag not in _FUNCTION_TAGS:
            order = random.sample(chosen, len(chosen))
            seen_as = (
                random.choice(["NOUN", "VERB", "ADJ", "ADV"]) if random.random() < 0.1 else tag
            )
        keys = (seen_as, relation, other), (seen_as, relation, ""), (seen_as, "", "")
        gloss = random.choice(next((own[k] for k in keys for own in order if k in own), [BLANK]))
        if by_label and seen_as == tag and other in marking and relation in ("case", "mark"):
            gloss = random.choice(marking[other]) if random.random() < 0.7 else gloss
        elif by_label and tag == "PART" and relation in ("advmod", "discourse"):
            gloss = random.choice(_OF_PARTICLES)
        elif tag in ("NOUN", "PROPN", "PRON", "VERB", "ADJ") and gloss != BLANK:
            own = [
                labels[pair] for pair in feats[word].split("|") if shows_feats and pair in labels
            ]
            if relation in inflects and (tag == "VERB") == (relation in _CLAUSES):
                own.append(random.choice(marking[relation]))
            gloss = "-".join([gloss, *(label for label in own if random.random() < 0.7)])
        if is_clitic and gloss != BLANK:
            leans_left = (heads[word] < places[word]) != (random.random() < 0.1)
            gloss = (
                f"={gloss}"
                if leans_left and places[word] > 1
                else f"{gloss}="
                if random.random() < 0.5
                else gloss
            )
        glosses.append(gloss.replace("|", "/"))
    return glosses
