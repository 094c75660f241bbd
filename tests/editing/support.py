"""A real server in a process of its own, and a client of it."""

import subprocess
import sys
import time
from contextlib import contextmanager

import httpx2

from dcrfae import Corpus
from dcrfae.corpus import synthetic
from tests.support import with_relations

GOLD = with_relations(Corpus.of(synthetic.sentences("train")[:60]))


def write_text(path, sentences):
    path.write_text("".join(" ".join(own.words) + "\n" for own in sentences), encoding="utf-8")
    return path


@contextmanager
def running(command, *keys, cwd):
    """Yield the process, and the address that it has printed."""
    arguments = [sys.executable, "-m", f"dcrfae.{command}", "device=cpu", "port=0", *keys]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, cwd=cwd) as process:
        try:
            yield process, process.stdout.readline().split()[-1]
        finally:
            process.kill()


def wait_until(condition, seconds=180):
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end
        time.sleep(0.1)
    return result


class Tab:
    """It keeps the sentence that it has last seen, as the page does."""

    def __init__(self, url):
        self.http, self.view = httpx2.Client(base_url=url, timeout=60, trust_env=False), None

    def get(self, name, **query):
        return self.http.get(f"api/{name}", params=query).json()

    def post(self, name, body):
        answer = self.http.post(f"api/{name}", json=body)
        self.view = answer.json() if answer.is_success else self.view
        return answer

    def show(self, number=None):
        key = number and self.get("sentences", start=number - 1)["sentences"][0]["key"]
        return self.post("show", {"key": key}).json()

    def edit(self, kind, word=1, column="", value="", **more):
        edit = {"kind": kind, "word": word, "column": column, "value": value, **more}
        return self.post(
            "edit", {"key": self.view["key"], "version": self.view["version"], "edit": edit}
        )

    def column(self, name):
        return [word["cells"][name] for word in self.view["words"]]
