"""The stored corpora, and what can be done to each."""

import io
import re
from datetime import date, datetime

import streamlit as st

from nanameyomi.build.jobs import builds
from nanameyomi.messages import Translator
from nanameyomi.read_only import is_read_only
from nanameyomi.storage import backups, bin, catalog, marks, writing
from nanameyomi.ui.common.dialogs import confirm
from nanameyomi.ui.common.escaping import problems_shown, show
from nanameyomi.ui.common.progress import follow
from nanameyomi.ui.common.session import go_to_skim
from nanameyomi.ui.common.welcome import SAMPLE_NAMES, offer_sample
from nanameyomi.ui.corpora.taking_back import offer_removed, offer_undo, show_erasure_report
from nanameyomi.ui.corpora.tree_options import choose_settings
from nanameyomi.ui.corpora.upload import aim_at


def show_corpus_list(listing: catalog.Listing, text: Translator) -> None:
    show_erasure_report(text)
    for corpus in listing.unreadable:
        with st.container(border=True, key=f"corpus-{corpus.id}", gap="xsmall"):
            show(text.of(corpus.problem.message), "problem")
            if not is_read_only() and st.button(text("delete"), f"delete-{corpus.id}"):
                st.dialog(text("delete"), width="medium")(_delete)(corpus, text)
    for entry in listing.entries:
        with st.container(border=True, key=f"corpus-{entry.id}", gap="xsmall"):
            _show_entry(entry, text)
    if not (is_read_only() or any(entry.name in SAMPLE_NAMES for entry in listing.entries)):
        offer_sample(text, is_primary=not listing.entries)
        st.caption(text("sample_note"))


def _show_entry(entry: catalog.CatalogEntry, text: Translator) -> None:
    build = entry.build
    show(entry.name, "name")
    st.caption(
        text(
            "corpus_facts",
            articles=text("n_articles", n=build.n_articles),
            n_main=build.n_main_branches,
            criterion=text(f"criterion_{build.settings.criterion}"),
            leaf_size=build.settings.leaf_size,
            finished=datetime.fromisoformat(build.finished).astimezone(),
            seconds=build.seconds,
        )
    )
    if marks.is_missing(entry.folder) and not is_read_only():
        show(text("marks_missing"), "problem")
        if st.button(text("new_marks"), f"new-marks-{entry.id}"):
            writing.start_new_marks(entry)
            st.rerun()
    with st.container(horizontal=True, gap="xsmall"):
        if st.button(text("skim"), key=f"skim-{entry.id}", type="primary"):
            go_to_skim(entry)
        if not is_read_only():
            _offer_changes(entry, text)
    if build.effort:
        with st.expander(text("effort_heading")):
            st.markdown(text("effort_table", **build.effort))


def _offer_changes(entry: catalog.CatalogEntry, text: Translator) -> None:
    st.button(text("extend"), f"extend-{entry.id}", on_click=aim_at, args=(entry.id,))
    forms = {"rename": _rename, "rebuild": _rebuild, "back_up": _back_up, "delete": _delete}
    for action, form in forms.items():
        if st.button(text(action), key=f"{action}-{entry.id}"):
            st.dialog(text(action), width="medium")(form)(entry, text)
    offer_undo(entry, text)
    offer_removed(entry, text)


def _rename(entry: catalog.CatalogEntry, text: Translator) -> None:
    with st.form("rename", border=False):
        name = st.text_input(text("corpus_name"), entry.name, catalog.MAX_NAME_LENGTH)
        if st.form_submit_button(text("save"), type="primary"):
            with problems_shown(text):
                writing.rename(entry, name)
                builds.dismiss_ended(entry.name)
                st.rerun()


def _rebuild(entry: catalog.CatalogEntry, text: Translator) -> None:
    show(entry.name, "name")
    changes = choose_settings(entry.build.settings, f"rebuild-{entry.build.folders.fitted}", text)
    st.caption(text("rebuild_note"))
    if st.button(text("build"), type="primary"):
        follow(builds.start_rebuild(entry, changes))
        st.rerun()


def _delete(entry: catalog.StoredCorpus, text: Translator) -> None:
    show(entry.name, "name")
    if isinstance(entry, catalog.CatalogEntry):
        st.markdown(text("delete_warning", n=entry.build.n_articles))
    else:
        st.markdown(text("delete_damaged_warning"))
    if confirm(text("to_the_bin"), text):
        with problems_shown(text):
            bin.delete(entry)
            builds.dismiss_ended(entry.name)
            st.rerun()


def _back_up(entry: catalog.CatalogEntry, text: Translator) -> None:
    """Made here and not at the click, so that a failure can be shown."""
    st.markdown(text("back_up_note"))
    with problems_shown(text), st.spinner(text("backing_up"), show_time=True):
        name = re.sub(r"[^\w-]+", "_", entry.name) + f"-{date.today()}{backups.SUFFIX}"
        backups.write(entry, file := io.BytesIO())
        backups.verify(name, file)
        st.download_button(text("download"), file, name, type="primary", on_click="ignore")
