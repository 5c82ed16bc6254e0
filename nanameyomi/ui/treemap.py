"""The map: one tile for each branch of the current node, as a Plotly figure."""

from typing import Any

from clustering import ROOT
from nanameyomi.ui.escaping import for_plotly
from nanameyomi.ui.labels import GREY, Labels, page_of, tint

MAX_TILES = 24
INK = "#1d2026"


def treemap(labels: Labels, node: int) -> dict[str, Any]:
    """A leaf is shown among its siblings. Each tile's id is the node that a click opens."""
    tree, text = labels.corpus.tree, labels.text
    branches = tree.branches(node) or (
        tree.branches(tree.parent(node)) if node != ROOT else range(1)
    )
    page = page_of(branches.index(node) if node in branches else 0, len(branches), MAX_TILES)
    shown = branches[page.start : page.stop]

    names = [labels.name(branch) for branch in shown]
    counts = [tree.size(branch) for branch in shown]
    details = [" ".join(labels.more_keywords(branch)[:2]) for branch in shown]
    targets, areas = list(shown), list(counts)
    colours = [tint(labels.colour(branch), 0.55 if branch == node else 0.28) for branch in shown]
    if later := branches[page.stop :]:
        names.append(text("later_branches", n=len(later)))
        counts.append(sum(map(tree.size, later)))
        details.append("")
        targets.append(later[0])
        areas.append(sum(areas) // 8 + 1)  # to scale, it would squeeze out the branches on show
        colours.append(tint(GREY, 0.2))

    names, details = list(map(for_plotly, names)), list(map(for_plotly, details))
    sizes = [text("n_articles", n=count) for count in counts]
    small = '<span style="font-size:11px">{}</span>'.format
    trace = {
        "type": "treemap",
        "ids": list(map(str, targets)),
        "parents": [""] * len(targets),
        "values": areas,
        "labels": names,
        "text": [
            "<br>".join([f"<b>{name}</b>", *map(small, filter(None, [detail, size]))])
            for name, detail, size in zip(names, details, sizes, strict=True)
        ],
        "textinfo": "text",
        "hoverinfo": "text",
        "textposition": "middle center",
        "textfont": {"size": 16, "color": INK},
        "marker": {
            "colors": colours,
            "cornerradius": 4,
            "pad": dict.fromkeys("tlrb", 0),
            "line": {"width": [2 * (target == node) for target in targets], "color": INK},
        },
        "tiling": {"pad": 3, "squarifyratio": 1.5},
        "sort": False,
        "pathbar": {"visible": False},
        "root": {"color": "rgba(0,0,0,0)"},
    }
    return {"data": [trace], "layout": {"margin": dict.fromkeys("tlrb", 2)}}
