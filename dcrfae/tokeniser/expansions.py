"""The words of a multiword token that is not spelled as they are, such as French `du`."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from dcrfae.corpus.spacing import Token
from dcrfae.corpus.words import shared_beginning
from dcrfae.tokeniser.examples import pieces_of

_ENDINGS = 3, 2, 1  # the lengths of a piece's ending that can predict how it is rewritten


@dataclass(frozen=True)
class Expansions:
    """A token comes cut into pieces. Each table has what is most often true in the annotation."""

    of_tokens: dict[str, list[str]]  # by the token's pieces, with tabs between them
    # By a piece or its ending, with its place in the token: the characters to drop, and to add.
    of_pieces: dict[str, list[str]]

    @classmethod
    def fit(cls, tokens: Iterable[Token]) -> Self:
        whole, parts = (defaultdict[str, Counter[tuple[str, ...]]](Counter) for _ in range(2))
        for token in tokens:
            pieces, words = ([x.lower() for x in own] for own in (pieces_of(token), token.words))
            whole["\t".join(pieces)][tuple(words if len(words) > 1 else pieces)] += 1
            for place, piece in enumerate(pieces if len(pieces) > 1 else ()):
                stem = len(shared_beginning(piece, words[place]))
                for key in _keys(piece, place, len(pieces)):
                    parts[key][piece[stem:], words[place][stem:]] += 1
        of_tokens, of_pieces = (
            {key: list(counts.most_common(1)[0][0]) for key, counts in table.items()}
            for table in (whole, parts)
        )
        if not any(map(any, of_pieces.values())):
            of_pieces = {}
        for key, counts in parts.items():  # one sighting of an ending is no rule
            if key.startswith("-") and key in of_pieces and max(counts.values()) < 2:
                del of_pieces[key]
        own = cls({}, of_pieces)
        others = {
            k: words for k, words in of_tokens.items() if own.words_of(k.split("\t")) != words
        }
        return cls(others, of_pieces)

    def words_of(self, pieces: list[str]) -> list[str]:
        if not self.of_tokens and (len(pieces) == 1 or not self.of_pieces):
            return pieces
        small = [piece.lower() for piece in pieces]
        if (words := self.of_tokens.get("\t".join(small))) is None:
            if len(pieces) == 1:
                return pieces
            words = [self._rewritten(piece, n, len(pieces)) for n, piece in enumerate(small)]
        form = "".join(pieces)
        if words == small:
            return pieces
        if len(form) > 1 and form.isupper():
            return [word.upper() for word in words]
        first = words[0].capitalize() if form[0].isupper() else words[0]
        return [pieces[0] if words[0] == small[0] else first, *words[1:]]

    def _rewritten(self, piece: str, place: int, count: int) -> str:
        for key in _keys(piece, place, count):
            if (rule := self.of_pieces.get(key)) and piece.endswith(rule[0]):
                return piece.removesuffix(rule[0]) + rule[1] or piece
        return piece


def _keys(piece: str, place: int, count: int) -> list[str]:
    """List the keys of `of_pieces`, from the most particular on."""
    where = "last" if place == count - 1 else "inner" if place else "first"
    return [f"={piece}\t{where}", *(f"-{piece[-n:]}\t{where}" for n in _ENDINGS if len(piece) > n)]
