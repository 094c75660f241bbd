"""Running text as people write it, and the spacing from which it can be rebuilt."""

import re
from random import Random

import pytest

import dcrfae
from dcrfae.corpus.sentences import attribute_of
from dcrfae.corpus.spacing import running_text
from dcrfae.scoring.tokens import Tokenised
from dcrfae.tokeniser import running_text as reader
from dcrfae.tokeniser.tokeniser import Tokeniser
from tests.tokeniser.test_rules import shown


def read(written, tmp_path, format="raw", **text):
    (tmp_path / "a.txt").write_text(written, encoding="utf-8")
    return dcrfae.read(tmp_path / "a.txt", format=format, text=text)


def rebuilt(conllu):
    """Follow UD's description of SpacesAfter, apart from the package."""

    def blanks(misc, name):
        escapes = {"s": " ", "n": "\n", "t": "\t"}
        value = attribute_of(misc, name).strip("_")
        return re.sub(r"\\(u....|.)", lambda m: escapes.get(m[1]) or chr(int(m[1][1:], 16)), value)

    text, covered = "", 0
    for cells in (line.split("\t") for line in conllu.split("\n") if line[:1].isdigit()):
        if covered:
            covered -= 1
            continue
        first, _, last = cells[0].partition("-")
        covered, misc = int(last) - int(first) + 1 if last else 0, cells[9]
        text += blanks(misc, "SpacesBefore") + (blanks(misc, "SpacesInToken") or cells[1])
        text += blanks(misc, "SpacesAfter") or " " * ("SpaceAfter=No" not in misc)
    return text.rstrip()


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("See https://a.org/x?Day=2 now. Go.", "See https://a.org/x?Day=2 now . | Go ."),
        ("(www.a.org/b_(c)). Try a.com/X.", "( www.a.org/b_(c) ) . | Try a.com/X ."),
        ("Mail <jo.Lee@mail.a-b.org>, or @jo.", "Mail < jo.Lee@mail.a-b.org > , or @ jo ."),
        ("见http://a.cn/b。好。", "见 http://a.cn/b 。 | 好 。"),
        ("On 12/05/2021 or 2021-05-12, 1/2.", "On 12/05/2021 or 2021-05-12 , 1 / 2 ."),
        ("At 9:05, 10:30:15 or 3:1.", "At 9:05 , 10:30:15 or 3 : 1 ."),
        ("Il a 12\u202f000 ou 3\u00a0500\u00a0km.", "Il a 12\u202f000 ou 3\u00a0500 km ."),
        ('"Late?" asked Jo. "No!" She left.', '" Late ? " asked Jo . | " No ! " | She left .'),
        ("— Где? — спросил он. Тут.", "— Где ? — спросил он . | Тут ."),
        ("Really? yes.", "Really ? | yes ."),
        ("We slept.The boat left.I saw Mr.Li.", "We slept . | The boat left . | I saw Mr.Li ."),
        ("Die Fahr\u00ad\n  gäste kamen.", "Die Fahrgäste kamen ."),
        ("A passen-\nger sat. No passenger left.", "A passenger sat . | No passenger left ."),
        ("A well-\nread man is well-read.", "A well - read man is well - read ."),
        ("Ein-\nund Ausgang.", "Ein - und Ausgang ."),
        ("我们昨天见了朋\n友。", "我们 昨天 见了 朋友 。"),
        ("A title\u2029We left.", "A title | We left ."),
        ("\x1b[32mThe boat\x1b[0m left.", "The boat left ."),
        ("Նա գնաց: Ժամը 3:30 է: Լավ:", "Նա գնաց : | Ժամը 3:30 է : | Լավ :"),
    ],
)
def test_with_no_key(written, expected, tmp_path):
    assert shown(read(written, tmp_path)) == expected


@pytest.mark.parametrize(
    ("language", "written", "lengths"),
    [
        ("de", "Sie fährt am 4. Mai ab. Es sind 4. Wir warten.", [8, 4, 3]),
        ("de", "Die Fähre legt ab. Wir winken.", [5, 3]),
        ("pt-BR", "O jogo foi normal. O Sr. Lima ficou.", [5, 6]),
        ("fr", "Ils ont des journaux. Elle part.", [5, 3]),
        ("lzh", "有朋自遠方來", [6]),
    ],
)
def test_with_the_language(language, written, lengths, tmp_path):
    assert read(written, tmp_path, language=language).lengths.tolist() == lengths


@pytest.mark.parametrize(
    ("folder", "language"),
    [
        ("ud2/portuguese", "pt"),
        ("ud2/english", "en"),
        ("world/french", "fr"),
        ("world/greek", "el"),
    ],
)
def test_naming_the_language_finds_no_fewer_sentences(folder, language, treebanks):
    root, _, name = folder.partition("/")
    gold = dcrfae.read(treebanks(root) / name / "dev.*")[:400]
    tokenisers = Tokeniser(), Tokeniser().updated(language=language)
    plain, named = (Tokenised(own(running_text(gold))).sentence_spans() for own in tokenisers)
    wanted = Tokenised(gold).sentence_spans()
    assert len(named & wanted) >= len(plain & wanted) > len(gold) / 2


def test_a_paragraph_on_each_line(tmp_path):
    corpus = read("A title\nWe left. We slept.\n\nThe end\n", tmp_path, "paragraphs")
    assert shown(corpus) == "A title | We left . | We slept . | The end"
    assert corpus.to_conllu().count("# newpar") == 3


def test_documents_and_paragraphs_are_marked(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.raw").write_text("We left.  We slept.\n\nIt rained.\n")
    blocks = dcrfae.read(tmp_path / "?.raw").to_conllu().split("\n\n")[:-1]
    openings = [block.partition("# sent_id")[0] for block in blocks]
    assert openings == ["# newdoc\n# newpar\n", "", "# newpar\n"] * 2
    assert [block.rpartition("\t")[2] for block in blocks[:3]] == [
        r"SpacesAfter=\s\s",
        r"SpacesAfter=\n\n",
        "_",
    ]


@pytest.mark.parametrize("format", ["raw", "paragraphs", "lines"])
def test_any_text_is_rebuilt_however_it_is_cut_into_stretches(format, tmp_path, monkeypatch):
    random = Random(0)
    words = ["We", "left", "é", "3.5", ".", "?", ",", "(", "a@b.org", "Jo.", "😀"]
    gaps = [" "] * 9 + ["", "  ", "\n", "\t", " \n", "\n\n", "\n \n\n", "\u00a0", "\u2029"]
    text = "\n " + "".join(random.choice(words) + random.choice(gaps) for _ in range(2000))
    whole = read(text, tmp_path, format)
    assert rebuilt(whole.to_conllu()) == text.rstrip()
    assert all(
        form in text.split("\n")[n - 1] for form, n in zip(whole.forms, whole.lines, strict=True)
    )
    monkeypatch.setattr(reader, "_AT_ONCE", 150)
    assert read(text, tmp_path, format).to_conllu() == whole.to_conllu()
