"""FLEx, Toolbox, ELAN and tables. The texts here are made up."""

import gzip

import pytest
from pympi import Eaf
from udtools.incident import Error
from udtools.validator import Validator

import dcrfae
from dcrfae import InputError
from dcrfae.tokeniser.clitics import clitics_in
from dcrfae.tokeniser.tokeniser import Tokeniser

WORDS = ["Kutamu", "mbe", "nakosi", "."]
SEGMENTS = ["kuta-mu", "mbe", "na-ko-si", "_"]
GLOSSES = ["dog-PL", "fish", "3PL-eat-PST", "_"]

TOOLBOX = """\\_sh v3.0  400  Text

\\id Dogs
\\ref 001
\\ELANBegin 1.5
\\ELANEnd 00:00:03.250
\\ELANParticipant Ana
\\tx Kutamu   mbe
\\mb kuta -mu mbe
\\ge dog  -PL fish
\\ps n    -sfx n

\\tx nakosi.
\\mb na-  ko  -si
\\ge 3PL- eat -PST
\\ps pfx- vt  -sfx

\\ft The dogs
ate fish.
"""


def item(kind, text, language="xx"):
    return f'<item type="{kind}" lang="{language}">{text}</item>'


def flex_word(form, pos, *morphs):
    parts = "".join(
        f'<morph type="{kind}">{item("txt", own)}'
        f"{item('gls', '?' + gloss, 'es')}{item('gls', gloss, 'en')}</morph>"
        for kind, own, gloss in morphs
    )
    return f"<word>{item('txt', form)}<morphemes>{parts}</morphemes>{item('pos', pos)}</word>"


def flextext(*words):
    return f"""<?xml version="1.0"?>
<document><interlinear-text>{item("title", "Dogs")}<paragraphs><paragraph><phrases>
<phrase speaker="Ana" begin-time-offset="1500" end-time-offset="3250">{item("segnum", "001")}
<words>{"".join(words)}<word>{item("punct", ".")}</word></words>
{item("gls", "The dogs ate fish.", "en")}
</phrase></phrases></paragraph></paragraphs></interlinear-text></document>"""


FLEX = flextext(
    flex_word("Kutamu", "n", ("stem", "kuta", "dog"), ("suffix", "-mu", "PL")),
    flex_word("mbe", "n", ("root", "mbe", "fish")),
    flex_word(
        "nakosi", "vt", ("prefix", "na", "3PL"), ("stem", "ko", "eat"), ("suffix", "si", "PST")
    ),
)


def elan(path, names=("ref@Ana", "tx@Ana", "wd@Ana", "mb@Ana", "ge@Ana", "ps@Ana", "ft@Ana")):
    """pympi writes it, with the annotations of each tier in reverse."""
    eaf = Eaf()
    eaf.remove_tier("default")
    eaf.add_linguistic_type("a", "Symbolic_Association", False)
    eaf.add_linguistic_type("d", "Symbolic_Subdivision", False)
    ref, text, words, morphs, glosses, pos, free = names
    eaf.add_tier(ref, part="Ana")
    parents = {text: ref, words: text, morphs: words, glosses: morphs, pos: words, free: ref}
    for name, parent in parents.items():
        eaf.add_tier(name, "d" if name in (words, morphs) else "a", parent)
    eaf.add_annotation(ref, 1500, 3250, "Dogs-001")

    def add(tier, parent, value, before=None):
        name = eaf.generate_annotation_id()
        eaf.tiers[tier] = (
            {},
            {name: (parent, value, before, None)} | eaf.tiers[tier][1],
            *eaf.tiers[tier][2:],
        )
        return name

    (first,) = eaf.tiers[ref][0]
    add(free, first, "The dogs ate fish.")
    line, word = add(text, first, "Kutamu mbe nakosi."), None
    for form, segments, own, tag in zip(WORDS, SEGMENTS, GLOSSES, ["n", "n", "vt"], strict=False):
        word, morph = add(words, line, form, word), None
        add(pos, word, tag)
        for segment, gloss in zip(segments.split("-"), own.split("-"), strict=True):
            add(glosses, morph := add(morphs, word, segment, morph), gloss)
    eaf.to_file(str(path))
    return path


def written(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


@pytest.fixture(params=["flextext", "toolbox", "eaf", "table"])
def glossed(request, tmp_path):
    table = (
        "ID,Speaker,Start,End,Text,Morphemes,Gloss,POS,Translation\n"
        "Dogs-001,Ana,1.5,3.25,Kutamu mbe nakosi.,kuta-mu mbe na-ko-si,"
        'dog-PL fish 3PL-eat-PST,n n vt,"The dogs ate fish."\n'
    )
    path, texts = tmp_path / "text", {"flextext": FLEX, "toolbox": TOOLBOX, "table": table}
    return elan(path) if request.param == "eaf" else written(
        path, texts[request.param]
    ), request.param


def test_every_tool_gives_the_same_sentence(glossed):
    (sentence,) = corpus = dcrfae.read(glossed[0], format=glossed[1])
    assert sentence.words == WORDS and sentence.xpos == ["n", "n", "vt", "_"]
    assert sentence.column("misc.MSeg") == SEGMENTS and sentence.column("misc.MGloss") == GLOSSES
    text = corpus.to_conllu()
    for line in (
        "sent_id = Dogs-001",
        "text = Kutamu mbe nakosi.",
        "speaker_id = Ana",
        "sent_timecode = 1500, 3250",
    ):
        assert f"# {line}\n" in text
    assert " = The dogs ate fish.\n" in text


def test_a_file_as_windows_saves_it_reads_the_same(glossed, tmp_path):
    path, format = glossed
    expected = dcrfae.read(path, format=format).to_conllu()
    content = b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n")
    (tmp_path / "other").mkdir()
    (packed := tmp_path / "other/text.gz").write_bytes(gzip.compress(content))
    assert dcrfae.read(packed, format=format).to_conllu() == expected


def test_a_file_that_is_cut_short_is_read_or_refused(glossed):
    path, format = glossed
    content, refused = path.read_bytes(), 0
    for end in range(0, len(content), 7):
        path.write_bytes(content[:end])
        try:
            dcrfae.read(path, format=format).to_conllu()
        except InputError as error:
            refused += str(error).startswith(str(path))
    assert refused


def test_ids_stay_unique_over_files(glossed):
    path, format = glossed
    assert len({notes.sent_id for notes in dcrfae.read([path, path], format=format).notes}) == 2


@pytest.mark.parametrize(
    ("suffix", "root"), [("flextext", "document"), ("eaf", "ANNOTATION_DOCUMENT")]
)
def test_entities_are_refused_at_once(suffix, root, tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    text = (
        f'<?xml version="1.0"?>\n<!DOCTYPE x [<!ENTITY e0 "ha">{entities}]><{root}>&e12;</{root}>'
    )
    with pytest.raises(InputError, match="line 2: it declares an XML entity"):
        dcrfae.read(written(tmp_path / f"text.{suffix}", text))


def test_columns_in_bytes_show_compounds_and_missing_glosses(tmp_path):
    lines = [
        "\\ref a",
        "\\tx ŋäŋäto       ka    mi",
        "\\mb ŋäŋä  to     ka    mi",
        "\\ge water     pot          go out",
    ]
    (sentence,) = dcrfae.read(written(tmp_path / "t", "\n".join(lines)), format="toolbox")
    assert sentence.column("misc.MSeg") == ["ŋäŋä-to", "ka", "mi"]
    assert sentence.column("misc.MGloss") == ["water-pot", "_", "go out"]


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("toolbox", "\\ref r1\n\\tx a b\n\\ge x y\n\\ref r2\n\\tx kuta mbe ko\n\\ge dog eat\n"),
        ("table", "id\ttext\tgloss\nr1\ta b\tx y\n\n\nr2\tkuta mbe ko\tdog eat\n"),
    ],
)
def test_a_record_that_does_not_align_is_named_and_keeps_its_words(format, text, tmp_path, caplog):
    good, bad = corpus = dcrfae.read(written(tmp_path / "t", text), format=format)
    assert good.column("misc.Gloss") == ["x", "y"] and bad.words == ["kuta", "mbe", "ko"]
    assert set(bad.column("misc.Gloss")) == {"_"} and "# gloss = dog eat" in corpus.to_conllu()
    assert f"line {bad.lines[0]}: in record r2, 3 words have 2 glosses" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "id;texto;glosa;traducción\n7;kuta-mu=ke ko;dog-PL=ERG eat;Comen, sí\n",
        '7,kuta-mu=ke ko,dog-PL=ERG eat,"Comen, sí"\n',
        "Translation\tGloss\tText\tID\nComen, sí\tdog-PL=ERG eat\tkuta-mu=ke ko\t7\n\t\t\t\n",
        "ID,Primary_Text,Analyzed_Word,Gloss,Translated_Text\n"
        '7,kutamuke ko,kuta-mu=ke\tko,dog-PL=ERG\teat,"Comen, sí"',
    ],
)
def test_tables_of_several_kinds(text, tmp_path):
    (sentence,) = corpus = dcrfae.read(written(tmp_path / "t.csv", text), format="table")
    assert sentence.words == ["kutamuke", "ko"] and corpus.notes[0].sent_id == "7"
    assert sentence.column("misc.Gloss") == ["dog-PL=ERG", "eat"]
    assert sentence.column("misc.MSeg")[0] == "kuta-mu=ke"
    assert "# translation = Comen, sí\n" in corpus.to_conllu()


def test_unusual_names_are_listed_with_the_key_that_chooses(tmp_path):
    toolbox = written(tmp_path / "t", "\\zin a b\n\\bet x y\n\\zin c\n\\bet z\n")
    table = written(tmp_path / "u", "zin,bet\na b,x y\nc,z\n")
    for path, format in ((toolbox, "toolbox"), (table, "table")):
        with pytest.raises(InputError, match=r"are zin, bet\. Choose with text\.tiers\.text="):
            dcrfae.read(path, format=format)
        corpus = dcrfae.read(path, format=format, text={"tiers": {"text": "zin", "glosses": "bet"}})
        assert corpus.lengths.tolist() == [2, 1] and corpus.column("misc.Gloss") == ["x", "y", "z"]

    eaf = Eaf()
    for name in ("zin", "anders"):
        eaf.add_tier(name)
        eaf.add_annotation(name, 0, 10, f"{name} twee")
    eaf.to_file(str(path := tmp_path / "t.eaf"))
    with pytest.raises(InputError, match=r"zin, anders\. Choose with text\.tiers\.text="):
        dcrfae.read(path)
    assert dcrfae.read(path, text={"tiers": {"text": "zin"}}).forms == ["zin", "twee"]


def test_flex_gives_the_glosses_of_the_chosen_language(tmp_path):
    path = written(tmp_path / "t.flextext", FLEX)
    assert dcrfae.read(path, text={"tiers": {"glosses": "es"}}).column("misc.Gloss")[1] == "?fish"
    with pytest.raises(InputError, match="are es, en"):
        dcrfae.read(path, text={"tiers": {"glosses": "fr"}})


@pytest.mark.parametrize(
    "names",
    [
        (
            "A_phrase-segnum-en",
            "A_phrase-txt-xx",
            "A_word-txt-xx",
            "A_morph-txt-xx",
            "A_morph-gls-en",
            "A_word-pos-en",
            "A_phrase-gls-en",
        ),
        ("Referenz", "Äußerung", "Wort", "Morphem", "Glosse", "Wortart", "Übersetzung"),
        ("ref", "transcription", "one", "two", "three", "POS", "free translation"),
    ],
)
def test_elan_tiers_go_by_their_names_or_by_their_structure(names, tmp_path):
    (sentence,) = corpus = dcrfae.read(elan(tmp_path / "t.eaf", names))
    assert sentence.column("misc.MGloss") == GLOSSES and sentence.xpos[:3] == ["n", "n", "vt"]
    assert "The dogs ate fish." in corpus.to_conllu()


def test_clitics_become_words_unless_the_annotation_keeps_them(tmp_path):
    text = 'text,gloss\n"Kuta-mu=ke, o-ko.",dog-PL=ERG PST-eat\n'
    corpus = dcrfae.read(written(tmp_path / "t", text), format="table")
    assert corpus.forms == ["Kutamuke", ",", "oko", "."]
    (apart,) = split = Tokeniser(clitics={}).split_again(corpus)
    assert apart.words == ["Kutamu", "ke", ",", "oko", "."] and split.notes[0].multiword == [
        (0, 2, "Kutamuke")
    ]
    assert apart.column("misc.MGloss")[:2] == ["dog-PL", "=ERG"]
    assert Tokeniser(clitics=clitics_in(corpus)).split_again(corpus).forms == corpus.forms

    rows = [
        "1-2\tosi" + "\t_" * 8,
        *(
            f"{n}\t{w}" + "\t_" * 7 + f"\tMGloss={g}"
            for n, w, g in ((1, "o", "PST"), (2, "si", "go"))
        ),
    ]
    taught = clitics_in(dcrfae.read(written(tmp_path / "a.conllu", "\n".join(rows))))
    assert Tokeniser(clitics=taught).split_again(corpus).forms[-3:] == ["o", "ko", "."]


@pytest.mark.parametrize(
    ("name", "sentences", "words"),
    [
        ("apalai.flextext", 61, 404),
        ("unglossed.flextext", 1, 3),
        ("glossed.flextext", 1, 5),
        ("analysed.flextext", 1, 4),
        ("pemon-toolbox.txt", 2, 27),
        ("turkish.eaf", 9, 60),
        ("example.eaf", 22, None),
    ],
)
def test_real_files_become_valid_drafts(name, sentences, words, treebanks, tmp_path, caplog):
    path = treebanks("field").parents[1] / "inputs/glossed" / name
    if not path.exists():
        pytest.skip("needs inputs/glossed beside DCRFAE_DATA")
    corpus = dcrfae.read(path, format="toolbox" if "toolbox" in name else None)
    assert len(corpus) == sentences and len(corpus.forms) == (words or len(corpus.forms))
    assert "Warning" not in caplog.text
    dcrfae.fit(corpus, preset="universal").save(tmp_path / "model")
    parsed = dcrfae.load(tmp_path / "model").process(corpus)
    assert [x for x in parsed.xpos if x != "_"] == [x for x in corpus.xpos if x != "_"]
    parsed.write(output := tmp_path / "draft.conllu")
    state = Validator(lang="ud", level=3, output=None).validate_files([str(output)])
    assert not {found.testid for found in state.error_tracker if isinstance(found, Error)}
