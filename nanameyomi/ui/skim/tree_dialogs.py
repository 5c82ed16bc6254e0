"""The dialogs in which an editor merges, splits and makes branches, and moves an article.

Each change names the snapshot that was on the screen. So a second click, which Streamlit runs
with the same arguments, repeats the very same request, and that is stored once.
"""

from functools import partial

import streamlit as st

from clustering import ROOT
from nanameyomi import Corpus
from nanameyomi.analysis.selection import Selection
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.api.types import MAX_KEYWORDS
from nanameyomi.messages import Translator
from nanameyomi.ui.common.escaping import show
from nanameyomi.ui.skim.changes import choose_words, offer, offered_words, show_history

# A list of branches has the highest so many, and those beside the reader's path.
_MAX_LISTED = 1500


def show_branch_edits(corpus: Corpus, selection: Selection, node: int, text: Translator) -> None:
    """Draw a tab for each change to the open branch, and below them the changes so far."""
    if _can_edit(selection, text):
        _show_tabs(corpus, selection, node, text)
    show_history(corpus, text)


def show_move(corpus: Corpus, selection: Selection, row: int, text: Translator) -> None:
    """Ask to which branch the open article should go."""
    if not _can_edit(selection, text):
        return
    shown = selection.snapshot
    path = shown.tree.path(shown.tree.leaf_of(row))
    show(shown.articles([row])[0].headline(), "name")
    names = {at: name for at, name in _listed(shown, path[-1], text).items() if at not in path}
    target = st.selectbox(
        text("move_label"), names, None, names.__getitem__, placeholder=text("choose_branches")
    )
    move = partial(corpus.tree.move, row=row, to=target or ROOT, shown=shown)
    offer(corpus, text, "move", move, is_ready=target is not None)


def _can_edit(selection: Selection, text: Translator) -> bool:
    """Say why not, if the tree on the screen takes no edits."""
    if selection.snapshot.criterion != "topic":
        show(text("variance_takes_no_edits"), "notice")
    elif selection.refit_path:
        show(text("own_tree_takes_no_edits"), "notice")
    else:
        return True
    return False


def _show_tabs(corpus: Corpus, selection: Selection, node: int, text: Translator) -> None:
    shown, tree = selection.snapshot, corpus.tree
    is_named = node != ROOT and not shown.tree.is_rest(node)
    kinds = ["merge_branches", *["split"] * (node != ROOT), "make"]
    tabs = dict(zip(kinds, st.tabs([text(f"edit_{kind}") for kind in kinds]), strict=True))
    words, paths = offered_words(selection, node), _listed(shown, node, text)
    with tabs["merge_branches"]:
        named = [at for at in paths if not shown.tree.is_rest(at)]
        parts = st.multiselect(
            text("merge_branches_label"),
            named,
            [node] * is_named,
            paths.__getitem__,
            select_all=False,
            placeholder=text("choose_branches"),
        )
        offer(corpus, text, "merge_branches", lambda: tree.merge(*parts, shown=shown))
    if node != ROOT:
        with tabs["split"]:
            show(paths[node], "name")
            taken = choose_words(text("split_label"), words, text, MAX_KEYWORDS)
            offer(corpus, text, "split", lambda: tree.split(node, *taken, shown=shown))
    with tabs["make"]:
        keywords = choose_words(text("make_label"), words, text, MAX_KEYWORDS)
        under = node if node != ROOT and st.checkbox(text("make_here")) else ROOT
        offer(corpus, text, "make", lambda: tree.make(*keywords, under=under, shown=shown))


def _listed(snapshot: Snapshot, node: int, text: Translator) -> dict[int, str]:
    """Give the paths of the branches that can be chosen, the main branches first."""
    tree = snapshot.tree
    nearby = (branch for above in tree.path(node) for branch in tree.branches(above))
    nodes = sorted({*range(1, min(len(tree), _MAX_LISTED)), *nearby})
    return {
        branch: " › ".join(snapshot.path_names(branch, text.language))
        for branch in nodes
        if tree.size(branch) or branch == node
    }
