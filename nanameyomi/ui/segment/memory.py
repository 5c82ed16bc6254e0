"""Lets the browser keep the page's state, since a reload or a restart ends the session."""

from contextlib import suppress

from nanameyomi.errors import UserError
from nanameyomi.segments import models
from nanameyomi.ui.common.component import mount
from nanameyomi.ui.segment.opening import OPENED
from nanameyomi.ui.segment.protocol import MemoryRequest, MemoryView, OpenedText, PageMemory
from nanameyomi.ui.segment.state import SegmentPageState
from segmentation.labelled import LabelledText


def show_memory(state: SegmentPageState) -> None:
    """Send the state to memory.js. This comes last, when the page has made its changes."""

    def on_request(request: MemoryRequest) -> None:
        restore(state, request["memory"])

    view = MemoryView(memory=_to_memory(state), is_restored=state.is_restored)
    mount("segment/memory", view, on_request)


def restore(state: SegmentPageState, memory: PageMemory) -> None:
    """Take over what an earlier session had. What a link has chosen since then stays."""
    if state.is_restored:
        return
    state.is_restored = True
    state.chosen |= memory["chosen"] | state.linked
    state.offered_sets = {*memory["offered_sets"]}
    for kept in memory["opened"]:
        answers = {name: tuple(offsets) for name, offsets in kept["answers"].items()}
        opened = LabelledText(kept["id"], kept["title"], kept["text"], answers, kept["author"])
        state.opened.setdefault(opened.fingerprint, opened)
    for name, weights in memory["weights"].items():
        with suppress(UserError):  # the model has been deleted, or replaced by an unlike one
            state.edited[name] = models.with_weights(models.get(name), weights)


def _to_memory(state: SegmentPageState) -> PageMemory:
    shown, keeps_all = state.chosen.get(f"text-{OPENED}"), state.keeps_all_texts
    weights = {}
    for name, edited in state.edited.items():
        with suppress(UserError):  # another tab has deleted the model
            saved = models.get(name).weights
            weights[name] = {
                cue: [*row] for cue, row in edited.weights.items() if row != saved.get(cue)
            }
    return {
        "chosen": state.chosen,
        "offered_sets": sorted(state.offered_sets),
        "opened": [
            _to_opened(opened) for key, opened in state.opened.items() if keeps_all or key == shown
        ],
        "weights": weights,
    }


def _to_opened(text: LabelledText) -> OpenedText:
    answers = {name: [*offsets] for name, offsets in text.answers.items()}
    return OpenedText(
        id=text.id, title=text.title, text=text.text, answers=answers, author=text.author
    )
