"""Writes a scope as the parameters of Skim's URL, and reads it back from them."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from typing import cast, get_args

from nanameyomi.analysis.conditions import Condition, ConditionKind
from nanameyomi.analysis.selection import BY_BATCH, BY_MARKS, ORDERS, Scope
from nanameyomi.ui.common.protocol import ScopeParameters, ScopeQuery

# A filter on a column is a parameter with this prefix, as in "in.source=AP".
COLUMN_PREFIX = "in."
# The parameter that gives the Similar page its article. It is not "article", because a link from
# that page to Skim leaves its query in that page's history.
LIKE_PARAMETER = "like"
# Each tree that is grown inside another takes time, so a URL may ask for only so many.
_MAX_NESTED_TREES = 8
# No row or node has a longer number, and `int` refuses a very long one with an error.
_MAX_DIGITS = 11
_NODE_LIMIT = 10**9
# Each exact condition takes a pass through the articles.
_MAX_CONDITIONS = 24


def read_scope(query: Mapping[str, str]) -> Scope:
    """Read the scope from a URL's parameters, and leave out any that is mangled."""
    named = cast(ScopeParameters, query)
    nodes = (number_below(node, _NODE_LIMIT) for node in named.get("own", "").split("."))
    return Scope(
        query=named.get("q", "").strip(),
        partial=bool(named.get("partial")),
        since=_day(named.get("since", "")),
        until=_day(named.get("until", "")),
        where=tuple(
            (key.removeprefix(COLUMN_PREFIX), value)
            for key, value in query.items()
            if key.startswith(COLUMN_PREFIX) and value
        ),
        only=named["only"] if named.get("only") in BY_MARKS + BY_BATCH else "",
        tag=named.get("tag", ""),
        refit_nodes=tuple(node for node in nodes if node is not None)[:_MAX_NESTED_TREES],
        order=named["order"] if named.get("order") in ORDERS else "",
        exact=tuple(_read_conditions(named.get("exact", "")))[:_MAX_CONDITIONS],
    )


def write_scope(scope: Scope) -> ScopeQuery:
    """Write the parameters in which a scope differs from the default.

    >>> write_scope(Scope(query="rain", where=(("source", "AP"),)))
    {'q': 'rain', 'in.source': 'AP'}
    """
    search = ScopeParameters(
        q=scope.query,
        partial="1" if scope.partial and scope.query else "",
        since=scope.since,
        until=scope.until,
    )
    columns = {COLUMN_PREFIX + column: value for column, value in scope.where}
    rest = ScopeParameters(
        only=scope.only, tag=scope.tag, own=".".join(map(str, scope.refit_nodes)), order=scope.order
    )
    if scope.exact:
        rest["exact"] = json.dumps(scope.exact, ensure_ascii=False, separators=(",", ":"))
    return {key: str(value) for key, value in {**search, **columns, **rest}.items() if value}


def number_below(written: str | None, limit: int) -> int | None:
    """Read a parameter as a whole number under a limit, or return None if it is anything else."""
    is_number = written is not None and written.isdecimal() and len(written) <= _MAX_DIGITS
    return int(written) if written and is_number and int(written) < limit else None


def _read_conditions(written: str) -> Iterator[Condition]:
    """Read a JSON list that has each exact condition as the list of its fields."""
    with suppress(ValueError, TypeError, RecursionError):
        for fields in json.loads(written):
            if _is_sound(condition := Condition(*fields)):
                yield condition


def _is_sound(condition: Condition) -> bool:
    kind, value, key, _, depth = condition
    if [*map(type, condition)] != [str, str, str, bool, int] or depth < 0 or not value.strip():
        return False
    (value + key).encode()  # JSON can hold half a character, and this raises if it does
    if kind == "days":
        since, _, until = value.partition("/")
        return bool(since and until) and (_day(since), _day(until)) == (since, until)
    if kind == "branch":
        return number_below(value, _NODE_LIMIT) is not None
    return len(key) <= _MAX_DIGITS if kind == "term" else kind in get_args(ConditionKind)


def _day(written: str) -> str:
    with suppress(ValueError):
        return date.fromisoformat(written).isoformat()
    return ""
