"""The dialog that takes back the latest batch of articles."""

import streamlit as st

from nanameyomi import Corpus
from nanameyomi.messages import Translator
from nanameyomi.ui.common.dialogs import confirm
from nanameyomi.ui.common.escaping import problems_shown, show


def offer_undo(corpus: Corpus, text: Translator) -> None:
    """Draw the button that opens the dialog, if the corpus has a batch to take back."""
    if corpus.entry.build.added_on and st.button(text("undo_batch"), f"undo-batch-{corpus.id}"):
        batch = corpus.batches()[-1]

        @st.dialog(text("undo_batch"), width="medium")
        def ask() -> None:
            show(corpus.name, "name")
            st.markdown(text("undo_batch_warning", n=len(batch.rows), added=batch.added))
            if batch.files:
                show("\n".join(batch.files), "note")
            if confirm(text("undo_batch_confirm"), text):
                with problems_shown(text):
                    corpus.undo_batch(batch)
                    st.rerun()

        ask()
