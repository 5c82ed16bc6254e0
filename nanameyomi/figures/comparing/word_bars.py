"""Distinctive words as bars: a panel for each group, with the other side's share in grey."""

from collections.abc import Iterator
from typing import Any

from nanameyomi.analysis.comparing.distinctive import (
    ComparedGroup,
    Contrast,
    DistinctiveWord,
    against_rest,
    both_ways,
)
from nanameyomi.analysis.comparing.examples import ExampleSentence, find_examples
from nanameyomi.analysis.comparing.groups import Grouping, Population
from nanameyomi.errors import UserError
from nanameyomi.figures.colours import GREY, PALETTE, veil
from nanameyomi.figures.comparing.exhibit import (
    HIDDEN_AXIS,
    LEAST_WIDTH,
    Exhibit,
    ExhibitTable,
    ListedText,
    dimension_name,
    percent,
    plotly_label,
    require_several,
)
from nanameyomi.figures.escaping import for_plotly
from nanameyomi.messages import Translator

_PANELS_A_PAGE, _MAX_ACROSS = 9, 3
_WORDS_A_PANEL = {1: 15, 2: 9, 3: 7}  # by the number of panels above one another
_LINE_HEIGHT = 18  # pixels
# Shares of a panel's width: where the bars start, and the longest of them.
_BAR_START, _BAR_LENGTH = 0.44, 0.32
_LETTERS_ACROSS = 54  # that the labels of the panels beside one another have room for in all
_MAX_THINGS, _MAX_SAID = 12, 6

LabelledWords = list[tuple[str, DistinctiveWord]]


def word_record(contrast: Contrast, word: DistinctiveWord) -> dict[str, Any]:
    """Give a word's counts and shares on both sides, and its G²."""
    return {
        "value": contrast.group.label,
        "term": word.word,
        "n_articles": word.n_articles,
        "n_others": word.n_others,
        "share": word.n_articles / contrast.group.size,
        "share_others": word.n_others / contrast.other.size,
        "score": round(word.score, 2),
    }


def word_bars(
    population: Population,
    grouping: Grouping,
    pair: tuple[str, str],
    page: int,
    text: Translator,
    *,
    opinions: bool,
) -> Exhibit:
    """Draw groups A and B against each other or, if there is no A, each group against the rest.

    With `opinions`, the bars are of what is said of things, and of no other words.
    """
    require_several(grouping, text)
    name = dimension_name(grouping.dimension, text)
    exhibit = Exhibit(text("opinions_title" if opinions else "words_title", name=name))
    exhibit.lines.append(text("word_bars_pair" if pair[0] else "word_bars_each"))
    if pair[0]:
        contrasts = both_ways(population, grouping, *pair)
        a, b = (_group_name(contrast.group, text) for contrast in contrasts)
        exhibit.title = text("pair_title", title=exhibit.title, a=a, b=b)
        exhibit.lines += (
            [text("counted_for_first", name=a)] if grouping.overlaps and pair[1] else []
        )
    else:
        shown = exhibit.page("page", grouping, page, _PANELS_A_PAGE, text)
        contrasts = [*against_rest(population, grouping, shown)]
    n_down = -(-len(contrasts) // _MAX_ACROSS)
    n_words = _WORDS_A_PANEL[n_down]
    panels = [(contrast, _labelled(contrast, n_words, opinions)) for contrast in contrasts]
    if not any(words for _, words in panels):
        raise UserError("no_distinctive_words")
    exhibit.numbers = [
        word_record(contrast, word) | {"value": _group_name(contrast.group, text)}
        for contrast, words in panels
        for _, word in words
    ]
    _draw(exhibit, population, panels, n_down, text)
    if pair[0]:
        exhibit.listings += filter(
            None, (_said_of_things(exhibit, population, contrast, text) for contrast in contrasts)
        )
        exhibit.listings += [
            _with_examples(exhibit, population, *panel, text) for panel in panels if panel[1]
        ]
    else:
        exhibit.warnings += [
            text("empty_group", name=contrast.group.label)
            for contrast in contrasts
            if not contrast.group.size
        ]
    return exhibit


def _group_name(group: ComparedGroup, text: Translator) -> str:
    return group.label or text("all_others")


def _labelled(contrast: Contrast, n: int, opinions: bool) -> LabelledWords:
    """Take the best words, or the best opinions with those about one thing together."""
    if not opinions:
        return [(word.word, word) for word in contrast.words(n)]
    found = [
        (f"{thing} → {what}", word)
        for thing, said in contrast.opinions().items()
        for what, word in said
    ]
    best = sorted(found, key=lambda pair: -pair[1].score)[:n]
    return [pair for pair in found if pair in best]


def _links(
    exhibit: Exhibit, population: Population, contrast: Contrast, word: DistinctiveWord
) -> tuple[int, int]:
    """Link to the articles that have a word, in the group and on the other side."""
    has_word = population.term_condition(word.term)
    return (
        exhibit.link((*contrast.group.conditions, has_word), word.n_articles),
        exhibit.link((*contrast.other.conditions, has_word), word.n_others),
    )


def _draw(
    exhibit: Exhibit,
    population: Population,
    panels: list[tuple[Contrast, LabelledWords]],
    n_down: int,
    text: Translator,
) -> None:
    """Draw all the panels on one pair of axes, in which a panel is 1 wide and a word 1 high."""
    n_across, height = -(-len(panels) // n_down), _WORDS_A_PANEL[n_down] + 1.6
    width, size = _LETTERS_ACROSS // n_across, 14 if n_down == 1 else 12
    scale = _BAR_LENGTH / max(record["share"] for record in exhibit.numbers)
    labels, traces = [], []
    for place, (contrast, words) in enumerate(panels):
        left, top, group = place % n_across + _BAR_START, place // n_across * height, contrast.group
        name = plotly_label(_group_name(group, text), width + 6)
        heading = f"<b>{name}</b>  {text('n_articles', n=group.size)}"
        labels.append(
            _label(heading, left, top, size + 1, exhibit.link(group.conditions, group.size))
            | {"xanchor": "center"}
        )
        records = [word_record(contrast, word) for _, word in words]
        links = [_links(exhibit, population, contrast, word) for _, word in words]
        lines = [top + 1.1 + line for line in range(len(words))]
        for (label, _), line, (target, _) in zip(words, lines, links, strict=True):
            labels.append(_label(plotly_label(label, width), left, line, size, target))
        if not words:
            labels.append(
                {"text": text("none_distinctive"), "x": left, "y": top + 1.1, "showarrow": False}
            )
        hints = [for_plotly(text("word_hint", **record)) for record in records]
        bars = {
            "type": "bar",
            "orientation": "h",
            "base": left,
            "y": lines,
            "hovertext": hints,
            "hoverinfo": "text",
        }
        traces += [
            bars
            | {
                "x": [record["share"] * scale for record in records],
                "customdata": [target for target, _ in links],
                "text": [
                    f"{percent(record['share'])} ({percent(record['share_others'])})"
                    for record in records
                ],
                "textposition": "outside",
                "textfont": {"size": size - 2},
                "constraintext": "none",
                "cliponaxis": False,
                "offset": -0.36,
                "width": 0.52,
                "marker": {"color": PALETTE[place], "line": {"width": 0}},
            },
            bars
            | {
                "x": [record["share_others"] * scale for record in records],
                "customdata": [target for _, target in links],
                "offset": 0.18,
                "width": 0.22,
                "marker": {"color": veil(GREY, 0.7), "line": {"width": 0}},
            },
        ]
    layout = {
        "annotations": labels,
        "xaxis": HIDDEN_AXIS | {"range": [0, n_across]},
        "yaxis": HIDDEN_AXIS | {"range": [n_down * height - 0.8, -0.7]},
        "barmode": "overlay",
        "showlegend": False,
        "margin": dict.fromkeys("tlrb", 4),
    }
    least_height = round(n_down * height * _LINE_HEIGHT * size / 12)
    exhibit.figure = {"data": traces, "layout": layout, "least_size": [LEAST_WIDTH, least_height]}


def _label(markup: str, x: float, y: float, size: int, target: int) -> dict[str, Any]:
    return {
        "text": markup,
        "name": str(target),
        "x": x,
        "y": y,
        "xanchor": "right",
        "xshift": -3,
        "font": {"size": size},
        "showarrow": False,
        "captureevents": True,
    }


def _said_of_things(
    exhibit: Exhibit, population: Population, contrast: Contrast, text: Translator
) -> ExhibitTable | None:
    rows = []
    for thing, said in [*contrast.opinions().items()][:_MAX_THINGS]:
        pieces = [
            ListedText(
                f"{what} {word.n_articles:,}", _links(exhibit, population, contrast, word)[0]
            )
            for what, word in said[:_MAX_SAID]
        ]
        rows.append([[ListedText(f"{thing} →")], pieces])
    return (
        ExhibitTable(text("said_of_things", name=_group_name(contrast.group, text)), [], rows)
        if rows
        else None
    )


def _with_examples(
    exhibit: Exhibit,
    population: Population,
    contrast: Contrast,
    words: LabelledWords,
    text: Translator,
) -> ExhibitTable:
    """List a panel's words with their counts on both sides, their G² and a sentence each."""
    examples = find_examples(contrast.snapshot, contrast.rows, [word.term for _, word in words])
    rows = []
    for label, word in words:
        inside, outside = _links(exhibit, population, contrast, word)
        rows.append(
            [
                [ListedText(label, inside)],
                [ListedText(f"{word.n_articles:,}", inside)],
                [ListedText(f"{word.n_others:,}", outside)],
                [ListedText(f"{word.score:,.1f}")],
                [*_quotation(exhibit, inside, examples.get(word.term))],
            ]
        )
    names = [_group_name(group, text) for group in (contrast.group, contrast.other)]
    return ExhibitTable(
        text("words_of", name=names[0]),
        [text("dimension_word"), *names, "G²", text("example_sentence")],
        rows,
    )


def _quotation(
    exhibit: Exhibit, target: int, example: ExampleSentence | None
) -> Iterator[ListedText]:
    if example:
        conditions, n_articles, _ = exhibit.targets[target]
        yield ListedText(example.before)
        yield ListedText(example.word, exhibit.link(conditions, n_articles, example.row), True)
        yield ListedText(example.after)
