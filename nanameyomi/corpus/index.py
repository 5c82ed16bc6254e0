"""The arrays derived from a corpus's articles: one .npy file each, memory-mapped when read."""

import os
from collections.abc import Callable
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import KeywordTree, Tree
from language.counting import TermCounts
from language.vocabulary import Vocabulary
from nanameyomi.corpus.settings import Settings

_SPARSE_PARTS = ("data", "indices", "indptr")


@dataclass(frozen=True)
class Index:
    terms: TermCounts
    tree: Tree


def analyzed_text(title: str, text: str) -> str:
    """What an article's terms are counted in."""
    return f"{title}\n{text}"


def fit_tree(
    terms: TermCounts,
    settings: Settings,
    *,
    max_depth: int | None = None,
    on_progress: Callable[[float], None] = lambda share_done: None,
) -> KeywordTree:
    """The one way from terms to a tree, so that a stored tree and one built on the spot agree."""
    model = KeywordTree(**asdict(settings), max_depth=max_depth)
    return model.fit(terms.counts, hints=terms.boilerplate, on_progress=on_progress)


def save(index: Index, folder: Path) -> None:
    folder.mkdir()
    arrays = {
        "counts": {part: getattr(index.terms.counts, part) for part in _SPARSE_PARTS},
        "boilerplate": {part: getattr(index.terms.boilerplate, part) for part in _SPARSE_PARTS},
        "vocabulary": vars(index.terms.vocabulary),
        "tree": vars(index.tree),
    }
    for group, parts in arrays.items():
        for part, array in parts.items():
            with (folder / f"{group}.{part}.npy").open("wb") as file:
                np.save(file, array, allow_pickle=False)
                file.flush()
                os.fsync(file.fileno())  # on disk before the database points here


def load(folder: Path, n_articles: int) -> Index:
    """Raises OSError, EOFError or ValueError if a file is missing, cut short or of another size."""

    def array(group: str, part: str) -> NDArray[Any]:
        # A plain view, as indexing a `memmap` is several times slower.
        return np.asarray(np.load(folder / f"{group}.{part}.npy", "r", allow_pickle=False))

    def sparse(group: str, n_columns: int) -> csr_array:
        parts = tuple(array(group, part) for part in _SPARSE_PARTS)
        return csr_array(parts, shape=(n_articles, n_columns))

    vocabulary = Vocabulary(*(array("vocabulary", part.name) for part in fields(Vocabulary)))
    tree = Tree(*(array("tree", part.name) for part in fields(Tree)))
    if len(tree.order) != n_articles or tree.branch_offsets[-1] != len(tree):
        raise ValueError("The tree's arrays disagree in size.")
    counts = sparse("counts", len(vocabulary))
    return Index(
        TermCounts(counts, vocabulary, sparse("boilerplate", len(vocabulary.repeats))), tree
    )
