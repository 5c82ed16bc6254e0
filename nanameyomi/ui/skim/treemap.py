"""The map: one tile for each branch of the current node, as a Plotly figure."""

import re
import textwrap
from typing import Any, NamedTuple

from clustering import ROOT
from language.width import display_width
from nanameyomi.ui.common.colours import GREY, veil
from nanameyomi.ui.common.escaping import for_plotly
from nanameyomi.ui.common.labels import Labels, page_of

MAX_TILES = 14
# Shares of the map. Plotly shrinks a tile's text until it fits, so no tile is drawn too small
# to read, and only a large one lists further keywords.
_LEAST_AREA, _AREA_FOR_KEYWORDS = 0.06, 0.085
# In Latin letters.
_KEYWORDS_WIDTH, _NAME_WIDTH, _MAX_NAME_LINES = 16, 10, 3


class _Tile(NamedTuple):
    node: int  # opened by a click
    area: float
    colour: str
    lines: list[str]


def treemap(labels: Labels, node: int) -> dict[str, Any]:
    """A leaf is shown among its siblings."""
    tiles = _tiles(labels, node)
    trace = {
        "type": "treemap",
        "ids": [str(tile.node) for tile in tiles],
        "parents": [""] * len(tiles),
        "values": [max(tile.area, _LEAST_AREA) for tile in tiles],
        "labels": [for_plotly(tile.lines[0]) for tile in tiles],
        "text": [_markup(*filter(None, tile.lines)) for tile in tiles],
        "textinfo": "text",
        "hoverinfo": "none",
        "textposition": "middle center",
        "textfont": {"size": 15},
        "marker": {
            "colors": [veil(tile.colour, 0.55 if tile.node == node else 0.28) for tile in tiles],
            "cornerradius": 4,
            "pad": dict.fromkeys("tlrb", 0),
            "line": {"width": [3 * (tile.node == node) for tile in tiles], "color": GREY},
        },
        "tiling": {"pad": 3},
        "sort": False,
        "pathbar": {"visible": False},
        "root": {"color": "rgba(0,0,0,0)"},
    }
    return {"data": [trace], "layout": {"margin": dict.fromkeys("tlrb", 2)}}


def _tiles(labels: Labels, node: int) -> list[_Tile]:
    tree, text = labels.selection.tree, labels.text
    branches = labels.branches(node) or (
        [ROOT] if node == ROOT else labels.branches(tree.parent(node))
    )
    page = page_of(branches.index(node) if node in branches else 0, len(branches), MAX_TILES)
    shown = branches[page.start : page.stop]
    total = max(sum(map(tree.size, shown)), 1)
    tiles = []
    for branch in shown:
        (keyword, test), area = labels.name_and_test(branch), tree.size(branch) / total
        more = labels.snapshot.more_keywords(branch) if area >= _AREA_FOR_KEYWORDS else []
        lines = [keyword, test or _as_many_as_fit(more), text("n_articles", n=tree.size(branch))]
        tiles.append(_Tile(branch, area, labels.colour(branch), lines))
    if later := branches[page.stop :]:
        size = text("n_articles", n=sum(map(tree.size, later)))
        # To scale, it would squeeze out the branches on show.
        tiles.append(_Tile(later[0], 0.12, GREY, [text("later_branches", n=len(later)), size]))
    return tiles


def _markup(name: str, *details: str) -> str:
    small = [f'<span style="font-size:11px">{for_plotly(line)}</span>' for line in details]
    return "<br>".join([*(f"<b>{for_plotly(line)}</b>" for line in _wrapped(name)), *small])


def _wrapped(name: str) -> list[str]:
    """In short lines of even length. A Latin word stays whole."""
    if display_width(name) <= _NAME_WIDTH:
        return [name]
    lines = []
    for word in re.findall(r"[^・ ]+・?", name):
        n_lines = 1 if word.isascii() else -(-display_width(word.rstrip("・")) // _NAME_WIDTH)
        lines += textwrap.wrap(word, -(-len(word) // n_lines))
    return lines if len(lines) <= _MAX_NAME_LINES else [*lines[: _MAX_NAME_LINES - 1], "…"]


def _as_many_as_fit(keywords: list[str]) -> str:
    """Keywords for one short line."""
    line = ""
    for keyword in keywords:
        longer = f"{line} {keyword}".strip()
        if display_width(longer) <= _KEYWORDS_WIDTH:
            line = longer
    return line
