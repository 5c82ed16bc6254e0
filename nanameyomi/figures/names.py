"""What a node is called in the reader's language, in the figures and on the pages."""

from clustering import ROOT
from nanameyomi.analysis.selection import Selection
from nanameyomi.messages import Translator


def node_name(selection: Selection, node: int, text: Translator) -> str:
    """Give a node's whole name, such as "台風", "台風 ≥ 4" or "All articles"."""
    return " ".join(filter(None, name_and_test(selection, node, text)))


def name_and_test(selection: Selection, node: int, text: Translator) -> tuple[str, str]:
    """Give a node's name in two parts. The test reads "≥ 4", and is empty if there is none."""
    name, threshold = name_and_threshold(selection, node, text)
    return name, "" if threshold is None else text("at_least", n=int(threshold) + 1)


def name_and_threshold(
    selection: Selection, node: int, text: Translator
) -> tuple[str, float | None]:
    """Give a node's name and, if it is named after a `variance` test, that test's threshold."""
    snapshot = selection.snapshot
    if node == ROOT:
        is_whole = selection.tree.size(ROOT) == snapshot.entry.build.n_articles
        return text("all_articles" if is_whole else "selected_articles"), None
    threshold = snapshot.threshold(node)
    if threshold is None or node in snapshot.given_names:
        return snapshot.name(node, text.language), None
    return snapshot.keywords(node)[0], threshold


def path_name(selection: Selection, node: int, text: Translator) -> str:
    """Name a node with the branches above it, as in "災害 › 台風"."""
    path = selection.tree.path(node)[1:] or [ROOT]
    return " › ".join(node_name(selection, step, text) for step in path)
