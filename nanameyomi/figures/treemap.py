"""The map: one tile for each branch of the current node, as a Plotly figure."""

import re
from typing import Any, NamedTuple

from clustering import ROOT
from language.width import display_width
from nanameyomi.analysis.selection import Selection
from nanameyomi.figures.colours import GREY, branch_colour, veil
from nanameyomi.figures.escaping import for_plotly
from nanameyomi.figures.names import name_and_test
from nanameyomi.figures.paging import page_of
from nanameyomi.messages import Translator

MAX_TILES = 14
# Shares of the map. Plotly shrinks a tile's text until it fits, so no tile is drawn too small
# to read, and only a large one lists further keywords.
_LEAST_AREA, _AREA_FOR_KEYWORDS = 0.06, 0.13
# Widths are counted in Latin letters, of which a Japanese character takes two.
_KEYWORDS_WIDTH, _NAME_WIDTH = 16, 10
_MAX_LINES, _MAX_LINES_IF_LARGE = 3, 6
_NEVER_FIRST = "[ァィゥェォッャュョぁぃぅぇぉっゃゅょー・]"  # on a line, in Japanese typesetting


class _Tile(NamedTuple):
    node: int  # opened by a click
    area: float
    colour: str
    lines: list[str]


def treemap(selection: Selection, node: int, text: Translator) -> dict[str, Any]:
    """Draw a tile for each branch of a node. A leaf has none, so it is shown among its siblings."""
    tiles = _tiles(selection, node, text)
    trace = {
        "type": "treemap",
        "ids": [str(tile.node) for tile in tiles],
        "parents": [""] * len(tiles),
        "values": [max(tile.area, _LEAST_AREA) for tile in tiles],
        "labels": [for_plotly(tile.lines[0]) for tile in tiles],
        "text": [*map(_markup, tiles)],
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


def _tiles(selection: Selection, node: int, text: Translator) -> list[_Tile]:
    tree = selection.tree
    branches = selection.branches(node) or (
        [ROOT] if node == ROOT else selection.branches(tree.parent(node))
    )
    page = page_of(branches.index(node) if node in branches else 0, len(branches), MAX_TILES)
    # One more branch can have the tile that would only say that there is one more.
    stop = page.stop + (len(branches) == page.stop + 1)
    shown = branches[page.start : stop]
    total = max(sum(map(tree.size, shown)), 1)
    tiles = []
    # A small tile after a large one is drawn as a sliver, and a search upsets the order by size.
    for branch in sorted(shown, key=lambda branch: (tree.is_rest(branch), -tree.size(branch))):
        (keyword, test), area = name_and_test(selection, branch, text), tree.size(branch) / total
        more = selection.snapshot.more_keywords(branch) if area >= _AREA_FOR_KEYWORDS else []
        lines = [keyword, test or _as_many_as_fit(more), text("n_articles", n=tree.size(branch))]
        tiles.append(_Tile(branch, area, branch_colour(selection.snapshot.tree, branch), lines))
    if later := branches[stop:]:
        size = text("n_articles", n=sum(map(tree.size, later)))
        tiles.append(_Tile(later[0], _LEAST_AREA, GREY, [text("later_tiles", n=len(later)), size]))
    return tiles


def _markup(tile: _Tile) -> str:
    """Write a tile's name, and as many of its last details as leave the name large enough."""
    name, *details = filter(None, tile.lines)
    n_lines = _MAX_LINES_IF_LARGE if tile.area >= _AREA_FOR_KEYWORDS else _MAX_LINES
    lines = _wrapped(name)
    if len(lines) > n_lines:
        lines[n_lines - 1 :] = ["…"]
    n_spare = n_lines - len(lines)
    kept = details[-n_spare:] if n_spare else []
    small = [f'<span style="font-size:11px">{for_plotly(line)}</span>' for line in kept]
    return "<br>".join([*(f"<b>{for_plotly(line)}</b>" for line in lines), *small])


def _wrapped(name: str) -> list[str]:
    """Break a name into short lines of even length. A Latin word stays whole."""
    if display_width(name) <= _NAME_WIDTH and "・" not in name:
        return [name]
    lines = []
    for word in re.findall(r"[^・ ]+・?", name):
        letters = word.rstrip("・")
        n_lines = 1 if word.isascii() else -(-display_width(letters) // _NAME_WIDTH)
        lines += re.findall(f".{{1,{-(-len(letters) // n_lines)}}}{_NEVER_FIRST}*", word)
    return lines


def _as_many_as_fit(keywords: list[str]) -> str:
    """Join as many of the keywords as fit on one short line."""
    line = ""
    for keyword in keywords:
        longer = f"{line} {keyword}".strip()
        if display_width(longer) <= _KEYWORDS_WIDTH:
            line = longer
    return line
