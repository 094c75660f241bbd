"""`dcrfae serve`, and the guard of both servers."""

import httpx2
import pytest
from starlette.testclient import TestClient

import dcrfae
from dcrfae.servers.guard import Guard
from dcrfae.servers.listening import Address
from dcrfae.servers.serve import application
from tests.editing.support import running

TEXT = "The old boat sank.  Gulls left,\tand came.\n\nWe saw it."
ALL = {"tokenizer": "", "tagger": "", "parser": ""}


@pytest.fixture(scope="module")
def app(words_file):
    return application(dcrfae.load(words_file), "toy-1", 30, True)


@pytest.fixture
def result(app):
    def ask(data, **fields):
        answer = TestClient(app).post("/process", data={"data": data, **fields})
        return answer.json()["result"] if answer.is_success else (answer.status_code, answer.text)

    return ask


def rows(text):
    return [line.split("\t") for line in text.split("\n") if line[:1].isdigit()]


def test_the_command_answers_a_query_a_form_and_multipart(words_file, tmp_path):
    expected = dcrfae.load(words_file).process(TEXT).to_conllu()
    with (
        running("serve", f"model={words_file}", "name=toy", cwd=tmp_path) as (_, url),
        httpx2.Client(base_url=url, timeout=60, trust_env=False) as http,
    ):
        assert url.startswith("http://127.0.0.1:")
        assert http.get("/models").json() == {"models": {"toy": list(ALL)}, "default_model": "toy"}
        answers = (
            http.get("/process", params=ALL | {"data": TEXT}),
            http.post("/process", data=ALL | {"data": TEXT, "model": "toy"}),
            http.post("/process", data=ALL, files={"data": ("text.txt", TEXT.encode())}),
        )
        for answer in (own.json() for own in answers):
            assert (answer["model"], answer["result"]) == ("toy", expected) and answer[
                "acknowledgements"
            ]
        assert http.post("/process", files={"data": b"a\n\xff"}).text == "data, line 2: not UTF-8\n"


def test_each_part_fills_only_its_columns(result):
    tokens = result(TEXT, tokenizer="", input="vertical")
    assert {(row[3], row[6]) for row in rows(tokens)} == {("_", "_")} and result(tokens) == tokens
    tagged = result(tokens, tagger="")
    assert all(row[3] != "_" == row[6] for row in rows(tagged))
    own = "1\tboats\tmine\tINTJ\t_\t_\t2\tmine\t_\t_\n2\tsank\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n"
    parsed, tagged = rows(result(own, parser=""))[0], rows(result(own, tagger=""))[0]
    assert parsed[2:4] == ["mine", "INTJ"] and parsed[7] != "mine"
    assert tagged[3] != "INTJ" and tagged[6:8] == ["2", "mine"]


def test_other_formats_and_options(result):
    words = [row[1] for row in rows(result("New\xa0York sank .\nYes", input="horizontal"))]
    assert words == ["New York", "sank", ".", "Yes"]
    assert result("a b\tX\nc\n\nd", input="vertical", output="horizontal") == "a\xa0b c\nd\n"
    assert (
        result("A b. C d.\n\nE.", tokenizer="presegmented", output="vertical")
        == "A\nb\n.\nC\nd\n.\n\nE\n.\n\n"
    )
    assert result(TEXT, tokenizer="", output="horizontal=paragraphs").endswith(
        "came .\n\nWe saw it .\n"
    )
    assert result(result(TEXT, **ALL), output="plaintext").strip() == TEXT
    ranged = rows(result(TEXT, tokenizer="ranges;normalized_spaces"))
    for row in ranged:
        start, end = map(int, row[9].partition("TokenRange=")[2].split(":"))
        assert TEXT[start:end] == row[1] and "Spaces" not in row[9]
    assert result("", **ALL) == ""


@pytest.mark.parametrize(
    ("data", "fields", "cause"),
    [
        ("a", {"model": "other"}, "unknown model"),
        ("a", {"input": "xml"}, "unknown input format"),
        ("a", {"tokenizer": "", "output": "matxin"}, "unknown output format"),
        ("not conllu", {"parser": ""}, "data, line 1"),
        ("a " * 31, {"input": "horizontal"}, "max_words=30"),
    ],
)
def test_a_bad_request_gets_400_and_plain_text(result, data, fields, cause):
    code, text = result(data, **fields)
    assert code == 400 and cause in text


def test_a_token_is_demanded_and_may_come_in_four_ways(app):
    http = TestClient(Guard(app, "secret", 1 << 20))
    for path in ("/models", "/models?token=wrong", "/wrong/models", "/models?token=é"):
        assert http.get(path).status_code == 401
    assert http.get("/secret/models").is_success
    assert http.get("/models", headers={"Authorization": "Bearer secret"}).is_success
    assert http.get("/models?token=secret").is_success and http.get("/models").is_success
    assert http.get("/models", headers={"Origin": "http://example.test"}).status_code == 403


@pytest.mark.parametrize(
    ("host", "has_token"), [("127.0.0.1", False), ("localhost", False), ("0.0.0.0", True)]
)
def test_only_loopback_needs_no_token(host, has_token):
    address = Address(host, 0, 0)
    address.socket.close()
    assert bool(address.token) == has_token
