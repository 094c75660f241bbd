"""A corpus holds all that its file did."""

import gzip

import pytest

import dcrfae
from dcrfae import Corpus, InputError
from tests.support import conllu

FULL = """# newdoc id = d
# sent_id = s1
# text = Du thé,  non
1-2\tDu\t_\t_\t_\t_\t_\t_\t_\tGloss=some
1\tDe\tde\tADP\tP\t_\t3\tcase\t3:case\t_
2\tle\tle\tDET\t_\tNumber=Sing\t3\tdet\t3:det\t_
3\tthé\tthé\tNOUN\t_\t_\t0\troot\t0:root\tGloss=tea|SpaceAfter=No
3.1\tboit\tboire\tVERB\t_\t_\t_\t_\t3:dep\t_
# a remark among the words
4\t,\t,\tPUNCT\t_\t_\t3\tpunct\t_\tSpacesAfter=\\s\\s

1\tnon\t_\t_\t_\t_\t_\t_\t_\t_

# a remark that ends the file

"""
PLUS = "# global.columns = FORM NER ID\nParis\tB-LOC\t1\nest\t_\t2\n\n"


def read(text, tmp_path, name="in.conllu"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return dcrfae.read(tmp_path / name)


@pytest.mark.parametrize("text", [FULL, PLUS, ""], ids=["full", "plus", "empty"])
def test_it_is_written_as_it_was_read(text, tmp_path):
    corpus = read(text, tmp_path)
    for same in (corpus, corpus[:1] + corpus[1:], Corpus.of(corpus)):
        assert same.to_conllu() == text
    corpus.write(tmp_path / "out.conllu.gz")
    assert gzip.decompress((tmp_path / "out.conllu.gz").read_bytes()).decode() == text


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["conll18", "field", "small", "ud2", "world"])
def test_every_treebank_is_written_as_it_was_read(folder, treebanks):
    paths = [path for path in treebanks(folder).rglob("*") if ".conllu" in path.suffixes]
    assert paths
    for path in paths:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        is_same = dcrfae.read(path).to_conllu() == content.decode()
        assert is_same, path


def test_columns_are_read_and_replaced_by_name(tmp_path):
    corpus = read(FULL, tmp_path)
    assert corpus[0].lemmas == corpus.column("lemma")[:4] == ["de", "le", "thé", ","]
    assert corpus.column("misc.Gloss") == ["_", "_", "tea", "_", "_"]
    changed = corpus.with_columns({"misc.Gloss": ["of", "_", "_", "_", "no"]}, head=[3, 3, 0, 3, 0])
    assert changed.column("misc")[::2] == ["Gloss=of", "SpaceAfter=No", "Gloss=no"]
    assert changed[1].heads == [0] and corpus.to_conllu() == FULL
    assert (corpus + read(PLUS, tmp_path, "p.conllu")).column("NER")[4:] == ["_", "B-LOC", "_"]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"lema": ["a"]}, "did you mean 'lemma'"),
        ({"lemma": ["a", "b"]}, "needs 1 cells, and not 2"),
        ({"lemma": ["a\tb"]}, "cannot hold a tab"),
    ],
)
def test_a_wrong_column_is_refused(columns, cause):
    with pytest.raises(InputError, match=cause):
        Corpus.from_lists([["a"]]).with_columns(columns).to_conllu()


def test_a_change_in_python_accepts_a_draft_as_an_edit_does(words_file, tmp_path):
    parsed = dcrfae.load(words_file).process("Gulls left.")
    for columns in ({"upos": ["INTJ"] * 3}, {"deprel": ["dep"] * 3}, {"lemma": ["x"] * 3}):
        changed = parsed.with_columns(columns)
        assert changed[0].draft == read(changed.to_conllu(), tmp_path)[0].draft
    assert parsed.with_columns(deprel=["dep"] * 3)[0].draft is None


def test_write_loses_no_annotation_unless_told_to(words_file, tmp_path):
    path = conllu(tmp_path / "gold.conllu", "Gulls/NOUN/2/vocative left/VERB/0/root")
    parsed = dcrfae.load(words_file).process(dcrfae.read(path))
    with pytest.raises(InputError, match=r"would be lost.*overwrite=True"):
        parsed.write(path)
    parsed.write(path, overwrite=True)
    assert path.read_text() == parsed.to_conllu()
