"""What a briefing is about: a scope and a branch, which the page keeps in its URL."""

from calendar import monthrange
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import numpy as np
import streamlit as st

from clustering import ROOT
from nanameyomi import Corpus
from nanameyomi.analysis.selection import Scope, Selection
from nanameyomi.messages import Translator
from nanameyomi.ui.common.address import number_below, read_scope, write_scope
from nanameyomi.ui.common.session import current_session, name_in_address

# It is not "node", because a link to Skim leaves its query in this page's history.
_BRANCH_PARAMETER = "branch"
_NODE_LIMIT = 10**9
_MAX_PERIODS = 24  # the latest years or months that are offered


@dataclass(frozen=True)
class BriefingSubject:
    """The articles that a briefing covers."""

    corpus: Corpus
    scope: Scope
    branch: int

    def select(self) -> tuple[Selection, int]:
        """Select the articles, with the marks as they are now, and give the branch's node."""
        selection = self.corpus.select(self.scope)
        return selection, self.branch if self.branch < len(selection.snapshot.tree) else ROOT

    def to_query(self) -> dict[str, str]:
        branch = {_BRANCH_PARAMETER: str(self.branch)} if self.branch != ROOT else {}
        return {"corpus": self.corpus.id, **write_scope(self.scope), **branch}

    def go_to(self, **changes: Any) -> None:
        """Change the scope in the URL. A node of a refitted tree would then mean another branch."""
        nodes = self.scope.refit_nodes
        scope = replace(self.scope, refit_nodes=(), **changes)
        changed = BriefingSubject(self.corpus, scope, nodes[0] if nodes else self.branch)
        st.query_params.from_dict(changed.to_query())


def find_subject(corpus: Corpus) -> BriefingSubject:
    """Read the subject from the URL or, if that names none, take what Skim last showed."""
    query = st.query_params.to_dict()
    is_named = "corpus" in query or _BRANCH_PARAMETER in query or read_scope(query) != Scope()
    if not is_named:
        in_skim = current_session().query
        query = in_skim | {_BRANCH_PARAMETER: in_skim.get("node", "")}
    branch = number_below(query.get(_BRANCH_PARAMETER), _NODE_LIMIT) or ROOT
    subject = BriefingSubject(corpus, replace(read_scope(query), order=""), branch)
    if not is_named:
        name_in_address(subject.to_query())
    return subject


def show_filters(subject: BriefingSubject, selection: Selection, text: Translator) -> None:
    """Draw the controls for the period, the batch and the tag. They show and change the URL."""
    scope, build = subject.scope, subject.corpus.entry.build

    def bound(name: str, value: object, change: Callable[[Any], None]) -> dict[str, Any]:
        key = f"briefing-{name}"
        st.session_state[key] = value
        return {"key": key, "on_change": lambda: change(st.session_state[key])}

    def choose_period(name: str | None) -> None:
        since, until = periods.get(name or "", ("", ""))
        subject.go_to(since=since, until=until)

    def choose_day(end: str) -> Callable[[date | None], None]:
        return lambda day: subject.go_to(**{end: day.isoformat() if day else ""})

    if periods := _periods(selection):
        days = (scope.since, scope.until)
        chosen = next((name for name in periods if periods[name] == days), None)
        st.pills(text("choose_period"), periods, **bound("period", chosen, choose_period))
        with st.container(horizontal=True, gap="xsmall"):
            for end in ("since", "until"):
                day = getattr(scope, end)
                shown = date.fromisoformat(day) if day else None
                limits: dict[str, Any] = {"min_value": date.min, "max_value": date.max}
                options = limits | bound(end, shown, choose_day(end))
                st.date_input(text(f"skim_{end}"), None, format="YYYY-MM-DD", **options)
    if build.added_on:
        options = bound("new", scope.only == "new", lambda is_on: subject.go_to(only="new" * is_on))
        st.toggle(text("only_batch", day=build.added_on), **options)
    if tags := [*filter(None, dict.fromkeys([*selection.marks.tags(), scope.tag]))]:
        options = bound("tag", scope.tag or None, lambda tag: subject.go_to(tag=tag or ""))
        st.selectbox(text("skim_tags"), tags, None, placeholder=text("any_tag"), **options)
    if scope != Scope() or subject.branch != ROOT:
        whole = BriefingSubject(subject.corpus, Scope(), ROOT)
        st.button(text("cover_everything"), on_click=whole.go_to, type="tertiary")


def _periods(selection: Selection) -> dict[str, tuple[str, str]]:
    """List the corpus's years with their first and last days, or its months if it has few."""
    contents = selection.snapshot.contents
    days = contents.days[contents.is_present & ~np.isnat(contents.days)]
    months: list[date] = np.unique(days.astype("datetime64[M]")).tolist()
    if len(months) > _MAX_PERIODS // 2:
        years = sorted({f"{month.year:04}" for month in months})[-_MAX_PERIODS:]
        return {year: (f"{year}-01-01", f"{year}-12-31") for year in years}
    ends = (month.replace(day=monthrange(month.year, month.month)[1]) for month in months)
    return {str(end)[:7]: (str(end.replace(day=1)), str(end)) for end in ends}
