"""The fields of a header in today's format.

Every file is checked against them when it is written and read. So a new field of a dataclass
cannot slip into the format: it needs a line here, a migration and new fixtures.
"""

from typing import Any

_NUMBER = int | float

_PRIOR = {
    "name": str,
    "match": str,
    "rules": dict,
    "weight": _NUMBER,
    "at_parse": bool,
    "parse_scale": _NUMBER,
    "preferences": list,
    "leaves": dict,
    "sides": _NUMBER,
    "length": _NUMBER,
    "log_length": _NUMBER,
    "punctuation": _NUMBER,
    "coordination": _NUMBER,
    "function_word": _NUMBER,
    "punctuation_free": list,
    "conjunctions": list,
    "unlike_conjuncts": _NUMBER,
    "terms": dict,
}
_FIXED = {"prior": _PRIOR}
_DMV = _FIXED | {"smoothing": _NUMBER}
_CRF = _FIXED | {
    "encoder": str,
    "encoder_options": dict,
    "templates": list,
    "distance_bins": list,
    "hash_bits": int | None,
}
_STRUCTURES = {
    "crf_autoencoder": _CRF
    | _DMV
    | {"decoder_bins": list | None, "valence": bool, "scale": _NUMBER},
    "convex_mst": _CRF,
    "supervised": _CRF,
    "dmv": _DMV,
    "neural_dmv": _DMV,
    "viterbi_dmv": _DMV | {"lexicon": list},
    "universal": _FIXED
    | {
        "width": int,
        "vocabulary": list,
        "relations": {
            "names": list,
            "of_roots": list,
            "of_others": list,
            "of_marks": str,
            "rules": dict,
        },
        "decoder_weight": _NUMBER,
        "calibration": list,
        "from_words": bool,
        "vectors": int,
    },
    "left_chain": _FIXED,
    "right_chain": _FIXED,
    "rules": _FIXED,
}
_OWN_MODEL = _FIXED | {"options": dict}

_CLASSIFIER = {
    "scheme": str,
    "learned": dict,
    "named": dict,
    "universal": {"own": dict, "built_in": dict},
    "inventory": {
        "names": list,
        "universal": list,
        "groups": list,
        "leaves": list,
        "sides": list,
        "orders": dict,
        "endings": list,
    },
    "stand_ins": dict,
    "punctuation": list,
    "orthography": {"language": str, "letters": str, "stops": str, "joiners": str},
    "tagger": dict | None,
    "probe": str | None,  # the name of its pretrained encoder
}
_TAGGER = {"names": list, "classes": dict, "scale": list, "order": list}
_MODEL = {
    "kind": str,
    "model": str,
    "classifier": _CLASSIFIER,
    "decoding": {"projective": bool, "minimum_risk": bool, "constraint": str},
    "annotated": list,  # fingerprints of the sentences that it was given as annotated
    "settings": dict,  # how it was trained; parsing does not read it
}
_CHECKPOINT = {"kind": str, "settings": dict, "history": list}


def check(header: dict[str, Any]) -> None:
    """Raises ValueError unless it has just the fields of its kind."""
    if header.get("kind") == "checkpoint":
        _check(header, _CHECKPOINT, "checkpoint")
    else:
        structure = _STRUCTURES.get(header.get("model", ""), _OWN_MODEL)
        _check(header, _MODEL | {"structure": structure}, "model")
        if (tagger := header["classifier"]["tagger"]) is not None:
            _check(tagger, _TAGGER, "model.classifier.tagger")


def _check(value: Any, expected: Any, place: str) -> None:
    if not isinstance(expected, dict):
        if not isinstance(value, expected):
            raise ValueError(f"{place} must be {expected}")
    elif not isinstance(value, dict) or value.keys() != expected.keys():
        raise ValueError(f"{place} must have the fields {', '.join(expected)}")
    else:
        for name, own in expected.items():
            _check(value[name], own, f"{place}.{name}")
