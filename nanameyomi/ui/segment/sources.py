"""Where texts come from: the samples, the clipboard, files, corrections and corpora."""

from collections.abc import Sequence
from functools import cache

import streamlit as st

from language.lead import headline_and_lead
from nanameyomi.corpus import database
from nanameyomi.corpus.library import Entry, list_corpora
from nanameyomi.ingest import ENCODINGS, Reading, Receipt
from nanameyomi.ingest.texts import read_labelled, take_out_markers
from nanameyomi.paths import SAMPLE_ESSAYS
from nanameyomi.segments import corrections
from nanameyomi.ui.escaping import problems_shown
from nanameyomi.ui.segment.bench import SOURCE, Bench
from nanameyomi.ui.segment.uploads import take_uploads
from nanameyomi.ui.text import Text
from segmentation.analysis import fingerprint
from segmentation.labelled import LabelledText, merge_answers

SAMPLES, OPENED, CORRECTED = "samples", "opened", "corrected"
_LABELLED_SETS = "segment-sets"
_MAX_HEADLINES = 100
_MAX_LABEL = 60


@cache
def samples() -> list[LabelledText]:
    return merge_answers(read_labelled([(SAMPLE_ESSAYS.name, SAMPLE_ESSAYS)], Reading(), Receipt()))


def _collections(bench: Bench) -> dict[str, list[LabelledText]]:
    return {SAMPLES: samples(), OPENED: bench.opened, CORRECTED: corrections.all_texts()}


def choose_text(bench: Bench, text: Text) -> LabelledText | None:
    collections = {name: texts for name, texts in _collections(bench).items() if texts}
    entries = {entry.id: entry for entry in list_corpora().entries}
    _follow_link(entries)
    if st.session_state.get(SOURCE) not in (*collections, *entries):
        st.session_state[SOURCE] = SAMPLES
    source = st.selectbox(
        text("source"),
        [*collections, *entries],
        format_func=lambda key: (
            text("source_corpus", name=entries[key].name)
            if key in entries
            else text(f"source_{key}")
        ),
        key=SOURCE,
        persist_state="session",
        label_visibility="collapsed",
        width=230,
    )
    texts = _find_articles(entries[source], text) if source in entries else collections[source]
    key = f"segment-text-{source}"
    if not 0 <= (st.session_state.get(key) or 0) < len(texts):
        st.session_state[key] = 0
    place = st.selectbox(
        text("which_text"),
        range(len(texts)),
        format_func=lambda place: f"{place + 1}. {title_of(texts[place])}",
        key=key,
        persist_state="session",
        label_visibility="collapsed",
    )
    show_adding(bench, text)
    return texts[place or 0] if texts else None


def title_of(own: LabelledText) -> str:
    return headline_and_lead(own.title, own.text)[0][:_MAX_LABEL] or own.id


def _follow_link(entries: dict[str, Entry]) -> None:
    """The Skim page links to an article by its corpus and row."""
    corpus, row = (st.query_params.pop(key, "") for key in ("corpus", "article"))
    if (
        corpus in entries
        and row.isdecimal()
        and len(row) < 12
        and int(row) < entries[corpus].build.n_articles
    ):
        st.session_state.update({SOURCE: corpus, f"segment-linked-{corpus}": int(row)})


def _find_articles(entry: Entry, text: Text) -> list[LabelledText]:
    words = st.text_input(
        text("find_headline"),
        placeholder=text("find_headline"),
        key=f"segment-find-{entry.id}",
        on_change=st.session_state.update,
        args=({f"segment-text-{entry.id}": 0},),
        persist_state="session",
        label_visibility="collapsed",
        width=170,
    ).strip()
    linked = None if words else st.session_state.get(f"segment-linked-{entry.id}")
    with database.connect(entry.folder) as stored:
        rows = [*([] if linked is None else [linked]), *stored.find_rows(words, _MAX_HEADLINES)]
        articles = [stored.article(row) for row in dict.fromkeys(rows)]
    return [LabelledText(article.id, article.title, article.text) for article in articles]


def show_adding(bench: Bench, text: Text) -> None:
    for action, form in {"paste_text": _paste, "open_files": _upload}.items():
        if st.button(text(action)):
            st.dialog(text(action), width="medium")(form)(bench, text)


def _paste(bench: Bench, text: Text) -> None:
    with st.form("paste", border=False):
        pasted = st.text_area(text("paste_label"), height=320)
        st.caption(text("markers_help"))
        if st.form_submit_button(text("cut_it"), type="primary") and pasted.strip():
            _open(bench, [LabelledText(fingerprint(pasted)[:8], "", *take_out_markers(pasted))])


def _upload(bench: Bench, text: Text) -> None:
    st.caption(text("files_help") + text("markers_help"))
    encoding = st.selectbox(
        text("encoding"),
        [None, *ENCODINGS],
        format_func=lambda codec: text("automatic") if codec is None else ENCODINGS[codec],
    )
    with problems_shown(text), take_uploads(bench, text("upload_label"), "texts") as files:
        if files:
            receipt = Receipt()
            if not (texts := list(read_labelled(files, Reading(encoding), receipt))):
                raise receipt.why_empty()
            n_labelled = sum(bool(own.answers) for own in texts)
            notes = [note.text(text.language) for note in receipt.messages()[1:]]
            _open(
                bench,
                texts,
                "\n".join([text("files_opened", n=len(texts), n_labelled=n_labelled), *notes]),
            )


def _open(bench: Bench, texts: Sequence[LabelledText], *notices: str) -> None:
    """The same text with the same boundaries is not a second vote."""
    bench.opened = merge_answers(
        [*bench.opened, *(own for own in texts if not _is_open(bench, own))]
    )
    place = [fingerprint(own.text) for own in bench.opened].index(fingerprint(texts[0].text))
    choices = {SOURCE: OPENED, f"segment-text-{OPENED}": place}
    has_answers = any(own.answers for own in texts)
    bench.choose(choices | ({_LABELLED_SETS: [OPENED]} if has_answers else {}), *notices)


def _is_open(bench: Bench, new: LabelledText) -> bool:
    return any(
        own.id == new.id
        and own.text == new.text
        and {*new.answers.values()} <= {*own.answers.values()}
        for own in bench.opened
    )


def choose_labelled(bench: Bench, text: Text) -> list[LabelledText]:
    """A correction takes the place of the answers that its text came with."""
    collections = {
        name: labelled
        for name, texts in _collections(bench).items()
        if (labelled := [own for own in texts if own.answers])
    }
    # A set is chosen when it first has texts, but the samples only while there is nothing else.
    new = collections.keys() - bench.offered_sets - ({SAMPLES} if OPENED in collections else set())
    wanted, bench.offered_sets = {*st.session_state.get(_LABELLED_SETS, []), *new}, {*collections}
    st.session_state[_LABELLED_SETS] = [name for name in collections if name in wanted]
    chosen = st.pills(
        text("labelled_sets"),
        [*collections],
        format_func=lambda name: text(
            "labelled_set", name=text(f"source_{name}"), n=len(collections[name])
        ),
        selection_mode="multi",
        wrap=True,
        key=_LABELLED_SETS,
        persist_state="session",
    )
    with st.container(horizontal=True, gap="xsmall"):
        show_adding(bench, text)
    texts = [own for name in chosen if name != CORRECTED for own in collections[name]]
    corrected = collections[CORRECTED] if CORRECTED in chosen else []
    replaced = {fingerprint(own.text) for own in corrected}
    return [*(own for own in texts if fingerprint(own.text) not in replaced), *corrected]
