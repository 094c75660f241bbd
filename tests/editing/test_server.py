"""`dcrfae annotate` as a process, through its requests."""

import json
import resource
import threading

import httpx2
import pytest

import dcrfae
from tests.editing.support import GOLD, Tab, running, wait_until, write_text
from tests.support import refusal

KEYS = "treebank=t.conllu", "browser=false"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its first 20 sentences are finished, and one of them has a slip."""
    folder = tmp_path_factory.mktemp("annotate")
    finished = GOLD[:20].with_columns(lemma=GOLD[:20].types())
    heads, slip = list(finished.heads), finished.upos.index("DET")
    first = int(finished.offsets[finished.offsets <= slip][-1])
    heads[slip] = str(finished.heads.index("0", first) - first + 1)
    finished.with_columns(head=heads).write(folder / "t.conllu")
    write_text(folder / "text.txt", GOLD[20:])
    with running("annotate", *KEYS, "input=text.txt", "format=lines", cwd=folder) as (process, url):
        yield url, folder / "t.conllu", process, int((finished.offsets <= slip).sum())


@pytest.fixture
def tab(server):
    return Tab(server[0])


def blocks(path):
    return path.read_bytes().split(b"\n\n")


def test_an_edit_is_on_disk_and_changes_one_sentence(server, tab):
    tab.show(21)
    before = blocks(server[1])
    view = tab.edit("set", 2, "upos", "INTJ").json()
    sentence = dcrfae.read(server[1])[20]
    assert sentence.tags[1] == "INTJ" and 1 not in sentence.draft.guessed["upos"]
    assert view["state"] == "started" and "upos" not in view["words"][1]["open"]
    assert [
        n for n, (a, b) in enumerate(zip(before, blocks(server[1]), strict=True)) if a != b
    ] == [20]
    assert (
        tab.get("options", key=view["key"])[0]["likely"]["head"]
        and tab.show()["state"] == "started"
    )


def test_undo_and_redo_take_back_a_split_of_the_sentence(server, tab):
    tab.show(23)
    before = server[1].read_bytes()
    undo = tab.edit("split_sentence", 3).json()["undo"]
    after = server[1].read_bytes()
    assert len(undo["keys"]) == 2 and tab.view["text"] == " ".join(GOLD[22].words[:2])
    redo = tab.post("restore", undo).json()["undo"]
    assert server[1].read_bytes() == before
    undo = tab.post("restore", redo).json()["undo"]
    assert server[1].read_bytes() == after
    tab.edit("join_sentences")
    assert tab.column("form") == GOLD[22].words and tab.post("restore", undo).status_code == 409


def test_a_second_tab_and_another_program_are_not_overwritten(server, tab):
    other, path = Tab(server[0]), server[1]
    tab.show(25), other.show(25)
    other.edit("set", 1, "lemma", "theirs")
    assert tab.edit("set", 1, "lemma", "ours").status_code == tab.edit("accept").status_code == 409
    tab.show(25)
    path.write_bytes(b"# added elsewhere\n" + path.read_bytes())
    assert tab.edit("note", value="<b>mine</b>\n# draft = x").is_success
    assert (
        path.read_text().startswith("# added elsewhere\n")
        and dcrfae.read(path)[24].lemmas[0] == "theirs"
    )
    assert "# note = <b>mine</b> # draft = x\n" in path.read_text()


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux, to limit a process")
def test_a_full_disk_is_reported_and_the_file_stays_whole(server, tab):
    tab.show(27)
    before, limits = server[1].read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    wait_until(lambda: not tab.get("status")["isLearning"])
    resource.prlimit(server[2].pid, resource.RLIMIT_FSIZE, (1000, limits[1]))
    answer = tab.edit("set", 1, "lemma", "lost")
    resource.prlimit(server[2].pid, resource.RLIMIT_FSIZE, limits)
    assert (answer.status_code, answer.json()["kind"]) == (507, "disk") and server[
        1
    ].read_bytes() == before
    assert tab.edit("set", 1, "lemma", "kept").is_success


def test_an_accepted_sentence_shapes_the_next_drafts(server, tab, tmp_path):
    tab.show(30)
    (
        tab.edit("set", 1, "form", "Zorp"),
        tab.edit("set", 1, "lemma", "zorpo"),
        tab.edit("set", 1, "upos", "PROPN"),
    )
    assert tab.edit("accept").json()["state"] == "finished"
    tab.show(31)
    tab.edit("set", 2, "form", "zorp")
    assert (tab.column("lemma")[1], tab.column("upos")[1]) == ("zorpo", "PROPN")
    assert {"lemma", "upos"} <= set(tab.view["words"][1]["open"])
    (turn,) = tab.get("progress")
    assert 0 < turn["right"] < turn["words"] == len(GOLD[29].words)

    wait_until(lambda: tab.get("status")["learnedFrom"] == 21)
    (tmp_path / "model").write_bytes(tab.http.get("api/export/parser").content)
    assert dcrfae.load(tmp_path / "model").process("Zorp left.")[0].lemmas[0] == "zorpo"
    (tmp_path / "f.conllu").write_bytes(tab.http.get("api/export/finished").content)
    exported = dcrfae.read(tmp_path / "f.conllu")
    assert len(exported) == 21 and "# corrected" not in exported.to_conllu()


def test_a_skipped_sentence_waits(tab):
    key = tab.show(35)["key"]
    assert tab.edit("skip").json()["state"] == "skipped" and tab.show()["key"] != key
    assert [own["key"] for own in tab.get("sentences", state="skipped")["sentences"]] == [key]


def test_the_list_searches_every_column(tab):
    for query, column in (("ADJ amod", ""), ("amod", "deprel"), ("adj", "upos")):
        found = tab.get("sentences", query=query, column=column, state="finished")["sentences"]
        expected = [n for n, own in enumerate(GOLD[:20], 1) if "ADJ" in own.tags]
        assert [own["number"] for own in found if own["number"] <= 20] == expected
    word = GOLD[0].words[1]
    assert 2 in tab.get("sentences", query=f"{word[:2]}*", column="form")["sentences"][0]["marked"]
    assert tab.get("sentences", query="amod", column="lemma")["total"] == 0


def test_a_slip_is_found(server, tab):
    found = wait_until(lambda: not (own := tab.get("slips"))["isChecking"] and own)
    assert server[3] in [own["number"] for own in found["sentences"][:3]]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Host": "localhost.example.test"},
        {"Origin": "http://example.test"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_sites_are_refused(tab, headers):
    assert tab.http.get("api/status", headers=headers).status_code == 403
    assert tab.http.post("api/show", json={}, headers=headers).status_code == 403


def test_bad_requests_get_a_message(tab):
    tab.show(40)
    assert tab.http.post("api/show", content=b" " * (2**20 + 1)).status_code == 413
    assert tab.http.post("api/show", content=iter([b" " * 2**19] * 3)).status_code == 413
    assert tab.http.get("%2e%2e/guard.py").status_code == 404
    answers = (
        tab.edit("explode"),
        tab.edit("set", 999, "lemma"),
        tab.edit("set", 1, "id", "7"),
        tab.edit("set", 1, "head", "1"),
    )
    assert all(own.status_code == 400 and own.json()["message"] for own in answers)
    undo = tab.edit("note", value="x").json()["undo"]
    for text in ("nonsense", "# only a comment\n", "\ud800"):
        body = json.dumps(undo | {"texts": [text]})
        answer = tab.http.post(
            "api/restore", content=body, headers={"Content-Type": "application/json"}
        )
        assert answer.status_code == 400


def test_a_killed_server_leaves_the_work_and_no_text_is_added_twice(tmp_path):
    write_text(tmp_path / "a.txt", GOLD[:8])
    with running("annotate", *KEYS, "input=a.txt", "format=lines", cwd=tmp_path) as (process, url):
        tab, saved = Tab(url), 0
        (
            tab.show(1),
            tab.edit("set", 1, "form", "Changed"),
            tab.edit("split_sentence", 3),
            tab.show(4),
        )
        tab.edit("join_sentences")
        threading.Timer(0.5, process.kill).start()
        with pytest.raises(httpx2.TransportError):
            while tab.edit("set", 1, "lemma", str(saved + 1)).is_success:
                saved += 1
    assert int(dcrfae.read(tmp_path / "t.conllu")[3].lemmas[0]) in (saved, saved + 1)

    write_text(tmp_path / "b.txt", GOLD[8:11])
    write_text(tmp_path / "c.txt", GOLD[8:11])
    with running("annotate", *KEYS, "input=*.txt", "format=lines", cwd=tmp_path) as (_, url):
        assert Tab(url).get("status")["counts"] == {
            "draft": 8,
            "started": 3,
            "skipped": 0,
            "finished": 0,
        }
    assert sorted(own.name for own in tmp_path.iterdir()) == ["a.txt", "b.txt", "c.txt", "t.conllu"]


def test_mistakes_get_one_line_and_touch_nothing(tmp_path):
    assert "name your texts with input=" in refusal("annotate", *KEYS, cwd=tmp_path)
    (tmp_path / "t.conllu").write_text("Just some text.\n")
    assert "t.conllu, line 1" in refusal("annotate", *KEYS, cwd=tmp_path)
    assert "port" in refusal("annotate", *KEYS, "port=70000", cwd=tmp_path)
    assert (tmp_path / "t.conllu").read_text() == "Just some text.\n"
