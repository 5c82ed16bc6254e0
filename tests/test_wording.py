import re
import tomllib
from functools import cache
from string import Formatter
from typing import get_args, get_type_hints

import pytest

from clustering import CRITERIA
from nanameyomi.analysis import documents, selection, trends
from nanameyomi.analysis.comparing.groups import DIMENSIONS
from nanameyomi.analysis.shaping import reasons
from nanameyomi.build.jobs.job import JobStatus
from nanameyomi.figures.comparing.heat_map import Measure
from nanameyomi.ingest.dates import ORDERS
from nanameyomi.messages import Translator, library_wording, page_wording
from nanameyomi.paths import SITE, UI
from nanameyomi.segments import models, reports
from nanameyomi.storage import edit_records
from nanameyomi.ui.corpora import column_form
from nanameyomi.ui.segment import sources
from nanameyomi.ui.segment.labels import cue_label
from segmentation import default_model, methods
from segmentation.cues import catalogue
from segmentation.cues.wording import FREEDOM
from segmentation.model import ALL_TEXTS, REASONS_TO_LEAVE_OUT, REGISTERS_AND_KINDS
from tests.key_finding import (
    arguments_of,
    keys_in_python,
    keys_in_templates,
    words_in_component,
)

PAGES = [path.stem for path in SITE.glob("pages/*.py")]
CUES = {*catalogue._FAMILY_OF, *default_model().weights}
CUES |= {f"{side}/{measure}/語" for side, measure in FREEDOM}
SHOWN_ENDINGS = {*get_args(get_type_hints(JobStatus)["state"])} - {"running", "dismissed"}


def keys_of_cue_labels(prefix):
    asked = set()
    for cue in CUES:
        cue_label(cue, lambda key, **details: asked.add(key) or key)
    return {key.removeprefix(prefix) for key in asked if key.startswith(prefix)}


# What can stand in the keys that are only complete at run time. A new one of those belongs here.
# The part that varies is written `{}`, or as in the source if that is all there is to the key.
MESSAGE_PARTS = {
    **dict.fromkeys(["articles_per_{}", "bar_{}"], get_args(trends.Unit)),
    "column_{}": documents.OWN_COLUMNS,
    "briefing_only_{}": [*selection.BY_MARKS, *selection.BY_BATCH],
    "cross_{}": get_args(Measure),
    "dimension_{}": DIMENSIONS,
    "shares_per_{}": get_args(trends.Unit),
    "figure_{}": reports.SHOWN_METRICS,
    "in_{}": {part for _, parts in reports._PAPER_TABLES.values() for part in parts},
    "only_{}": ["", *selection.BY_MARKS, *selection.BY_BATCH],
    "paper_table_{}": reports._PAPER_TABLES,
    "place_{}": ["line", "row", "item", "file"],
    "stage_{}": arguments_of(r"(.*\.)?(report|_progress|on_progress)", 0),
}
INTERFACE_PARTS = {
    "articles_per_{}": get_args(trends.Unit),
    "chart_as_{}": ["svg", "png", "csv"],
    "workbench_gap_{}": ["cut", "right", "wrong", "missed"],
    "workbench_{}": ["add", "accept", "remove"],
    "column_{}": [*ALL_TEXTS, *REGISTERS_AND_KINDS],
    "criterion_{}": CRITERIA,
    "cue_{}": keys_of_cue_labels("cue_"),
    "date_order_{}": [*ORDERS, ""],
    "skim_by_{}": ["rank", "before", "after"],
    "skim_{}": ["text", "parallel", "document"],
    **dict.fromkeys(
        ["did_{}", "edit_{}", "edit_{}_button", "edit_{}_help"], get_args(edit_records.Kind)
    ),
    "why_edit_{}": get_args(reasons.Cause),
    "download_{}": ["docx", "html", "md", "csv", "xlsx", "json"],
    "family_{}": {*map(catalogue.family, CUES)},
    "file_{}": ["briefing", "picks", "articles"],
    **dict.fromkeys(["job_{}", "study_{}"], SHOWN_ENDINGS),
    "left_out_{}": REASONS_TO_LEAVE_OUT,
    "method_{}": [*methods.TRAINING_METHODS, *methods.BASELINES],
    "model_{}": models.BUILT_IN,
    "only_{}": ["", *selection.BY_MARKS, *selection.BY_BATCH],
    "outbox_{}": ["stalled", "logged_out", "not_kept", "no_article"],
    "part_{}": keys_of_cue_labels("part_"),
    "role_{}": [*column_form._SHOWN_ROLES, *column_form.USES],
    "first_row_{}": column_form._HEADER_CHOICES,
    "rule_rest_{}": CRITERIA,
    "similar_input_{}": ["paste", "pick"],
    "similar_view_{}": ["similar", "examples"],
    "source_{}": [sources.SAMPLES, sources.OPENED, sources.CORRECTED],
    "{}_help": ["similar", "examples"],
    "{kind}": ["exact", "descent"],
}


def message_keys():
    said = keys_in_templates(SITE.glob("nanameyomi/exports/templates/*"), "say")
    drawn = keys_in_python(r"(\w+\.)?text", "nanameyomi/(figures|api/plots)")
    return keys_in_python("Message|SegmentationError") | drawn | {f"briefing_{key}" for key in said}


def interface_keys():
    components = {"workbench", *(prefix[:-1] for prefix in keys_in_python(r".*\.starting_with"))}
    return {
        *keys_in_python(
            r"(self\.)?text|Translator\(.*\)|current_translator\(\)|Notice",
            "app|pages|nanameyomi/ui",
        ),
        *keys_in_templates(UI.glob("*/*.html"), "text"),
        *(f"{name}_{word}" for name in components for word in words_in_component(name, components)),
    }


@cache
def keys_of_page(folder):
    """Find the keys that one folder of ui/ asks for, in Python, in templates or in its scripts."""
    keys = keys_in_python(r"(self\.)?text", f"pages/{folder}|nanameyomi/ui/{folder}/")
    keys |= keys_in_templates(UI.glob(f"{folder}/*.html"), "text")
    patterns = {re.sub("{.*}", "{}", key) for key in keys}
    keys |= {key.format(part) for key in patterns for part in INTERFACE_PARTS.get(key, ())}
    prefixes = keys_in_python(r".*\.starting_with", f"nanameyomi/ui/{folder}/")
    return keys | {key for key in page_wording() if key.startswith(tuple(prefixes))}


def test_both_languages_say_everything_with_the_same_details():
    assert not library_wording().keys() & page_wording().keys()
    for key, forms in (library_wording() | page_wording()).items():
        en, ja = (
            {field.split(".")[0] for _, field, *_ in Formatter().parse(forms[code]) if field}
            for code in ("en", "ja")
        )
        assert en == ja, key


@pytest.mark.parametrize(
    ("wording", "find_keys", "parts"),
    [
        (library_wording, message_keys, MESSAGE_PARTS),
        (page_wording, interface_keys, INTERFACE_PARTS),
    ],
    ids=["messages", "interface"],
)
def test_the_keys_that_are_used_are_those_that_have_wording(wording, find_keys, parts):
    keys = {key if re.fullmatch("{.*}", key) else re.sub("{.*}", "{}", key) for key in find_keys()}
    incomplete = {key for key in keys if "{" in key}
    assert incomplete == parts.keys(), "The table at the top must say what can stand in each."
    used = keys - incomplete
    used |= {re.sub("{.*}", str(part), key) for key in incomplete for part in parts[key]}
    worded = wording().keys()
    assert {
        "without wording": used - worded - library_wording().keys(),
        "never used": worded - used,
    } == {
        "without wording": set(),
        "never used": set(),
    }


@pytest.mark.parametrize("file", sorted(UI.glob("*/*.toml")), ids=lambda file: file.parent.name)
def test_a_key_stands_in_the_folder_of_its_page_or_else_in_common(file):
    keys = tomllib.loads(file.read_text(encoding="utf-8")).keys()
    users = {key: {page for page in PAGES if key in keys_of_page(page)} for key in keys}
    if (folder := file.parent.name) == "common":
        shared = keys_of_page("common") | keys_of_page("server")
        assert [key for key in keys - shared if len(users[key]) == 1] == []
    else:
        others = {*PAGES, "common"} - {folder}
        assert keys & {key for page in others for key in keys_of_page(page)} == set()


def test_english_has_a_singular():
    assert [Translator("en")("n_articles", n=n) for n in (1, 1200)] == [
        "1 article",
        "1,200 articles",
    ]
