"""Glosses, a file's own parts of speech, a dictionary and a related language."""

import pytest

import dcrfae
from dcrfae import Corpus, InputError
from dcrfae.formats.dictionary import read_dictionary
from dcrfae.steps.base import TrainingData
from dcrfae.steps.glosses.dictionary import Dictionary
from dcrfae.steps.glosses.meanings import Meanings
from dcrfae.steps.related.spelling import closeness, respelled, rules_between
from dcrfae.steps.tagger.networks import TAGS
from tests.support import parse, refusal, succeeds, with_relations

MEANINGS = Meanings.shipped()


def disguised(corpus):
    """Make a language of the synthetic one, whose own words become the glosses."""
    table = str.maketrans("abcdefghijklmnopqrstuvwxyz", "ukpdovgzijtlmwabqrsnefhxyc")
    forms = [form.lower().translate(table) for form in corpus.forms]
    glosses = [form.lower() if form.isalpha() else "_" for form in corpus.forms]
    blanks = [None] * len(forms)
    return corpus.with_columns({"misc.Gloss": glosses}, form=forms, xpos=blanks, feats=blanks)


def unglossed(corpus):
    return corpus.with_columns(misc=[None] * len(corpus.forms))


def scores(parser, gold):
    return dcrfae.score(gold, parser.annotate_corpus(gold))


@pytest.fixture(scope="module")
def gold(small):
    return disguised(with_relations(small[:80]))


@pytest.mark.parametrize(
    ("gloss", "words", "labels", "leans"),
    [
        ("3SG.M-say\\PFV", ["say"], ["3", "SG", "M", "PFV"], 0),
        ("O1- APPL.P- ask -S3PL", ["ask"], ["O", "1", "APPL", "P", "S", "3", "PL"], 0),
        ("=LOC", [], ["LOC"], -1),
        ("DEF.F=", [], ["DEF", "F"], 1),
        ("goIPFV", ["go"], ["IPFV"], 0),
        ("need.3sg", ["need"], ["3", "SG"], 0),
        ("top", ["top"], [], 0),
        ("I", ["I"], [], 0),
        ("_", [], [], 0),
    ],
)
def test_a_gloss_is_taken_apart(gloss, words, labels, leans):
    found = MEANINGS.read(gloss)
    assert (list(found.words), found.labels, found.leans) == (words, labels, leans)


@pytest.mark.parametrize(
    ("gloss", "tag", "feats"),
    [
        ("dog-PL-ERG", "NOUN", "Case=Erg|Number=Plur"),
        ("1SG.POSS-dog-PL", "NOUN", "Number=Plur|Number[psor]=Sing|Person[psor]=1"),
        ("1SG.S-3PL.O-see-PST", "VERB", "Number=Sing|Person=1|Tense=Past"),
        ("1SG-3PL-see-NEG", "VERB", "Polarity=Neg"),
        ("house-LOC-ABL", "NOUN", "_"),
        ("sing", "VERB", "_"),
    ],
)
def test_labels_give_the_features_that_are_plain(gloss, tag, feats):
    assert MEANINGS.feats(MEANINGS.read(gloss), tag) == feats


@pytest.mark.parametrize(
    ("name", "tag"),
    [
        ("vt", "VERB"),
        ("Intransitive verb", "VERB"),
        ("n:Any", "NOUN"),
        ("v>n", "NOUN"),
        ("Proper Noun", "PROPN"),
        ("post", "ADP"),
    ],
)
def test_a_files_own_parts_of_speech_are_understood(name, tag):
    assert TAGS[MEANINGS.scores_of_pos(name).argmax()] == tag


def test_glosses_give_tags_and_trees_and_the_parser_takes_text_without_them(gold, tmp_path):
    plain = scores(dcrfae.fit(unglossed(gold).without_tags(), preset="universal"), gold)
    dcrfae.fit(gold.without_tags(), preset="universal").save(tmp_path / "model")
    parser = dcrfae.load(tmp_path / "model")
    found = scores(parser, gold)
    assert found["upos"] > max(75, plain["upos"] + 10) and found["las"] > plain["las"]
    assert scores(parser, unglossed(gold))["upos"] > 75
    assert len(parser.process("Zorp blarg wibble.")[0].heads) == 4


def test_glosses_in_another_language_help_once_there_are_trees(gold):
    """Each word is new, so only its gloss can tell its tag."""
    glosses = [own if own == "_" else f"ж{own[::-1]}я" for own in gold.column("misc.Gloss")]
    forms = [
        own
        if own == "."
        else f"{n * 7919 % 1000:03}".translate(str.maketrans("0123456789", "ptkmnsaiou"))
        for n, own in enumerate(gold.forms)
    ]
    own = gold.with_columns({"misc.Gloss": glosses}, form=forms)
    with_them, without = (
        scores(dcrfae.fit(c.without_tags(), annotated=c[:30], preset="universal"), c[30:])["upos"]
        for c in (own, unglossed(own))
    )
    assert with_them > without + 5


def test_labels_fill_feats_until_there_are_trees(gold):
    glosses = [
        f"{g}-PL" if t == "NOUN" else g
        for g, t in zip(gold.column("misc.Gloss"), gold.upos, strict=True)
    ]
    own = gold.with_columns({"misc.Gloss": glosses})
    text = own.without_tags()
    expected = ["Number=Plur" if gloss.endswith("-PL") else "_" for gloss in glosses]
    assert dcrfae.fit(text, preset="universal").process(text).feats == expected
    tagged = dcrfae.fit(own, preset="universal").process(own)
    assert tagged.feats == expected and tagged.upos == own.upos
    assert set(dcrfae.fit(text, annotated=own[:5], preset="universal").process(text).feats) == {"_"}


def test_own_parts_of_speech_inform_the_tags_and_stay(gold, tmp_path):
    names = {"NOUN": "n", "VERB": "vt", "ADJ": "adj", "ADP": "prep", "DET": "art", "PRON": "pro"}
    xpos = [names.get(tag, "_") for tag in gold.upos]
    text = Corpus.from_lists(own.words for own in gold).with_columns(xpos=xpos)
    dcrfae.fit(text, preset="universal").save(tmp_path / "model")
    text.write(path := tmp_path / "text.conllu")
    for _ in range(2):  # also over its own drafts
        parsed = dcrfae.read(parse(tmp_path / "model", path, path))
        pairs = [(a, b) for a, b, x in zip(parsed.upos, gold.upos, xpos, strict=True) if x != "_"]
        assert parsed.xpos == xpos and sum(a == b for a, b in pairs) > 0.9 * len(pairs)


LIFT = """<lift><entry><lexical-unit><form lang="x"><text>kuta</text></form></lexical-unit>
<variant><form lang="x"><text>gud</text></form></variant><sense><grammatical-info value="Noun"/>
<gloss lang="es"><text>perro</text></gloss><gloss lang="en"><text>dog</text></gloss></sense></entry>
<entry><lexical-unit><form lang="x"><text>mu</text></form></lexical-unit>
<trait name="morph-type" value="suffix"/>
<sense><gloss lang="en"><text>PL</text></gloss></sense></entry>
<entry dateDeleted="2020">
<lexical-unit><form lang="x"><text>zo</text></form></lexical-unit></entry></lift>"""


def looked_up(path, words):
    text = Corpus.from_lists([words])
    step = Dictionary.fit(read_dictionary(str(path), "utf-8"), TrainingData(text[:0], text), "it")
    (sentence,) = step(text)
    return list(zip(sentence.lemmas, sentence.column("misc.Gloss"), strict=True))


def test_lift_gives_inflected_forms_their_entries(tmp_path):
    (path := tmp_path / "words.lift").write_text(LIFT)
    expected = [("kuta", "dog"), ("kuta", "dog-PL"), ("kuta", "dog-PL"), ("_", "_")]
    assert looked_up(path, ["Kuta", "kutamu", "gudmu", "zo"]) == expected


def test_a_table_of_headwords_learns_the_endings_from_the_text(tmp_path):
    verbs = {"hablar": "speak", "cantar": "sing", "bailar": "dance", "mirar": "look"}
    rows = "".join(f"{lemma};v;{gloss}\n" for lemma, gloss in verbs.items())
    (path := tmp_path / "words.csv").write_text(f"Headword;Part of speech;Gloss\n{rows}sol;n;sun\n")
    words = [f"{lemma[:-2]}{ending}" for ending in ("o", "amos") for lemma in verbs]
    assert looked_up(path, [*words, "consolidado"]) == [*verbs.items(), *verbs.items(), ("_", "_")]
    with pytest.raises(InputError, match="no entry of it occurs"):
        looked_up(path, ["nada"])
    path.write_text("NOUN,word,form\n")
    assert read_dictionary(str(path), "utf-8") is None


def test_a_dictionary_gives_tags_lemmas_and_glosses_as_guesses(gold, tmp_path):
    rows = dict.fromkeys(zip(gold.forms, gold.upos, gold.column("misc.Gloss"), strict=True))
    lines = ["word\tpos\tgloss", *("\t".join(row) for row in rows if row[1] != "PUNCT")]
    (tmp_path / "words.tsv").write_text("\n".join(lines))
    text = Corpus.from_lists(own.words for own in gold)
    dcrfae.fit(text, preset="universal", tags={"words": tmp_path / "words.tsv"}).save(
        tmp_path / "model"
    )
    parser = dcrfae.load(tmp_path / "model")
    (first, *_) = parsed = parser.process(text)
    assert dcrfae.score(gold, parsed)["upos"] > 90 and first.lemmas[0] == first.words[0]
    assert (
        parsed.column("misc.Gloss") == gold.column("misc.Gloss")
        and "misc.Gloss" in first.draft.guessed
    )
    own = text[:1].with_columns({"misc.Gloss": ["mine"] * len(first.words)})
    assert set(parser.process(own).column("misc.Gloss")) == {"mine"}


@pytest.fixture(scope="module")
def cousin(small):
    """It spells two sounds otherwise, and has a subtype and a feature of its own."""
    own = unglossed(disguised(with_relations(small[80:])))
    forms = [form.replace("u", "ou").replace("n", "gh") for form in own.forms]
    relations = [f"{name}:own" if name == "det" else name for name in own.relations]
    feats = ["Theirs=Yes" if tag == "NOUN" else "_" for tag in own.upos]
    return own.with_columns(form=forms, lemma=forms, deprel=relations, feats=feats)


def test_a_related_language_is_respelled(gold, cousin, small):
    rules = rules_between(cousin, gold)
    assert ("gh", "n") in rules
    assert closeness(respelled(cousin, rules), gold) == 1 and closeness(small, gold) == 0


def test_a_related_language_teaches_and_yields_to_the_users_trees(gold, cousin, tmp_path):
    gold = unglossed(gold)
    text = Corpus.from_lists(own.words for own in gold)
    alone = scores(dcrfae.fit(text, preset="universal"), gold)
    dcrfae.fit(text, related=cousin, preset="universal").save(tmp_path / "model")
    parsed = dcrfae.load(tmp_path / "model").process(text)
    assert dcrfae.score(gold, parsed)["las"] > max(80, alone["las"] + 10)
    assert "det:own" in parsed.relations and "Theirs=Yes" in parsed.feats

    parsed = dcrfae.fit(text, annotated=gold[:3], related=cousin, preset="universal").process(text)
    assert dcrfae.score(gold, parsed)["las"] > 80 and "det:own" not in parsed.relations
    assert set(parsed.feats) == set(parsed.column("lemma")) == {"_"}


def test_an_unrelated_language_changes_nothing(gold, small, caplog):
    text = Corpus.from_lists(own.words for own in gold)
    other = with_relations(small)
    other = other.with_columns(form=[form[::-1] for form in other.forms])
    first, second = (dcrfae.fit(text, related=own, preset="universal") for own in (None, other))
    assert first.parse_corpus(text) == second.parse_corpus(text)
    assert "data.related has no effect" in caplog.text


def test_the_command_takes_a_related_treebank_and_will_not_resume_with_another(
    gold, cousin, tmp_path
):
    gold.write(tmp_path / "tagged.conllu")
    cousin[:40].write(tmp_path / "cousin.conllu")
    cousin[40:80].write(tmp_path / "other.conllu")
    keys = "data.train=tagged.conllu", "out=run"
    done = succeeds("train", *keys, "+preset=universal", "data.related=cousin.conllu", cwd=tmp_path)
    assert "Learning from cousin.conllu at" in done.stderr
    again = "+preset=universal", "data.related=other.conllu", "resume=true"
    assert "cannot resume" in refusal("train", *keys, *again, cwd=tmp_path)
    assert "+preset=universal can" in refusal(
        "train", keys[0], "data.related=cousin.conllu", cwd=tmp_path
    )
