"""Draws a text's scores and lexical chains, and the precision-recall curves of a comparison."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from language.words import unwrap
from nanameyomi.figures.colours import PALETTE, SYMBOLS
from nanameyomi.figures.escaping import for_plotly
from nanameyomi.messages import Message, Translator
from nanameyomi.segments.scored_text import ScoredText
from segmentation import AnalysedText
from segmentation.measures import CURVE_SHARES
from segmentation.model import Cuts
from segmentation.presets import TOP_SHARE

Figure = dict[str, Any]

MAX_CHAINS = 14  # as many rows as the chart has room for
_HINT_LENGTH, _WORD_LENGTH = 24, 20  # characters of a sentence and of a word that are quoted
_MODEL_COLOUR, _ANSWER_COLOUR, _PLAIN_COLOUR, _GRID_COLOUR = (
    "#3f74c0",
    "#c2700a",
    "#a9adb5",
    "rgba(128,128,128,0.2)",
)


def score_chart(scored: ScoredText, point: int | None, text: Translator) -> Figure:
    """Draw a bar for each point, between the numbers of its two sentences."""
    analysed, scores, cuts, truth = scored.text, scored.scores, scored.cuts, scored.truth
    low, high = (scores.min(), scores.max()) if len(scores) else (0, 1)
    span = high - low or 1
    floor = low - 0.06 * span
    hints = [
        f"{score:+.2f}　{for_plotly(unwrap(analysed.speech_text(number))[:_HINT_LENGTH])}"
        for number, score in enumerate(scores, 1)
    ]
    bars = {
        "type": "bar",
        "x": (np.arange(len(scores)) + 1.5).tolist(),
        "y": (scores - floor).round(3).tolist(),
        "base": float(floor),
        "customdata": list(range(len(scores))),
        "marker": {"color": np.where(cuts, _MODEL_COLOUR, _PLAIN_COLOUR).tolist()},
        "hovertext": hints,
        "hoverinfo": "text",
    }
    layout = _layout(
        analysed,
        point,
        {
            "range": [floor, high + 0.36 * span],
            "title": {"text": text.of(Message("chart_score")), "font": {"size": 11}},
        },
    )
    if cuts.any() and not cuts.all():
        level = (scores[cuts].min() + scores[~cuts].max()) / 2
        line = {"color": _MODEL_COLOUR, "width": 1, "dash": "dot"}
        layout["shapes"].append(
            {
                "type": "line",
                "xref": "paper",
                "x0": 0,
                "x1": 1,
                "y0": level,
                "y1": level,
                "line": line,
            }
        )
    marks = _boundary_marks(cuts, truth, high + 0.1 * span, high + 0.26 * span)
    return {"data": [bars, *marks], "layout": layout | {"hovermode": "x", "bargap": 0.25}}


def chain_chart(scored: ScoredText, point: int | None, text: Translator) -> Figure:
    """Draw the longest chains in the order of their starts, dotted where they have gaps."""
    analysed, cuts, truth = scored.text, scored.cuts, scored.truth
    chains, table = analysed.chains, analysed.word_table
    shown = np.sort(np.argsort(-np.bincount(chains.chain), stable=True)[:MAX_CHAINS])
    names: list[str] = []
    spans: dict[str, list[float | None]] = {"x": [], "y": []}
    runs: dict[str, list[Any]] = {"x": [], "y": [], "hovertext": [], "customdata": []}
    for row, links in enumerate(np.flatnonzero(chains.chain == chain) for chain in shown):
        members = [
            for_plotly(table.spell(chains.word[link], chains.word_stop[link])[:_WORD_LENGTH])
            for link in links
        ]
        distinct = list(dict.fromkeys(members))
        names.append("・".join(distinct[:2]) + "…" * (len(distinct) > 2))
        sentences = chains.sentence[links].tolist()
        spans["x"] += [sentences[0] + 1, sentences[-1] + 1, None]
        spans["y"] += [row, row, None]
        for link, sentence, member in zip(links, sentences, members, strict=True):
            ends_run = chains.precedes_gap[link] or chains.ends[link]
            for values, value in zip(
                runs.values(), (sentence + 1, row, member, max(sentence - 1, 0)), strict=True
            ):
                values += [value, None] if ends_run else [value]
    axis = {
        "range": [max(len(shown), 1) - 0.5, -2.6],
        "tickvals": list(range(len(shown))),
        "ticktext": names,
    }
    layout = _layout(analysed, point, axis)
    line = {"color": _MODEL_COLOUR, "width": 1, "dash": "dot"}
    layout["shapes"] += [
        {"type": "line", "yref": "paper", "x0": x, "x1": x, "y0": 0, "y1": 0.85, "line": line}
        for x in (np.flatnonzero(cuts) + 1.5).tolist()
    ]
    if not len(shown):
        layout["annotations"] = [
            {
                "text": text.of(Message("no_chains")),
                "showarrow": False,
                "xref": "paper",
                "yref": "paper",
            }
        ]
    data = [
        {
            "mode": "lines",
            "line": {"color": _PLAIN_COLOUR, "width": 1, "dash": "dot"},
            "hoverinfo": "skip",
            **spans,
        },
        {
            "mode": "lines+markers",
            "line": {"color": "#3d8f7c", "width": 3},
            "hoverinfo": "text",
            **runs,
        },
    ]
    return {"data": [*data, *_boundary_marks(cuts, truth, -1.1, -2)], "layout": layout}


def _boundary_marks(
    cuts: Cuts, truth: Cuts | None, cut_level: float, truth_level: float
) -> list[Figure]:
    """Mark the model's cuts and the true boundaries, each in a row at the given height."""
    kinds = [
        (cuts, cut_level, "triangle-down", _MODEL_COLOUR),
        (truth, truth_level, "diamond", _ANSWER_COLOUR),
    ]
    return [
        {
            "mode": "markers",
            "x": (np.flatnonzero(marked) + 1.5).tolist(),
            "y": [level] * int(marked.sum()),
            "customdata": np.flatnonzero(marked).tolist(),
            "marker": {"symbol": symbol, "color": colour, "size": 9},
            "hoverinfo": "none",
        }
        for marked, level, symbol, colour in kinds
        if marked is not None
    ]


def _layout(analysed: AnalysedText, point: int | None, y_axis: Figure) -> Figure:
    """Make the axes that both charts of a text share, with the chosen point shaded."""
    axis = {
        "fixedrange": True,
        "zeroline": False,
        "gridcolor": _GRID_COLOUR,
        "tickfont": {"size": 11},
    }
    x_range = [0.5, len(analysed.sentences) + 0.5]
    selection = [
        {
            "type": "rect",
            "yref": "paper",
            "x0": x - 0.5,
            "x1": x + 0.5,
            "y0": 0,
            "y1": 1,
            "layer": "below",
        }
        | {"fillcolor": "rgba(63,116,192,0.2)", "line": {"width": 0}}
        for x in ([] if point is None else [point + 1.5])
    ]
    return {
        "xaxis": axis
        | {"range": x_range, "showgrid": False, "tickformat": "d"}
        | ({"dtick": 1} if analysed.n_points < 12 else {}),
        "yaxis": axis | y_axis | {"automargin": True},
        "margin": {"l": 44, "r": 6, "t": 2, "b": 20},
        "showlegend": False,
        "shapes": selection,
    }


def curve_chart(curves: Mapping[str, list[list[float]]], text: Translator) -> Figure:
    """Draw each method's recall and precision as more points are output.

    The mark for the top fifth, which the paper reports, is larger than the others.
    """
    data = [
        {
            "name": for_plotly(name),
            "mode": "lines+markers",
            "x": recall,
            "y": precision,
            "line": {"color": PALETTE[number % len(PALETTE)], "width": 1.5},
            "marker": {
                "symbol": SYMBOLS[number % len(SYMBOLS)],
                "size": [13 if share == TOP_SHARE else 6 for share in CURVE_SHARES],
            },
            "hovertext": [
                text.of(Message("curve_share", {"share": share})) for share in CURVE_SHARES
            ],
            "hovertemplate": "%{hovertext}<br>%{x:.2f}, %{y:.2f}",
        }
        for number, (name, (recall, precision)) in enumerate(curves.items())
    ]
    axis = {"automargin": True, "fixedrange": True, "gridcolor": _GRID_COLOUR}
    layout = {
        "xaxis": {"title": {"text": text.of(Message("figure_recall"))}, "range": [0, 1.02]} | axis,
        "yaxis": {"title": {"text": text.of(Message("figure_precision"))}, "rangemode": "tozero"}
        | axis,
        "margin": {"t": 10, "b": 10},
        "showlegend": True,
    }
    return {"data": data, "layout": layout}
