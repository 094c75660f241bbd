"""Hashes of what a run was trained on. Checkpoints hold them, so they must not change."""

import hashlib
from pathlib import Path

from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.spacing import running_text
from dcrfae.word_classes.text import Inventory, Text

_FIELDS = ("names", "universal", "groups", "leaves", "sides", "orders", "endings")


def of_classes(inventory: Inventory, texts: list[Text]) -> str:
    """It goes by named fields, so a new field of either class leaves it as it is."""
    fields = ", ".join(f"{name}={getattr(inventory, name)!r}" for name in _FIELDS)
    digest = hashlib.sha256(f"TagSet({fields})".encode())
    for text in texts:
        for array in (text.offsets, text.classes, text.marks_before, text.endings):
            digest.update(array.tobytes())
        if text.annotation:
            digest.update(text.annotation.heads.tobytes())
    return digest.hexdigest()


def of_words(texts: list[Text], with_feats: bool) -> str:
    digest = hashlib.sha256()
    for text in texts:
        for column in (text.forms, text.feats) if with_feats else (text.forms,):
            digest.update("\n".join(column).encode(errors="replace"))
    return digest.hexdigest()


def of_file(path: str) -> str:
    return hashlib.sha256(Path(path).expanduser().read_bytes()).hexdigest()


def of_annotation(annotated: Corpus) -> str:
    columns = annotated.forms, annotated.upos, annotated.feats, annotated.heads, annotated.relations
    return hashlib.sha256(ascii(columns).encode()).hexdigest()


def of_further_columns(annotated: Corpus) -> str:
    columns = annotated.column("lemma"), annotated.xpos, running_text(annotated)
    return hashlib.sha256(ascii(columns).encode()).hexdigest()


def of_glosses(corpus: Corpus) -> str:
    columns = corpus.column("misc.Gloss"), corpus.column("misc.MGloss"), corpus.xpos
    return hashlib.sha256(ascii(columns).encode()).hexdigest()
