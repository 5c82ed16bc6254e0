"""The co-occurrence network, laid out so that no two labels touch, and the frequency table."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from language.width import display_width
from nanameyomi.analysis.comparing.groups import Population
from nanameyomi.analysis.comparing.network import WordNetwork, find_network
from nanameyomi.errors import UserError
from nanameyomi.figures.colours import GREY, PALETTE, veil
from nanameyomi.figures.comparing.exhibit import (
    HIDDEN_AXIS,
    LEAST_WIDTH,
    Exhibit,
    ExhibitTable,
    ListedText,
    clipped,
    percent,
)
from nanameyomi.figures.escaping import for_plotly
from nanameyomi.messages import Translator

Points = NDArray[np.float64]

# The layout is in pixels of the smallest figure that is drawn. A larger one only adds room.
_SIZE = np.array([LEAST_WIDTH, 460])
_GRID_STEP, _LABEL_GAP = 6, (22, 18)
_LEAST_TEXT_SIZE, _MOST_TEXT_SIZE, _LABEL_WIDTH = 12, 18, 16
_LETTER_WIDTH, _LINE_HEIGHT = 0.6, 1.3  # for each pixel of a text's size
# In the layout, a link between communities counts as this many within one.
_BETWEEN_COMMUNITIES = 2
_CLICKABLE_POINTS = (0.3, 0.4, 0.5, 0.6, 0.7)  # along a line, which Plotly cannot itself report


def frequency_records(network: WordNetwork, n_articles: int) -> Iterator[dict[str, Any]]:
    """Give a line for each common word. Communities count from 1, and 0 is none."""
    communities = _communities(network)
    for place, word in enumerate(network.words):
        yield {
            "term": word.word,
            "n_articles": word.n_articles,
            "share": word.n_articles / n_articles,
            "n_occurrences": word.n_occurrences,
            "community": communities.get(place, -1) + 1,
        }


def link_records(network: WordNetwork) -> Iterator[dict[str, Any]]:
    for one, other, n_articles, jaccard in network.links:
        names = {"term": network.words[one].word, "other": network.words[other].word}
        yield names | {"n_articles": n_articles, "jaccard": jaccard}


def word_graph(population: Population, text: Translator) -> Exhibit:
    """Draw the words as boxes in their communities' colours, and list the commonest below."""
    network = find_network(population)
    if not network.words:
        raise UserError("no_words")
    exhibit = Exhibit(text("network_title"), lines=[text("network_marks")])
    exhibit.numbers = [*frequency_records(network, len(population)), *link_records(network)]
    conditions = [population.term_condition(word.term) for word in network.words]
    rows = []
    for word, condition in zip(network.words, conditions, strict=True):
        # A word's place among the words is also its place among the targets.
        name = ListedText(word.word, exhibit.link([condition], word.n_articles))
        figures = (
            f"{word.n_articles:,}",
            percent(word.n_articles / len(population)),
            f"{word.n_occurrences:,}",
        )
        rows.append([[name], *([ListedText(figure)] for figure in figures)])
    headings = [
        text(key)
        for key in ("dimension_word", "heading_articles", "heading_share", "heading_occurrences")
    ]
    exhibit.listings.append(ExhibitTable(text("commonest_words"), headings, rows))
    if not network.links:
        exhibit.lines, exhibit.warnings = [], [text("no_word_links")]
        return exhibit

    boxes, centres = _boxes(network, text)
    strongest, traces = network.links[0].jaccard, []
    for link, record in zip(network.links, link_records(network), strict=True):
        start, end = centres[link.one], centres[link.other]
        x, y = (start + np.outer([0, *_CLICKABLE_POINTS, 1], end - start)).round(1).T.tolist()
        target = exhibit.link([conditions[link.one], conditions[link.other]], link.n_articles)
        traces.append(
            {
                "type": "scatter",
                "mode": "lines",
                "x": x,
                "y": y,
                "customdata": [target] * len(x),
                "hovertext": for_plotly(text("link_hint", **record)),
                "hoverinfo": "text",
                "line": {"color": veil(GREY, 0.7), "width": 0.6 + 3 * link.jaccard / strongest},
            }
        )
    layout = {
        "annotations": boxes,
        "xaxis": HIDDEN_AXIS | {"range": [0, int(_SIZE[0])]},
        "yaxis": HIDDEN_AXIS | {"range": [0, int(_SIZE[1])]},
        "hovermode": "closest",
        "showlegend": False,
        "margin": dict.fromkeys("tlrb", 0),
    }
    exhibit.figure = {"data": traces, "layout": layout, "least_size": _SIZE.tolist()}
    return exhibit


def _communities(network: WordNetwork) -> dict[int, int]:
    return {word: number for number, members in enumerate(network.communities) for word in members}


def _boxes(
    network: WordNetwork, text: Translator
) -> tuple[list[dict[str, Any]], dict[int, Points]]:
    """Make the linked words' labels, and give their centres. Commoner words are placed first."""
    communities, wishes = _communities(network), _ideal_places(network)
    grid = np.mgrid[0 : _SIZE[0] : _GRID_STEP, 0 : _SIZE[1] : _GRID_STEP].reshape(2, -1).T
    most = max(network.words[place].n_articles for place in wishes)
    boxes, centres, taken = [], {}, list[tuple[Points, Points]]()
    for place in sorted(wishes):
        word = network.words[place]
        label = clipped(word.word, _LABEL_WIDTH)
        size = round(
            _LEAST_TEXT_SIZE + (_MOST_TEXT_SIZE - _LEAST_TEXT_SIZE) * word.n_articles / most
        )
        half = (
            size * np.array([_LETTER_WIDTH * display_width(label), _LINE_HEIGHT]) + _LABEL_GAP
        ) / 2
        centres[place] = _nearest_free(grid, wishes[place], half, taken)
        taken.append((centres[place], half))
        colour = PALETTE[communities[place] % len(PALETTE)]
        boxes.append(
            {
                "text": for_plotly(label),
                "name": str(place),
                "x": float(centres[place][0]),
                "y": float(centres[place][1]),
                "hovertext": text("n_articles", n=word.n_articles),
                "font": {"size": size},
                "bgcolor": veil(colour, 0.3),
                "bordercolor": colour,
                "borderpad": 2,
                "showarrow": False,
                "captureevents": True,
            }
        )
    return boxes, centres


def _nearest_free(
    grid: NDArray[np.int64], wish: Points, half: Points, taken: list[tuple[Points, Points]]
) -> Points:
    """Find the nearest grid point at which a box is inside the figure and touches no other."""
    x, y = grid.T
    distances = (x - wish[0]) ** 2 + (y - wish[1]) ** 2
    distances[
        (x < half[0]) | (x > _SIZE[0] - half[0]) | (y < half[1]) | (y > _SIZE[1] - half[1])
    ] = np.inf
    by_cell = distances.reshape(-1, len(range(0, _SIZE[1], _GRID_STEP)))
    for centre, other_half in taken:
        low = np.maximum((centre - half - other_half) // _GRID_STEP + 1, 0).astype(int)
        high = np.ceil((centre + half + other_half) / _GRID_STEP).astype(int)
        by_cell[low[0] : high[0], low[1] : high[1]] = np.inf
    return np.asarray(grid[np.argmin(distances)], np.float64)


def _ideal_places(network: WordNetwork) -> dict[int, Points]:
    """Lay the graph out by Kamada and Kawai's method, and spread it over the whole figure."""
    import networkx  # which takes longer to import than most commands run

    communities, graph = _communities(network), networkx.Graph()
    graph.add_nodes_from(communities)  # so that each community starts out together
    for one, other, *_ in network.links:
        is_within = communities[one] == communities[other]
        graph.add_edge(one, other, weight=1 if is_within else _BETWEEN_COMMUNITIES)
    paths = dict(networkx.all_pairs_dijkstra_path_length(graph))
    # Words with no path between them are set a moderate way apart, or they would fly to the edges.
    apart = len(graph) ** 0.5
    distances = {
        one: {other: min(paths[one].get(other, apart), 1.5 * apart) for other in graph}
        for one in graph
    }
    points = np.array([*networkx.kamada_kawai_layout(graph, dist=distances).values()])
    points -= points.min(axis=0)
    scaled = points / np.maximum(points.max(axis=0), 1e-9)
    # Halfway to their ranks, the points fill the corners and thin out in the middle.
    ranks = points.argsort(axis=0).argsort(axis=0) / (len(points) - 1)
    return dict(zip(graph, (0.04 + 0.92 * (scaled + ranks) / 2) * _SIZE, strict=True))
