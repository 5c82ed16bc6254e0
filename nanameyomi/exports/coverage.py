"""Words what a briefing covers, and what of that has not been read."""

from calendar import monthrange
from datetime import date

import numpy as np

from clustering import ROOT
from nanameyomi.analysis.conditions import Condition
from nanameyomi.analysis.documents import column_label
from nanameyomi.analysis.selection import Selection
from nanameyomi.exports.briefing import UnreadAccount, UnreadBranch
from nanameyomi.messages import Message

_N_UNOPENED = 4
SEPARATOR = " · "


def branch_names(selection: Selection, node: int, language: str = "en") -> list[str]:
    """Name the branches on the way to a node, through any trees that were refitted."""
    steps = [*selection.refit_path, (selection.snapshot, node)]
    return [
        name
        for snapshot, branch in steps
        if branch != ROOT
        for name in snapshot.path_names(branch, language)
    ]


def describe_conditions(selection: Selection, node: int, language: str) -> list[str]:
    """Word each thing that narrows the articles: the period, the branch, the search and so on."""
    scope, path = selection.scope, " › ".join(branch_names(selection, node, language))
    added_on = selection.snapshot.entry.build.added_on or ""
    conditions = [
        (scope.since or scope.until) and _period(scope.since, scope.until),
        path and Message("briefing_branch", {"path": path}),
        scope.query and Message("briefing_query", {"query": scope.query}),
        scope.query and scope.partial and Message("briefing_partial"),
        *(f"{column_label(column, language)}: {value}" for column, value in scope.where),
        scope.only and Message(f"briefing_only_{scope.only}", {"day": added_on}),
        scope.tag and f"#{scope.tag}",
        *(describe_exact(selection, condition, language) for condition in scope.exact),
    ]
    return [
        condition.text(language) if isinstance(condition, Message) else str(condition)
        for condition in conditions
        if condition
    ]


def describe_exact(selection: Selection, condition: Condition, language: str) -> str:
    """Word an exact condition, as in "Word: 台風" or "Except source = AP"."""
    value, (since, _, until) = condition.value, condition.value.partition("/")
    if condition.kind == "branch":
        snapshots = [*(outer for outer, _ in selection.refit_path), selection.snapshot]
        snapshot = snapshots[condition.depth]
        if int(value) < len(snapshot.tree):
            value = snapshot.name(int(value), language)
    label = {
        "term": Message("exact_term", {"term": value}).text(language),
        "value": f"{column_label(condition.key, language)} = {value}",
        "days": Message("period", {"since": since, "until": until}).text(language),
        "search": Message("query", {"query": value}).text(language),
        "tag": f"#{value}",
        "branch": Message("exact_branch", {"name": value}).text(language),
    }[condition.kind]
    return (
        Message("exact_negated", {"condition": label}).text(language)
        if condition.is_negated
        else label
    )


def describe_coverage(selection: Selection, node: int, n_stories: int, language: str) -> str:
    """Say in one line which articles the briefing was made from, and when."""
    rows = selection.tree.rows(node)
    days = selection.snapshot.contents.days[rows]
    days = days[~np.isnat(days)]
    span = len(days) and Message("period", {"since": days.min(), "until": days.max()})
    subject = [selection.snapshot.entry.name, *describe_conditions(selection, node, language)]
    parts = [
        Message("briefing_covers", {"subject": SEPARATOR.join(subject)}),
        Message("briefing_n_covered", {"n_articles": len(rows), "n_stories": n_stories}),
        span,
        Message("briefing_made_on", {"day": date.today()}),
    ]
    return SEPARATOR.join(part.text(language) for part in parts if isinstance(part, Message))


def account_for_unread(selection: Selection, node: int, language: str) -> UnreadAccount:
    """Count the unread articles of a node and its branches. No tag or star narrows this."""
    snapshot = selection.snapshot
    tree = snapshot.tree.narrowed(selection.is_covered)
    n_read = tree.count(selection.marks.is_read)

    def describe(branch: int) -> UnreadBranch:
        unopened = [sub for sub in tree.branches(branch) if tree.size(sub) and not n_read[sub]]
        largest = sorted(unopened, key=tree.size, reverse=True)[:_N_UNOPENED]
        named = ", ".join(f"{snapshot.name(sub, language)} ({tree.size(sub):,})" for sub in largest)
        name, size = snapshot.name(branch, language), tree.size(branch)
        return UnreadBranch(branch, name, size, size - int(n_read[branch]), named)

    total = describe(node)
    branches = [describe(branch) for branch in tree.branches(node) if tree.size(branch)]
    counts = {"n_unread": total.n_unread, "n_articles": total.n_articles}
    return UnreadAccount(
        Message("briefing_unread_total", counts).text(language),
        sorted(branches, key=lambda branch: -branch.n_unread) if total.n_unread else [],
    )


def _period(since: str, until: str) -> Message:
    """Call a whole year or month by its name, and any other period by its days."""
    if since and until:
        first = date.fromisoformat(since)
        if (since[4:], until) == ("-01-01", f"{since[:4]}-12-31"):
            return Message("briefing_year", {"day": first})
        if (first.day, until) == (1, f"{since[:8]}{monthrange(first.year, first.month)[1]}"):
            return Message("briefing_month", {"day": first})
    return Message("period", {"since": since, "until": until})
