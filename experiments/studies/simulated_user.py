"""Counts the edits that turn a system's drafts into gold sentences.

An edit is a token's boundary, a multiword token, or a cell of LEMMA, UPOS, FEATS, HEAD or DEPREL.
"""

import logging
import time
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import dcrfae
from dcrfae import Corpus, config
from dcrfae.commands.annotate import opened
from dcrfae.corpus.sentences import BLANK, Sentence
from dcrfae.corpus.spacing import Token, sentences_of, text_of
from dcrfae.servers.annotate import application
from studies import udpipe

Json = dict[str, Any]

COLUMNS = ("upos", "head", "deprel", "lemma", "feats")  # in the order in which they are corrected
# A person leaves the parser time to learn after each sentence. This user waits only after these.
WAITS = (2, 5, 10, 15, 20, 30, 45, 60, 80, 100, 130, 160, 200, 250)
RETRAINED = (20, 100, 200)  # of UDPipe


def with_dcrfae(gold: Corpus, weights: str) -> list[int]:
    """Correct every sentence through the server's requests, in the order that it chooses."""
    from starlette.testclient import TestClient

    logging.disable(logging.WARNING)
    tokens, counts = [own for _, own in sentences_of(gold)], list[int]()
    with TemporaryDirectory() as folder:
        Path(folder, "text").write_text("".join(text_of(own) + "\n" for own in tokens), "utf-8")
        keys = vars(config.compose(preset="universal", device="cpu", model={"weights": weights}))
        own: Json = {
            "treebank": f"{folder}/treebank.conllu",
            "input": f"{folder}/text",
            "format": "lines",
        }
        editor = opened(config.Annotate(**keys | own, browser=False, host="", port=None))
        learn, client = editor.learner.ask, TestClient(application(editor))
        editor.learner.ask = lambda: None  # type: ignore[method-assign]
        if len(editor.treebank.blocks) != len(gold):
            raise RuntimeError("the treebank must have a sentence for each line")
        while len(counts) < len(gold):
            if len(counts) in WAITS:
                learn()
            while client.get("/api/status").json()["isLearning"]:
                time.sleep(0.2)
            user = _User(client.post("/api/show", json={}).json(), client.post)
            user.correct(gold[user.view["number"] - 1], tokens[user.view["number"] - 1])
            counts.append(user.edits)
        editor.close()
    return counts


class _User:
    def __init__(self, view: Json, post: Callable[..., Any]) -> None:
        self.view, self.post, self.edits = view, post, 0

    def correct(self, gold: Sentence, tokens: list[Token]) -> None:
        """Put the first wrong thing right, look at the new draft, and so on."""
        while edit := self._first_wrong_token(tokens) or self._first_wrong_cell(gold):
            self._send(edit)
            self.edits += 1
            if self.edits > 20 * len(gold.rows):
                raise RuntimeError(f"{gold} does not come right")
        self._send({"kind": "accept"})

    def _send(self, edit: Json) -> None:
        body = {"key": self.view["key"], "version": self.view["version"], "edit": edit}
        self.view = self.post("/api/edit", json=body).json()
        if "words" not in self.view:
            raise RuntimeError(f"{edit}: {self.view['message']}")

    def _first_wrong_token(self, tokens: list[Token]) -> Json | None:
        forms, word = [own["cells"]["form"] for own in self.view["words"]], 1
        for place, (ours, right) in enumerate(zip(self.view["tokens"], tokens, strict=False)):
            size, words = _size(right.form), forms[word - 1 :][: ours["words"]]
            if _size(ours["form"]) != size and len(words) > 1:
                return {"kind": "make_multiword", "word": word, "value": ours["form"]}
            if _size(ours["form"]) < size and self.view["tokens"][place + 1]["words"] > 1:
                value = self.view["tokens"][place + 1]["form"]
                return {"kind": "make_multiword", "word": word + 1, "value": value}
            if _size(ours["form"]) < size:
                return {"kind": "join_words", "word": word}
            if _size(ours["form"]) > size:
                pieces = right.form, ours["form"][len(right.form) :]
                return {"kind": "split_word", "word": word, "value": " ".join(pieces)}
            if words != right.words and max(len(words), len(right.words)) > 1:
                value = " ".join(own.replace(" ", "_") for own in right.words)
                if value.split() != words:
                    return {"kind": "make_multiword", "word": word, "value": value}
            word += len(words)
        return None

    def _first_wrong_cell(self, gold: Sentence) -> Json | None:
        for column in COLUMNS:
            pairs = zip(self.view["words"], gold.column(column), strict=True)
            for word, (ours, right) in enumerate(pairs, 1):
                if _plain(ours["cells"][column]) != _plain(right):
                    return {
                        "kind": "set",
                        "word": word,
                        "column": column,
                        "value": right,
                        "force": True,
                    }
        return None


def with_udpipe(gold: Corpus) -> list[int]:
    """Correct UDPipe's output in the text's order. Before its first model there are only tokens."""
    counts = list[int]()
    for start, end in zip((0, *RETRAINED), (*RETRAINED, len(gold)), strict=True):
        if not len(part := gold[start:end]):
            break
        text = "".join(text_of(tokens) + "\n" for _, tokens in sentences_of(part))
        with TemporaryDirectory() as folder:
            if start:
                model = udpipe.train(gold[:start], udpipe.BRIEF)
                text = udpipe.process(model, text, is_running_text=True, by_line=True)
            Path(folder, "text").write_text(text, "utf-8")
            system = dcrfae.read(f"{folder}/text", format="conllu" if start else "lines")
        counts += [edits_between(system[[n]], part[[n]]) for n in range(len(part))]
    return counts


def edits_between(system: Corpus, gold: Corpus) -> int:
    """Each is one sentence. A word of a token that is split wrongly needs all its cells."""
    ours, theirs = (_by_span(next(sentences_of(own))[1]) for own in (system, gold))
    edits = len({end for _, end in ours} ^ {end for _, end in theirs})
    same = {"0": "0"}  # the system's id of each gold word that it has
    for span, (first, words) in theirs.items():
        own_first, own = ours.get(span, (0, []))
        if own == words or len(own) == len(words) == 1:
            same |= {str(first + n): str(own_first + n) for n in range(len(words))}
        else:
            edits += len(words) > 1 or len(own) > 1
    for column in COLUMNS:
        cells = dict(zip(system.column("id"), system.column(column), strict=True))
        for word, right in zip(gold.column("id"), gold.column(column), strict=True):
            right = same.get(right, "none") if column == "head" else right
            edits += _plain(cells.get(same.get(word, ""), BLANK)) != _plain(right)
    return edits


def _by_span(tokens: list[Token]) -> dict[tuple[int, int], tuple[int, list[str]]]:
    """Give each token's first word's id and its words, by its characters in the sentence."""
    ends = list(accumulate((_size(own.form) for own in tokens), initial=0))
    firsts = accumulate((len(own.words) for own in tokens), initial=1)
    return {
        (ends[n], ends[n + 1]): (first, own.words)
        for n, (own, first) in enumerate(zip(tokens, firsts, strict=False))
    }


def _size(form: str) -> int:
    return len("".join(form.split()))


def _plain(cell: str) -> list[str]:
    """Features may stand in any order."""
    return sorted(" ".join(cell.split()).split("|"))
