"""Stores the corrections that are made on the workbench. ui/server/saving.py receives them."""

from nanameyomi.once import ActionId
from nanameyomi.segments import corrections
from nanameyomi.ui.segment.protocol import CorrectionAction
from segmentation.labelled import LabelledText


def apply_correction(action: CorrectionAction, action_id: ActionId) -> None:
    """Store an action. A `UserError` refuses it, and `AlreadyApplied` means that it is a repeat."""
    source = action["source"]
    text = LabelledText(source["id"], source["title"], source["text"])
    match action["kind"]:
        case "discard":
            corrections.discard(text.text, action_id)
        case "accept":
            corrections.amend(text, action["seen"], {}, action_id)
        case "boundary":
            corrections.amend(text, action["seen"], {action["offset"]: action["value"]}, action_id)
