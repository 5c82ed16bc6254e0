"""Times each view of the Compare page, from its URL to the JSON that the browser is sent.

Give the data folder to import its articles, or `--corpus` to use one in `$NANAMEYOMI_HOME`.
"""

import argparse
import json
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from benchmarks.common import article_files, created, heading, median_seconds, read_jsonl, row
from nanameyomi import Corpus
from nanameyomi.analysis.comparing.groups import BRANCH
from nanameyomi.figures.comparing.views import suitable_dimension
from nanameyomi.messages import Translator
from nanameyomi.ui.compare.address import read_choices
from nanameyomi.ui.compare.page import describe_comparison, find_population

N_RUNS = 5
TEXT = Translator("ja")


def views(corpus: Corpus) -> dict[str, dict[str, str]]:
    """List the URLs to time. Their groups and words are the corpus's largest and commonest."""
    population = find_population(corpus, {}, TEXT)
    by = suitable_dimension(population) or BRANCH
    a, b, *_ = population.grouped(by).labels
    words = ", ".join(corpus.snapshot().terms.vocabulary[:3])
    return {
        "cross table": {"view": "table"},
        "cross table by month": {"view": "table", "by": "month", "measure": "residual"},
        "cross table of searches": {"view": "table", "rows": "search", "typed": words},
        "words of each group": {"view": "words", "by": by},
        "words of A against B": {"view": "words", "by": by, "a": a, "b": b},
        "branches over time": {"view": "time"},
        "words over time": {"view": "time", "rows": "word", "typed": words},
        "common words and network": {"view": "network"},
    }


def draw(corpus: Corpus, query: dict[str, str], *, from_scratch: bool) -> str:
    """Make a view, and return what it lacks, if anything."""
    if from_scratch:
        corpus.snapshot().caches.clear()
    population = find_population(corpus, query, TEXT)
    view = describe_comparison(corpus, population, read_choices(query, population), TEXT)
    json.dumps(view)
    return view["need"]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    source = arguments.add_mutually_exclusive_group(required=True)
    source.add_argument("data", type=Path, nargs="?", help="the folder that holds articles/")
    source.add_argument("--corpus", help="the name of a stored corpus")
    given = arguments.parse_args()
    with (
        nullcontext(Corpus.open(given.corpus))
        if given.corpus
        else created(read_jsonl(*article_files(given.data)))
    ) as corpus:
        loading = median_seconds(lambda: corpus.snapshot().contents.facets.kinds(), 1)
        print(f"{len(corpus):,} articles. Opening them and their columns took {loading:.2f} s.")
        heading("View, in ms", "first in the process", "nothing cached", "again")
        for name, query in views(corpus).items():
            anew, again = (
                partial(draw, corpus, query, from_scratch=flag) for flag in (True, False)
            )
            times = [
                median_seconds(anew, 1),
                *(median_seconds(run, N_RUNS) for run in (anew, again)),
            ]
            need = again()
            row(f"{name} ({need})" if need else name, *(f"{1000 * time:,.0f}" for time in times))


if __name__ == "__main__":
    main()
