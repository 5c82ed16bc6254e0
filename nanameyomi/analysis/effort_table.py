"""Table 2 of Tanaka's paper, which says how much work a `variance` tree took."""

from clustering import Effort
from nanameyomi.messages import Message


def effort_table(effort: Effort, language: str = "en") -> list[tuple[str, str]]:
    """Give each measure's label with its figure, for the commands and the pages alike."""
    lines = Message("effort_table", vars(effort)).text(language).splitlines()
    return [(label, figure) for label, _, figure in (line.partition(" | ") for line in lines)]
