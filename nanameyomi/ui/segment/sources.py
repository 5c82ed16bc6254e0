"""Where texts come from: the samples, opened texts, corrections and corpora."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import streamlit as st

from language.lead import headline
from nanameyomi import Corpus
from nanameyomi.ingest import ReadOptions, Receipt
from nanameyomi.ingest.texts import read_labelled
from nanameyomi.messages import Translator
from nanameyomi.paths import SAMPLE_ESSAYS
from nanameyomi.segments import corrections, models
from nanameyomi.ui.common.address import number_below
from nanameyomi.ui.common.session import current_session
from nanameyomi.ui.segment.opening import OPENED, show_open_buttons
from nanameyomi.ui.segment.state import SET_ASIDE, SegmentPageState
from segmentation.labelled import LabelledText, merge_answers

SAMPLES, CORRECTED = "samples", "corrected"
_MAX_HEADLINES = 100
_MAX_LABEL = 60
_AS_ON_SKIM = {
    "view": "text",
    "model": models.DEFAULT,
    SET_ASIDE: models.DEFAULT,
    "thesaurus": "",
    "fineness": 1,
    "line-breaks": True,
}


@cache
def samples() -> list[LabelledText]:
    """Read the sample essays, which are model-written."""
    return merge_answers(
        read_labelled([(SAMPLE_ESSAYS.name, SAMPLE_ESSAYS)], ReadOptions(), Receipt())
    )


def _collections(state: SegmentPageState) -> dict[str, list[LabelledText]]:
    return {
        SAMPLES: samples(),
        OPENED: [*state.opened.values()],
        CORRECTED: corrections.all_texts(),
    }


def known_texts(state: SegmentPageState) -> dict[str, LabelledText]:
    """Gather all the texts that can be trained on or tested, by fingerprint."""
    return {
        member.fingerprint: member for texts in _collections(state).values() for member in texts
    }


def choose_text(state: SegmentPageState, text: Translator) -> LabelledText | None:
    """Ask for a source and for one of its texts. Return None if it has none."""
    collections = {name: texts for name, texts in _collections(state).items() if texts}
    corpora = {corpus.id: corpus for corpus in current_session().library.corpora()}
    sources = {name: text(f"source_{name}") for name in collections}
    sources |= {id_: text("source_corpus", name=corpus.name) for id_, corpus in corpora.items()}
    source = state.ask(
        st.selectbox, "source", text("source"), sources, label_visibility="collapsed", width=230
    )
    texts: Mapping[Any, LabelledText] = (
        _find_articles(state, corpora[source], text)
        if source in corpora
        else {labelled.fingerprint: labelled for labelled in collections[source]}
    )
    chosen = state.ask(
        st.selectbox,
        f"text-{source}",
        text("which_text"),
        numbered_titles(texts),
        label_visibility="collapsed",
    )
    show_open_buttons(state, text, reads_markers=False)
    return texts.get(chosen)


def numbered_titles(texts: Mapping[Any, LabelledText]) -> dict[Any, str]:
    """Number the texts' headlines, since a selectbox needs labels that all differ."""
    return {
        key: f"{number}. {headline(labelled.title, labelled.text)[:_MAX_LABEL]}"
        for number, (key, labelled) in enumerate(texts.items(), 1)
    }


def follow_link(state: SegmentPageState) -> None:
    """Open the article that a link from Skim names by its corpus and row, cut as Skim cuts it."""
    corpus_id, written = (st.query_params.pop(key, "") for key in ("corpus", "article"))
    for corpus in current_session().library.corpora() if corpus_id else ():
        row = number_below(written, corpus.entry.build.n_rows)
        if corpus.id == corpus_id and row is not None:
            state.linked = {"source": corpus_id, f"text-{corpus_id}": row, **_AS_ON_SKIM}
            state.chosen |= state.linked
            state.follows_answer = None
            st.session_state[f"segment-find-{corpus_id}"] = ""


def _find_articles(
    state: SegmentPageState, corpus: Corpus, text: Translator
) -> dict[int, LabelledText]:
    """Ask for words of a headline, and return the articles that have them, by row."""
    words = st.text_input(
        text("find_headline"),
        placeholder=text("find_headline"),
        key=f"segment-find-{corpus.id}",
        persist_state="session",
        label_visibility="collapsed",
        width=170,
    ).strip()
    chosen = None if words else state.chosen.get(f"text-{corpus.id}")
    articles = corpus.records.with_words(words, _MAX_HEADLINES, also=chosen)
    return {
        row: LabelledText(article.id, article.title, article.text)
        for row, article in articles.items()
    }


def choose_labelled(state: SegmentPageState, text: Translator) -> list[LabelledText]:
    """Ask which sets of labelled texts to use, and return their texts.

    A correction takes the place of the answers that its text came with.
    """
    collections = {
        name: labelled
        for name, texts in _collections(state).items()
        if (labelled := [member for member in texts if member.answers])
    }
    # A set is chosen when it first has texts, but the samples only while nothing else is opened.
    new = collections.keys() - state.offered_sets - ({SAMPLES} if OPENED in collections else set())
    state.chosen["sets"] = [*{*state.chosen.get("sets", []), *new}]
    state.offered_sets = {*collections}
    labels = {
        name: text("labelled_set", name=text(f"source_{name}"), n=len(members))
        for name, members in collections.items()
    }
    chosen = state.ask(
        st.pills, "sets", text("labelled_sets"), labels, selection_mode="multi", wrap=True
    )
    with st.container(horizontal=True, gap="xsmall"):
        show_open_buttons(state, text, reads_markers=True)
    texts = {
        member.fingerprint: member
        for name in collections
        if name in chosen
        for member in collections[name]
    }
    return [*texts.values()]
