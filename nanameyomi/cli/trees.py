"""What `tree` and `groups` print."""

from typing import Any

from clustering import ROOT, Effort, compile_kernels
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.cli.opening import open_corpus
from nanameyomi.cli.output import plain, print_json, print_row, tell
from nanameyomi.exports.tree import describe_nodes
from nanameyomi.messages import Message


def print_tree(name: str, changes: dict[str, Any], *, depth: int | None, as_json: bool) -> None:
    corpus, effort = _open(name, changes)
    for node in describe_nodes(corpus, corpus.tree, depth):
        if as_json:
            print_json(node)
        else:
            indent, more = "  " * node["depth"], ", ".join(corpus.more_keywords(node["node"]))
            print(plain(f"{indent}{node['name']} ({node['n_articles']:,})  {more}".rstrip()))
    if effort:
        _report(effort)


def print_groups(name: str, changes: dict[str, Any], *, as_json: bool) -> None:
    corpus, _ = _open(name, changes, max_depth=1)
    tree, ids = corpus.tree, corpus.contents.ids()
    mains = tree.branches(ROOT) or [ROOT]
    names = [corpus.name(node) for node in mains]
    keywords = [(corpus.keywords(node) or [corpus.name(node)])[0] for node in mains]
    for row, group in zip(sorted(tree.order.tolist()), tree.main_branches().tolist(), strict=True):
        if as_json:
            print_json(
                {"id": ids[row], "group": group, "keyword": keywords[group], "name": names[group]}
            )
        else:
            print_row(ids[row], group, names[group])


def _open(
    name: str, changes: dict[str, Any], max_depth: int | None = None
) -> tuple[Snapshot, Effort | None]:
    """The stored tree, or one built on the spot if the options ask for another."""
    corpus = open_corpus(name)
    build = corpus.entry.build
    settings = build.settings.updated(changes)
    if settings == build.settings:
        return corpus, Effort(**build.effort) if build.effort else None
    tell(Message("stage_compile").text())
    compile_kernels(settings.criterion)  # or the reported time would include it
    tell(Message("stage_tree").text())
    return corpus.refit(settings, max_depth=max_depth)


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
