"""The web server's addresses, and the JSON in which the outbox sends actions and hears of them.

ui/common/protocol.py says how both sides are held to it.
"""

from typing_extensions import TypeAliasType, TypedDict

from nanameyomi.ui.briefing.protocol import DraftAction
from nanameyomi.ui.segment.protocol import CorrectionAction
from nanameyomi.ui.skim.protocol import SkimAction

ACTIONS_PATH = "/actions"
SCRIPTS_PATH = "/scripts"
PLOTLY_PATH = "/plotly"
# Another site's page cannot send this header without a permission that the server never gives.
VISITOR_HEADER = "X-Nanameyomi-Visitor"

# An action names its target and needs nothing from the session in which it was made, so it means
# the same whenever it arrives.
Action = TypeAliasType("Action", SkimAction | CorrectionAction | DraftAction)
# One sentence under the code of each language, since the route does not know the reader's.
Translations = TypeAliasType("Translations", dict[str, str])


class SentAction(TypedDict):
    """An action with its id: the browser tab that made it, and its number among that tab's."""

    sender: str
    number: int
    action: Action


class TranslatedNotice(TypedDict):
    """A sentence about a stored action, and the action that would take it back."""

    text: Translations
    undo: SkimAction | None


class ActionOutcome(TypedDict, total=False):
    """What became of an action. It is stored unless there is a `refusal`."""

    refusal: Translations
    notice: TranslatedNotice
