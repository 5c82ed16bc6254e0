"""What `tree` and `groups` print."""

from typing import Any

from clustering import ROOT, Effort, compile_kernels
from nanameyomi.cli.output import plain, print_json, print_row, tell
from nanameyomi.corpus import database, library
from nanameyomi.corpus.corpus import Corpus
from nanameyomi.messages import Message

_ALL, _REST = "(all)", "(other)"


def print_tree(name: str, changes: dict[str, Any], *, depth: int | None, as_json: bool) -> None:
    corpus, effort = _open(name, changes)
    ids = _ids(corpus) if as_json else []
    for node, level in corpus.tree.walk():
        if depth is not None and level > depth:
            continue
        if as_json:
            print_json(_describe(corpus, node, level, ids))
        else:
            more = ", ".join(corpus.keywords(node)[1:])
            line = f"{'  ' * level}{_label(corpus, node)} ({corpus.tree.size(node):,})  {more}"
            print(plain(line.rstrip()))
    if effort:
        _report(effort)


def print_groups(name: str, changes: dict[str, Any], *, as_json: bool) -> None:
    corpus, _ = _open(name, changes, max_depth=1)
    labels = [_label(corpus, node) for node in corpus.tree.branches(ROOT) or [ROOT]]
    for id_, group in zip(_ids(corpus), corpus.tree.main_branches().tolist(), strict=False):
        if as_json:
            print_json({"id": id_, "group": group, "keyword": labels[group]})
        else:
            print_row(id_, group, labels[group])


def _open(
    name: str, changes: dict[str, Any], max_depth: int | None = None
) -> tuple[Corpus, Effort | None]:
    """The stored tree, or one built on the spot if the options ask for another."""
    corpus = Corpus.open(library.get(name))
    build = corpus.entry.build
    settings = build.settings.updated(changes)
    if settings == build.settings:
        return corpus, Effort(**build.effort) if build.effort else None
    tell(Message("stage_compile").text())
    compile_kernels(settings.criterion)  # or the reported time would include it
    tell(Message("stage_tree").text())
    corpus, model = corpus.refit(settings, max_depth)
    return corpus, model.effort_


def _ids(corpus: Corpus) -> list[str]:
    with database.connect(corpus.entry.folder) as stored:
        return stored.ids()


def _label(corpus: Corpus, node: int) -> str:
    return corpus.label(node) or (_ALL if node == ROOT else _REST)


def _describe(corpus: Corpus, node: int, depth: int, ids: list[str]) -> dict[str, Any]:
    tree, rule = corpus.tree, corpus.tree.rule(node)
    is_leaf = not tree.branches(node)
    value, kind = ("weight", int) if corpus.criterion == "topic" else ("threshold", float)
    return {
        "node": node,
        "parent": None if node == ROOT else tree.parent(node),
        "depth": depth,
        "name": _label(corpus, node),
        "keywords": corpus.keywords(node),
        "n_articles": tree.size(node),
        "rule": [
            {"term": corpus.terms.vocabulary[term], value: kind(number)}
            for term, number in zip(rule.terms.tolist(), rule.values.tolist(), strict=True)
        ],
        "articles": [ids[row] for row in tree.rows(node).tolist()] if is_leaf else [],
    }


def _report(effort: Effort) -> None:
    """The paper's Table 2."""
    for label, figure in {
        "Articles": f"{effort.n_articles:,}",
        "Terms": f"{effort.n_terms:,}",
        "Splits": f"{effort.n_splits:,}",
        "Terms evaluated per split": f"{effort.terms_per_split:,.1f}",
        "  with the paper's bound": f"{effort.terms_per_split_by_paper_bound:,.1f}",
        "Split tests": f"{effort.n_split_tests:,}",
        "Cells for Ward's method": f"{effort.n_ward_cells:.3g}",
        "Time": f"{effort.seconds:.2f} s",
    }.items():
        tell(f"{label:<28}{figure:>12}")
