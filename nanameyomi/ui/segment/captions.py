"""The titles and numbers with which the Segment page's charts are enlarged and saved."""

from collections.abc import Mapping

from language.lead import headline
from nanameyomi.figures.segmentation import chain_chart, curve_chart, score_chart
from nanameyomi.messages import Translator
from nanameyomi.segments.scored_text import ScoredText
from nanameyomi.ui.common.charts import with_caption
from nanameyomi.ui.common.protocol import Figure
from nanameyomi.ui.segment.protocol import ChartFigures
from segmentation.measures import CURVE_SHARES


def text_charts(scored: ScoredText, point: int | None, text: Translator) -> ChartFigures:
    """Draw a text's scores and chains. Sentences are numbered from 1, as on the charts' axes."""
    analysed, truth = scored.text, scored.truth
    points = [
        {"after_sentence": place + 1, "score": round(float(score), 4), "is_cut": int(is_cut)}
        | ({} if truth is None else {"is_boundary": int(truth[place])})
        for place, (score, is_cut) in enumerate(zip(scored.scores, scored.cuts, strict=True))
    ]
    chains, table = analysed.chains, analysed.word_table
    links = [
        {"chain": int(chain) + 1, "word": table.spell(*words), "sentence": int(sentence) + 1}
        for chain, sentence, *words in zip(
            chains.chain, chains.sentence, chains.word, chains.word_stop, strict=True
        )
    ]
    lines = [headline("", analysed.text), text("chart_marks")]
    scores, chained = score_chart(scored, point, text), chain_chart(scored, point, text)
    return {
        "scores": with_caption(scores, text("chart_score"), lines, points, text),
        "chains": with_caption(
            chained, text("chart_chains"), [*lines, text("legend_chains")], links, text
        ),
    }


def captioned_curves(
    curves: Mapping[str, list[list[float]]], subject: str, text: Translator
) -> Figure:
    """Draw the methods' precision against their recall. `subject` says on which texts."""
    numbers = [
        {"method": method, "share": share, "recall": recall, "precision": precision}
        for method, curve in curves.items()
        for share, recall, precision in zip(CURVE_SHARES, *curve, strict=True)
    ]
    lines = [subject, text("curve_help")]
    return with_caption(curve_chart(curves, text), text("test_table"), lines, numbers, text)
