"""Keeps the generated parts of a page of the manual up to date."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dcrfae.core.files import write_text


def fill(page: Path, name: str, content: str) -> None:
    """Replace what stands between the two marks of `name`; a page without them gets it last."""
    text = page.read_text(encoding="utf-8") if page.exists() else ""
    opening, closing = f"<!-- {name} -->", "<!-- end -->"
    block = f"{opening}\n{content}\n{closing}"
    pattern = f"{re.escape(opening)}.*?{closing}"
    text, found = re.subn(pattern, lambda _: block, text, flags=re.DOTALL)
    write_text(page, text if found else f"{text}\n## {name}\n\n{block}\n")


def spread(seeds: NDArray[np.float64]) -> str:
    """Mean and standard deviation; the mean alone where all seeds agree."""
    if np.isnan(seeds).any():
        return ""
    return f"{seeds.mean():.1f}" + (f" ±{seeds.std(ddof=1):.1f}" if np.ptp(seeds) else "")
