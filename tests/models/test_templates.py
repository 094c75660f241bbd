"""Templates that read words, affixes, FEATS and what an arc spans, against plain Python."""

from bisect import bisect_left
from hashlib import blake2b

import pytest

import dcrfae
from dcrfae import Corpus, InputError, config
from dcrfae.parts.encoders.hashed.features import ABSENT
from dcrfae.word_classes.attributes import hashed
from tests.support import started, whole

CORPUS = Corpus.from_lists(
    [["The", "old", "boats", ",", "the", "gulls", "left", "—", "early"], ["Boats", "left"]],
    [["DET", "ADJ", "NOUN", "PUNCT", "DET", "NOUN", "VERB", "PUNCT", "ADV"], ["NOUN", "VERB"]],
    [["_", "_", "Case=Nom|Number=Plur", "_", "_", "Number=Plur", "_", "_", "_"], ["Case=Nom", "_"]],
)


def written_out(template, sentence, head, child):
    """The set of features of one arc."""
    kept = [i for i, tag in enumerate(sentence.tags) if tag != "PUNCT"]
    left, right = sorted((head, child))
    ends = {"head": head, "child": child, "left": left, "right": right}

    def read(entry):
        place, _, attribute = entry.partition(".")
        step, _, end = place.rpartition("_")
        position = ends[end] + {"": 0, "before": -1, "after": 1}[step]
        if not 1 <= position <= len(kept):
            return "root" if position == 0 else position < 0
        index = kept[position - 1]
        word, feats = sentence.words[index].lower(), sentence.feats[index]
        case = "Nom" if "Case=Nom" in feats else ""
        values = {"word": word, "prefix2": word[:2], "suffix1": word[-1], "feats.Case": case}
        return (values | {"": sentence.tags[index], "feats": feats})[attribute]

    values = [read(entry) for entry in template if entry.partition(".")[0].split("_")[-1] in ends]
    if "punctuation" in template:
        values.append(head and kept[right - 1] - kept[left - 1] - (right - left))
    if "any_direction" not in template:
        values.append(head < child)
    if "any_distance" not in template:
        values.append(bisect_left([1, 2, 3, 4, 5, 10], right - left))
    if "between" in template:
        return {(*values, sentence.tags[index]) for index in kept[left : right - 1]}
    return {tuple(values)}


@pytest.mark.parametrize(
    "template",
    [
        ["head.word", "child.word"],
        ["before_head", "after_child.prefix2", "any_distance"],
        ["left.suffix1", "after_right.word", "any_direction"],
        ["head.feats.Case", "child.feats"],
        ["head", "between", "child"],
        ["punctuation", "child", "any_distance", "any_direction"],
    ],
    ids=" ".join,
)
def test_arcs_share_a_key_just_where_they_share_a_feature(template):
    trainer = started(CORPUS, model={"templates": [template]}, device="cpu")
    keys = [
        set(row) - {ABSENT} for row in trainer.model.encoder.features(whole(trainer.text)).tolist()
    ]
    features = [
        written_out(template, sentence, head, child)
        for sentence, n in zip(CORPUS, trainer.text.lengths.tolist(), strict=True)
        for head in range(n + 1)
        for child in range(1, n + 1)
        if head != child
    ]
    for own_keys, own in zip(keys, features, strict=True):
        assert [len(own_keys & other) for other in keys] == [len(own & other) for other in features]


def test_the_numbers_of_words_are_fixed_for_good():
    forms = started(CORPUS).text.forms[:1]
    assert hashed("word", forms, forms).tolist() == [
        1 + int(blake2b(b"the", digest_size=7).hexdigest(), 16)
    ]


def test_words_decide_where_tags_cannot_and_are_saved(tmp_path):
    words = [["eat", "fish"], ["fish", "swim"]] * 20
    corpus = Corpus.from_lists(words, [["X", "X"]] * 40, heads=[[0, 1], [2, 0]] * 20)
    templates = [*config.compose().model["templates"], ["head.word"], ["between"]]
    dcrfae.fit(corpus, model={"name": "supervised", "templates": templates}).save(
        tmp_path / "model"
    )
    parser = dcrfae.load(tmp_path / "model")
    assert parser.parse(["EAT", "fish"], ["X", "X"]) == [0, 1]
    assert parser.parse(["gulls", "swim"], ["X", "X"]) == [2, 0]


@pytest.mark.parametrize(
    ("entry", "cause"), [("hed.word", "did you mean 'head'"), ("head.lemma", "write word, prefix3")]
)
def test_refusals(entry, cause):
    with pytest.raises(InputError, match=cause):
        dcrfae.fit(CORPUS, model={"templates": [[entry]]})
