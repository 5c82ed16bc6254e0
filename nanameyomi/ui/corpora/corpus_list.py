"""The stored corpora, and what can be done to each."""

import re
from datetime import date, datetime

import streamlit as st

from nanameyomi import Corpus, Library
from nanameyomi.api.types import BACKUP_SUFFIX, MAX_NAME_LENGTH, StoredCorpus
from nanameyomi.build.jobs import builds
from nanameyomi.messages import Translator
from nanameyomi.read_only import is_read_only
from nanameyomi.ui.common.dialogs import confirm
from nanameyomi.ui.common.escaping import problems_shown, show
from nanameyomi.ui.common.progress import follow
from nanameyomi.ui.common.session import go_to_skim
from nanameyomi.ui.common.welcome import SAMPLE_NAMES, offer_sample
from nanameyomi.ui.corpora.removed_articles import offer_removed, show_erasure_report
from nanameyomi.ui.corpora.tree_options import choose_settings
from nanameyomi.ui.corpora.undo_batch import offer_undo
from nanameyomi.ui.corpora.upload import set_upload_target


def show_corpus_list(library: Library, text: Translator) -> None:
    """Draw a card for each stored corpus, those that cannot be opened first."""
    show_erasure_report(text)
    corpora = library.corpora()
    for unreadable in library.unreadable():
        with st.container(border=True, key=f"corpus-{unreadable.id}", gap="xsmall"):
            show(text.of(unreadable.problem.message), "problem")
            if not is_read_only() and st.button(text("delete"), f"delete-{unreadable.id}"):
                st.dialog(text("delete"), width="medium")(_delete_stored)(library, unreadable, text)
    for corpus in corpora:
        with st.container(border=True, key=f"corpus-{corpus.id}", gap="xsmall"):
            _show_corpus(corpus, text)
    if not (is_read_only() or any(corpus.name in SAMPLE_NAMES for corpus in corpora)):
        offer_sample(text, is_primary=not corpora)
        st.caption(text("sample_note"))


def _show_corpus(corpus: Corpus, text: Translator) -> None:
    build = corpus.entry.build
    show(corpus.name, "name")
    st.caption(
        text(
            "corpus_facts",
            articles=text("n_articles", n=build.n_articles),
            n_main=corpus.tree.n_main_branches(),
            criterion=text(f"criterion_{build.settings.criterion}"),
            leaf_size=build.settings.leaf_size,
            counted=text("lead_only_fact") if build.settings.lead_only else "",
            finished=datetime.fromisoformat(build.finished).astimezone(),
            seconds=build.seconds,
        )
    )
    if corpus.marks.are_lost and not is_read_only():
        show(text("marks_missing"), "problem")
        if st.button(text("new_marks"), f"new-marks-{corpus.id}"):
            corpus.marks.start_anew()
            st.rerun()
    with st.container(horizontal=True, gap="xsmall"):
        if st.button(text("skim"), key=f"skim-{corpus.id}", type="primary"):
            go_to_skim(corpus.entry)
        if not is_read_only():
            _offer_changes(corpus, text)
    if build.effort:
        with st.expander(text("effort_heading")):
            table = corpus.records.effort(build.effort, text.language)
            lines = (f"| {label} | {figure} |" for label, figure in table)
            st.markdown("\n".join([text("effort_columns"), "| --- | --: |", *lines]))


def _offer_changes(corpus: Corpus, text: Translator) -> None:
    st.button(text("extend"), f"extend-{corpus.id}", on_click=set_upload_target, args=(corpus.id,))
    forms = {"rename": _rename, "rebuild": _rebuild, "back_up": _back_up, "delete": _delete}
    for action, form in forms.items():
        if st.button(text(action), key=f"{action}-{corpus.id}"):
            st.dialog(text(action), width="medium")(form)(corpus, text)
    offer_undo(corpus, text)
    offer_removed(corpus, text)


def _rename(corpus: Corpus, text: Translator) -> None:
    with st.form("rename", border=False):
        name = st.text_input(text("corpus_name"), corpus.name, MAX_NAME_LENGTH)
        if st.form_submit_button(text("save"), type="primary"):
            with problems_shown(text):
                builds.dismiss_ended(corpus.name)
                corpus.rename(name)
                st.rerun()


def _rebuild(corpus: Corpus, text: Translator) -> None:
    show(corpus.name, "name")
    changes = choose_settings(
        corpus.entry.build.settings, f"rebuild-{corpus.entry.build.folders.fitted}", text
    )
    st.caption(text("rebuild_note"))
    if st.button(text("build"), type="primary"):
        follow(builds.start_rebuild(corpus.entry, changes))
        st.rerun()


def _delete(corpus: Corpus, text: Translator) -> None:
    _delete_stored(corpus.library, corpus.entry, text)


def _delete_stored(library: Library, stored: StoredCorpus, text: Translator) -> None:
    show(stored.name, "name")
    if stored.n_articles is None:
        st.markdown(text("delete_damaged_warning"))
    else:
        st.markdown(text("delete_warning", n=stored.n_articles))
    if confirm(text("to_the_bin"), text):
        with problems_shown(text):
            library.delete(stored)
            builds.dismiss_ended(stored.name)
            st.rerun()


def _back_up(corpus: Corpus, text: Translator) -> None:
    """Make the backup as the dialog opens, since a download button could not show a failure."""
    st.markdown(text("back_up_note"))
    with problems_shown(text), st.spinner(text("backing_up"), show_time=True):
        name = re.sub(r"[^\w-]+", "_", corpus.name) + f"-{date.today()}{BACKUP_SUFFIX}"
        file = corpus.to_backup()
        st.download_button(text("download"), file, name, type="primary", on_click="ignore")
