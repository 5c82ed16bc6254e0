"""The lists of similar articles, which Skim and the Similar page both show."""

from nanameyomi.analysis.neighbours import SimilarityQuery
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.api.records import N_SHARED_KEYWORDS
from nanameyomi.search.similar import Neighbour
from nanameyomi.ui.common.protocol import NeighbourRow

N_NEIGHBOURS = 10


def describe_neighbours(
    snapshot: Snapshot, query: SimilarityQuery, near: list[Neighbour]
) -> list[NeighbourRow]:
    """Describe each neighbour, with the keywords that it shares with the query."""
    articles = snapshot.articles(row for row, _ in near)
    return [
        {
            "article": row,
            "title": article.headline(),
            "date": article.date or "",
            "score": f"{score:.2f}",
            "shared": query.shared_keywords(row, N_SHARED_KEYWORDS),
        }
        for (row, score), article in zip(near, articles, strict=True)
    ]
