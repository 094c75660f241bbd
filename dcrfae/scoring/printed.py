"""What `dcrfae evaluate` prints."""

from typing import Any

from dcrfae.scoring.accuracy import LENGTH_LIMITS
from dcrfae.scoring.tables import cell, table

_FEW_SENTENCES = 30


def evaluation(figures: dict[str, Any]) -> str:
    """Format the figures of `figures_of` or `aligned_figures` as text."""
    if "aligned" in figures:
        return _aligned(figures)
    sides = {"system": figures}
    if "baseline" in figures:
        sides["baseline"] = figures["baseline"]
    rows = {}
    for name, side in sides.items():
        if side["runs"] == 1:
            rows[name] = side
        else:
            rows |= {f"{name}, {side['runs']} seeds": side, f"  std of {name}": side["std"]}
    directed = {name: {key: row[key] for key in LENGTH_LIMITS} for name, row in rows.items()}
    others = {name: {"undirected": r["undirected"], "NED": r["ned"]} for name, r in rows.items()}
    parts = [
        table("directed (%)", directed),
        _summary(figures),
        table("any direction (%)", others),
        table("brackets (%)", {name: row["brackets"] for name, row in rows.items()}),
        table("sentence length", figures["by_sentence_length"]),
        table("gold arc length", figures["by_arc_length"]),
        table("head tag", figures["by_head_tag"]),
        *_by_relation(figures),
        *_official(figures),
        *_labelled(figures, rows),
    ]
    if "difference" in figures:
        parts += _comparison(figures["difference"], sides)
    return "\n\n".join(parts)


def _by_relation(figures: dict[str, Any]) -> list[str]:
    return [table("relation", figures["by_relation"])] if figures["by_relation"] else []


def _official(figures: dict[str, Any]) -> list[str]:
    """Format the shared task's figures, if there are any."""
    columns = {"gold words": figures["official"], "from text": figures.get("from_text")}
    columns = {heading: own for heading, own in columns.items() if own}
    names = dict.fromkeys(name for own in columns.values() for name in own if own[name])
    rows = {n: {h: own[n] and own[n]["f1"] for h, own in columns.items()} for n in names}
    note = "These count punctuation, as the CoNLL 2018 scorer does."
    if "from text" in columns:
        note += " From text, the model is given only the gold file's running text."
    return [f"{table('official F1 (%)', rows)}\n{note}"] if rows else []


def _labelled(figures: dict[str, Any], rows: dict[str, Any]) -> list[str]:
    """Format the labelled scores, in only the columns that some system has."""
    keys = [key for key in ("las", "upos") if any(row[key] is not None for row in rows.values())]
    if not keys:
        return []
    cells = {name: {"uas": r["all"]} | {key: r[key] for key in keys} for name, r in rows.items()}
    parts = [table("all lengths (%)", cells)]
    if figures["las_with_subtypes"] != figures["las"]:
        whole = cell(figures["las_with_subtypes"])
        parts.append(f"LAS ignores subtypes. On whole relations, such as nmod:poss, it is {whole}")
    if "las" in keys and (unknown := figures["unknown_relations"]):
        parts.append(f"LAS leaves out {unknown:,} of the words, whose gold relation is not known")
    return parts


def _aligned(figures: dict[str, Any]) -> str:
    rows = {name: row for name, row in figures["aligned"].items() if row}
    note = (
        "The system has its own sentences or words, so they are aligned with the gold ones by "
        f"their characters; {figures['words']:,} gold words scored in {figures['sentences']:,} "
        "sentences"
    )
    if unknown := figures["unknown_heads"]:
        note += f", leaving out {unknown:,} whose gold head is not known"
    if not figures["punctuation"]:
        rows = {n: row | {"official F1": figures["official"][n]["f1"]} for n, row in rows.items()}
        note += (
            ".\nFrom 'words' down, punctuation is left out. The last column counts it, as the "
            "CoNLL 2018 scorer and punctuation=true do."
        )
    return "\n\n".join([*_by_relation(figures), table("aligned (%)", rows), note])


def _summary(figures: dict[str, Any]) -> str:
    limit, unknown = figures["max_length"], figures["unknown_heads"]
    return (
        f"Undirected accuracy {cell(figures['undirected'])}, complete match "
        f"{cell(figures['complete_match'])}; {figures['words']:,} words scored in "
        f"{figures['sentences']:,} sentences"
        + (f" of at most {limit} words" if limit else "")
        + (f", leaving out {unknown:,} whose gold head is not known" if unknown else "")
    )


def _comparison(difference: dict[str, Any], sides: dict[str, Any]) -> list[str]:
    limits = {name: row for name, row in difference["by_limit"].items() if row}
    if "las" in difference:
        limits["las"] = difference["las"]
    rows = {
        name: {
            "points": f"{row['gain']:+.2f}",
            "95% from": f"{row['low']:+.2f}",
            "to": f"{row['high']:+.2f}",
            "p": f"{row['p']:.3f}" if row["p"] >= 0.001 else "<0.001",
            "sentences": row["sentences"],
        }
        for name, row in limits.items()
    }
    single = [name for name, side in sides.items() if side["runs"] == 1]
    drawn = "sentences" if len(single) == 2 else "sentences, and over seeds"
    lines = [
        "System minus baseline: {all:+.2f} points, 95% interval {low:+.2f} to {high:+.2f} ".format(
            **difference
        )
        + f"(paired bootstrap over {drawn})"
    ]
    if single:
        who = "each side" if len(single) == 2 else f"the {single[0]}"
        lines.append(
            f"Seeds are not covered: {who} is a single file or seed, and another seed of it may "
            "fall far outside these intervals. To cover them, compare two folders of several seeds."
        )
    if any(row["sentences"] < _FEW_SENTENCES for row in limits.values()):
        lines.append(
            f"With fewer than {_FEW_SENTENCES} sentences, an interval may be much too narrow."
        )
    return [table("difference", rows), "\n".join(lines)]
