"""A scope as the parameters of Skim's URL, and back. A mangled parameter is left out."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date

from nanameyomi.analysis.selection import BY_BATCH, BY_MARKS, NEWEST, Scope

COLUMN_PREFIX = "in."
_MAX_OWN_TREES = 8  # one inside another


def read_scope(query: Mapping[str, str]) -> Scope:
    nodes = (number_below(own, 10**9) for own in query.get("own", "").split("."))
    return Scope(
        query=query.get("q", "").strip(),
        partial=bool(query.get("partial")),
        since=_day(query.get("since", "")),
        until=_day(query.get("until", "")),
        where=tuple(
            (key.removeprefix(COLUMN_PREFIX), value)
            for key, value in query.items()
            if key.startswith(COLUMN_PREFIX) and value
        ),
        only=query["only"] if query.get("only") in BY_MARKS + BY_BATCH else "",
        tag=query.get("tag", ""),
        refit_nodes=tuple(node for node in nodes if node is not None)[:_MAX_OWN_TREES],
        order=NEWEST if query.get("order") == NEWEST else "",
    )


def write_scope(scope: Scope) -> dict[str, str]:
    parameters = {
        "q": scope.query,
        "partial": "1" if scope.partial and scope.query else "",
        "since": scope.since,
        "until": scope.until,
        **{COLUMN_PREFIX + column: value for column, value in scope.where},
        "only": scope.only,
        "tag": scope.tag,
        "own": ".".join(map(str, scope.refit_nodes)),
        "order": scope.order,
    }
    return {key: value for key, value in parameters.items() if value}


def number_below(written: str | None, limit: int) -> int | None:
    is_number = written is not None and written.isdecimal() and len(written) < 12
    return int(written) if written and is_number and int(written) < limit else None


def _day(written: str) -> str:
    with suppress(ValueError):
        return date.fromisoformat(written).isoformat()
    return ""
