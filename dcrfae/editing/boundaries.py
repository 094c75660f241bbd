"""Splits and joins words and sentences, and keeps their annotation."""

import re
from collections.abc import Collection
from dataclasses import replace

from dcrfae.core.errors import InputError
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.spacing import NO_SPACE, SPACING
from dcrfae.editing.cells import cleaned
from dcrfae.editing.sentence import GUESSABLE, Editable, Word
from dcrfae.editing.state import CORRECTED, Editing, pair_of

_NOT_COPIED = re.compile(r"#\s*(newdoc|newpar|global\.columns|text_orig|note)\b")


def split_word(sentence: Editable, word: Word, typed: str) -> None:
    """Split where blanks are typed into its form. The longest piece keeps the annotation."""
    forms = cleaned(typed).split()
    if len(forms) < 2:
        raise InputError("Type a blank where the word is to be split.")
    if not word.token and "".join(forms) != "".join(word["form"].split()):
        raise InputError("The pieces must spell the word. If they do not, make a multiword token.")
    rest, spacing = word["form"], _taken_spacing(word)
    pieces = _in_place_of(sentence, word, forms)
    for piece in pieces[:-1] if not word.token else ():
        rest = rest.lstrip()[len(piece["form"]) :]
        _add_to_misc(piece, [] if rest.startswith(" ") else [NO_SPACE])
    _add_to_misc(pieces[-1], spacing)


def make_multiword(sentence: Editable, word: Word, typed: str) -> None:
    """Give a token these words, which need not spell it. With one word, it is plain again."""
    forms, token = cleaned(typed).split(), word.token
    if not forms:
        raise InputError("Type the token's words, with blanks between them.")
    if token is None and len(forms) > 1:
        _check_unbroken(word)
        token = word.token = Word()
        token["form"] = word["form"]
        _add_to_misc(token, _taken_spacing(word))
    words = [own for own in sentence.words if own is word or (token and own.token is token)]
    while len(words) > len(forms):
        words[-2:] = [_merged(sentence, words[-2], words[-1], BLANK)]
    if len(words) < len(forms):
        place = words.index(max(words, key=lambda own: len(own["form"])))
        words[place : place + 1] = _in_place_of(
            sentence, words[place], forms[place:][: len(forms) - len(words) + 1]
        )
    for own, form in zip(words, forms, strict=True):
        own["form"] = form
    if token and len(words) == 1:
        _dissolve(token, words[0])
    sentence.has_edited_words = True


def join_words(sentence: Editable, word: Word) -> None:
    """Join a word with the next. The one that is higher in the tree gives the annotation."""
    other = _next(sentence, word)
    if word.token is not other.token:
        raise InputError("One of them is part of a multiword token. Change that token first.")
    gap = " " * (word.has_space and not word.token)
    _taken_spacing(word)
    spacing, token = _taken_spacing(other), word.token
    joined = _merged(sentence, word, other, word["form"] + gap + other["form"])
    _add_to_misc(joined, spacing)
    if token and sum(own.token is token for own in sentence.words) == 1:
        _dissolve(token, joined)


def group_tokens(sentence: Editable, word: Word) -> None:
    """Make one multiword token of a word's token and the next."""
    words = [
        own for own in sentence.words if own is word or (word.token and own.token is word.token)
    ]
    other = _next(sentence, words[-1])
    first, second, token = word.token or word, other.token or other, Word()
    if first.has_space:
        raise InputError("A blank stands between them, and a multiword token has none.")
    token["form"] = first["form"] + second["form"]
    _check_unbroken(token)
    _taken_spacing(first)
    _add_to_misc(token, _taken_spacing(second))
    for own in sentence.words:
        own.token = token if (own.token or own) in (first, second) else own.token
    sentence.has_edited_words = True


def split_sentence(sentence: Editable, word: Word, taken: Collection[str]) -> list[Editable]:
    """Start a new sentence at a word. An arc between the two parts is left to the parser."""
    place = sentence.words.index(word)
    if place == 0 or (word.token and sentence.words[place - 1].token is word.token):
        raise InputError("A sentence can start only at a token after the first.")
    comments = [line for line in sentence.comments if not _NOT_COPIED.match(line)]
    second = replace(
        sentence, words=sentence.words[place:], comments=comments, root=Word(), editing=Editing()
    )
    sentence.words = sentence.words[:place]
    for part in (sentence, second):
        for own in part.words:
            own.deps = [
                (part.root if head is sentence.root else head, name) for head, name in own.deps
            ]
            if own.head is sentence.root:
                own.head = part.root
            elif own.head not in part.words:
                own.head = None
                own.open |= {"head", "deprel"}
        part.editing.first, part.has_edited_words = part.hashes(), True
    if name := sentence.comment("sent_id"):
        names = (f"{name}-{number}" for number in range(2, len(taken) + 3))
        second.set_comment("sent_id", next(own for own in names if own not in taken))
    second.set_comment(CORRECTED, "")
    return [sentence, second]


def join_sentences(first: Editable, second: Editable) -> None:
    """Add the second's words to the first. Its root is left to the parser if both have one."""
    has_root = any(own.head is first.root and "head" not in own.open for own in first.words)
    first.words[-1].nodes += second.root.nodes
    for word in second.words:
        word.deps = [
            (first.root if head is second.root else head, name) for head, name in word.deps
        ]
        if word.head is second.root:
            word.head = None if has_root else first.root
            word.open |= {"head", "deprel"} if has_root else set()
    first.words, first.has_edited_words = first.words + second.words, True
    first.editing.first += second.editing.first
    for line in second.comments:
        key, value = pair_of(line)
        if key == "sent_id":
            first.set_comment("joined_with", f"{first.comment('joined_with')} {value}".strip())
        elif key not in ("text", CORRECTED) and line not in first.comments and "newpar" not in line:
            if key and not key.startswith("newdoc"):
                first.set_comment(key, f"{first.comment(key)} {value}".strip())
            else:
                first.comments.append(line)


def _next(sentence: Editable, word: Word) -> Word:
    if word is sentence.words[-1]:
        raise InputError("This is the sentence's last word.")
    return sentence.words[sentence.words.index(word) + 1]


def _check_unbroken(token: Word) -> None:
    if " " in token["form"]:
        raise InputError("A multiword token cannot have a blank in it. Split the word instead.")


def _in_place_of(sentence: Editable, word: Word, forms: list[str]) -> list[Word]:
    pieces = [Word(open=set(GUESSABLE), token=word.token) for _ in forms]
    pieces[forms.index(max(forms, key=lambda form: sum(map(str.isalnum, form))))] = word
    for piece, form in zip(pieces, forms, strict=True):
        piece["form"] = form
    place = sentence.words.index(word)
    sentence.words[place : place + 1], sentence.has_edited_words = pieces, True
    return pieces


def _merged(sentence: Editable, first: Word, second: Word, form: str) -> Word:
    """The word that stays takes the other's dependents, and its cells where its own are open."""
    kept, lost = (second, first) if _is_under(first, second) else (first, second)
    for name in (kept.open - lost.open) - {"head", "deprel"}:
        kept[name] = lost[name]
        kept.open.discard(name)
    if {"head"} <= kept.open - lost.open and lost.head is not kept:
        kept.head, kept["deprel"] = lost.head, lost["deprel"]
        kept.open = (kept.open - {"head", "deprel"}) | (lost.open & {"deprel"})
    names = {part.partition("=")[0] for part in kept["misc"].split("|")}
    _add_to_misc(kept, [x for x in lost["misc"].split("|") if x.partition("=")[0] not in names])
    kept["form"], kept.nodes = form, first.nodes + second.nodes
    sentence.words.remove(lost)
    for word in sentence.ids():
        word.head = kept if word.head is lost else word.head
        pairs = ((kept if head is lost else head, name) for head, name in word.deps)
        word.deps = [pair for pair in pairs if pair[0] is not word]
    if _is_under(kept, kept):
        kept.head = None
        kept.open |= {"head", "deprel"}
    sentence.has_edited_words = True
    return kept


def _is_under(word: Word, other: Word) -> bool:
    seen: list[Word] = []
    while word.head and word.head not in seen:
        seen.append(word := word.head)
    return other in seen


def _dissolve(token: Word, word: Word) -> None:
    word.token, word["form"] = None, token["form"]
    _add_to_misc(word, _taken_spacing(token))


def _taken_spacing(word: Word) -> list[str]:
    """Remove and return what MISC says of the blanks around a token."""
    parts = word["misc"].split("|")
    word["misc"] = "|".join(part for part in parts if not SPACING.match(part)) or BLANK
    return [part for part in parts if SPACING.match(part)]


def _add_to_misc(word: Word, parts: list[str]) -> None:
    word["misc"] = "|".join(own for own in [word["misc"], *parts] if own != BLANK) or BLANK
