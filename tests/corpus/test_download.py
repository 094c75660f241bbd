"""Downloads, from a server of the test's own on the loopback address."""

import io
import socket
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from dcrfae import InputError, config
from dcrfae.runs import splits
from tests.support import INPUTS, refusal, succeeds


def archive(*names):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as members:
        for name in names:
            members.write(INPUTS / "clean.conllu", f"UD_Any-r2.16/{name}")
    return content.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.send_response(self.server.status)
        if self.server.missing is not None:
            self.send_header("Content-Length", len(self.server.body) + self.server.missing)
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    for variable in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "home"


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.missing = [], 200, 0
        parts = ("train-a", "train-b", "dev", "test")
        server.body = archive(*(f"xx-ud-{p}.conllu" for p in parts), "sources/xx-ud-train.conllu")
        server.url = f"http://127.0.0.1:{server.server_port}/{{treebank}}.zip"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def load(server):
    return splits.load(config.compose(data={"treebank": "UD_Welsh-CCG", "url": server.url}))


def test_a_language_is_downloaded_once_with_a_progress_bar(server, tmp_path):
    arguments = "-m", "+lang=basque", f"data.url={server.url}", "epochs=1", "seed=0,1"
    done = succeeds("train", *arguments, cwd=tmp_path)
    assert server.requests == ["/UD_Basque-BDT.zip"]
    assert "100%|" in done.stderr
    assert done.stderr.count("Read 4 training sentences") == 2


def test_the_bar_keeps_its_count_when_the_server_gives_no_size(server, capsys):
    server.missing = None
    load(server)
    assert "kB [" in capsys.readouterr().err.split("\r")[-1]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"missing": 100}, "cannot download UD_Welsh-CCG"),
        ({"status": 404}, "no such treebank"),
        ({"body": b"<html>Please log in</html>"}, "damaged archive"),
        ({"body": archive("README.md")}, "no .conllu files"),
    ],
)
def test_a_failed_download_leaves_nothing_and_can_be_tried_again(server, cache, fault, cause):
    healthy = {name: getattr(server, name) for name in fault}
    vars(server).update(fault)
    with pytest.raises(InputError, match=cause):
        load(server)
    assert not [path for path in cache.rglob("*") if path.is_file()]
    vars(server).update(healthy)
    assert {name: len(part) for name, part in load(server).items()} == {
        "train": 4,
        "dev": 2,
        "test": 2,
    }


def test_with_no_network_the_message_says_how_to_supply_the_files(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/{{treebank}}.zip"
        (line,) = refusal("train", "+lang=czech", f"data.url={url}", cwd=tmp_path).splitlines()
    assert "DCRFAE_DATA" in line and "data.train=" in line


def test_the_release_is_pinned_and_the_eight_languages_are_there():
    assert "/r2.16." in config.compose().data.url
    assert " ".join(config.options("lang")) == (
        "basque czech danish dutch english portuguese slovene swedish"
    )
