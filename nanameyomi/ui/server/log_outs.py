"""The log-ins that have been ended. A copy of their cookie stays useless, also after a restart."""

import hashlib

from nanameyomi import log
from nanameyomi.paths import data_folder


class LogOuts:
    """The set of ended log-ins. It stores only a hash of each ticket."""

    def __init__(self) -> None:
        self._path = data_folder("server") / "logged-out"
        stored = self._path.read_text(encoding="ascii") if self._path.exists() else ""
        self._digests = set(stored.split())

    def __contains__(self, ticket: bytes) -> bool:
        return _digest(ticket) in self._digests

    def add(self, ticket: bytes) -> None:
        if ticket in self:
            return
        self._digests.add(_digest(ticket))
        try:
            with self._path.open("a", encoding="ascii") as file:
                file.write(f"\n{_digest(ticket)}")
        except OSError as error:  # a full disk must not keep anyone logged in
            log.record("Storing a log-out", error)


def _digest(ticket: bytes) -> str:
    return hashlib.sha256(ticket).hexdigest()
