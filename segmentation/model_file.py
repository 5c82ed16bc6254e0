"""Reads and writes model files: JSON with a line for each cue, for people to read and edit.

Users keep these files, so every key is spelt out here and none comes from the name of a field.
"""

import json
import math
from functools import cache
from pathlib import Path
from typing import Any

from segmentation import traits
from segmentation.cues import joint, paper
from segmentation.cues.catalogue import family
from segmentation.errors import SegmentationError
from segmentation.kinds import KINDS, TextKinds
from segmentation.model import (
    ALL_TEXTS,
    REASONS_TO_LEAVE_OUT,
    REGISTERS,
    REGISTERS_AND_KINDS,
    Model,
    RegressionStatistics,
    SelectionStep,
    Significance,
    TextClusters,
)

FORMAT, FORMAT_VERSION = "nanameyomi segmentation model", 2
DEFAULT_FILE = Path(__file__).with_name("default.json")
MAX_WEIGHT = 1e6


@cache
def default_model() -> Model:
    """Read the model that comes with the package. NOTICE.md credits its training texts."""
    return read_model(DEFAULT_FILE.name, DEFAULT_FILE.read_text(encoding="utf-8"))


def write_model(model: Model) -> str:
    """Give the text of a model's file, without the keys that have nothing to say."""
    statistics = model.statistics
    document = {
        "format": FORMAT,
        # Version 2 added kinds, so a model without them can still be read by older releases.
        "version": FORMAT_VERSION if model.kinds else 1,
        "method": model.method,
        "note": model.note,
        "thesaurus": model.thesaurus,
        "thesaurus_spellings": "any" if model.thesaurus and not model.matches_lemmas_only else None,
        "boundary_share": model.boundary_share,
        "clusters": model.clusters and _clusters_document(model.clusters),
        "columns": model.columns,
        "kinds": model.kinds and model.kinds.trait_weights,
        "paragraphs": model.kinds and model.kinds.paragraph_weights,
        "weights": model.weights,
        "significance": {
            cue: [test.standard_error, test.f, test.p]
            for cue, test in statistics.significance.items()
        },
        "left_out": statistics.left_out,
        "steps": [[step.action, step.cue, step.f, step.p] for step in statistics.steps],
        "trained_on": " ".join(sorted(model.trained_on)),
    }
    return (
        _as_lines({key: value for key, value in document.items() if value or key == "weights"})
        + "\n"
    )


def _clusters_document(clusters: TextClusters) -> dict[str, Any]:
    return {
        "similarity": clusters.similarity,
        "threshold": clusters.threshold,
        "centres": clusters.centres,
    }


def _as_lines(values: dict[str, Any], indent: str = "") -> str:
    """Write JSON with a line for each key of the top two levels, and no other line breaks."""

    def dump(value: Any) -> str:
        if isinstance(value, dict) and not indent:
            return _as_lines(value, " ")
        return json.dumps(value, ensure_ascii=False, allow_nan=False)

    lines = ",\n".join(f"{indent} {dump(key)}: {dump(value)}" for key, value in values.items())
    return f"{{\n{lines}\n{indent}}}"


def read_model(file: str, text: str) -> Model:
    """Parse and check the text of a model's file. `file` is what an error calls it."""
    try:
        document = json.loads(text) if text.lstrip().startswith("{") else None
    except (ValueError, RecursionError) as error:
        raise SegmentationError("not_a_model", file=file, reason=str(error)) from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise SegmentationError("not_a_model", file=file, reason=f'"format" is not "{FORMAT}"')
    try:
        if document["version"] > FORMAT_VERSION:
            raise SegmentationError("newer_model", file=file)
        model = _to_model(document)
    except SegmentationError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        reason = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        raise SegmentationError("not_a_model", file=file, reason=reason) from error
    for cue in [
        *model.weights,
        *model.statistics.left_out,
        *(step.cue for step in model.statistics.steps),
    ]:
        if family(cue) is None:
            raise SegmentationError("unknown_cue", file=file, cue=cue)
    return model


def _to_model(document: dict[str, Any]) -> Model:
    columns = tuple(map(str, document.get("columns", ALL_TEXTS)))
    clusters = _to_clusters(document["clusters"]) if "clusters" in document else None
    n_columns = 1 + len(clusters.centres) if clusters else 1
    kinds = _to_kinds(document) if "kinds" in document else None
    if kinds and (clusters or columns != REGISTERS_AND_KINDS):
        raise ValueError(f'with "kinds", "columns" should be {", ".join(REGISTERS_AND_KINDS)}')
    if not kinds and len(columns) != n_columns and (clusters or columns != REGISTERS):
        raise ValueError(f'"columns" should have {n_columns}')
    share = document.get("boundary_share")
    if share is not None and not 0 < share <= 1:
        raise ValueError('"boundary_share" should be above 0 and at most 1')
    if not set(document.get("left_out", {}).values()) <= set(REASONS_TO_LEAVE_OUT):
        raise ValueError(f'"left_out" should have only {", ".join(REASONS_TO_LEAVE_OUT)}')
    return Model(
        method=str(document["method"]),
        weights={
            cue: _to_numbers(cue, row, len(columns)) for cue, row in document["weights"].items()
        },
        columns=columns,
        boundary_share=share,
        thesaurus=str(document.get("thesaurus", "")),
        matches_lemmas_only=bool(document.get("thesaurus"))
        and document.get("thesaurus_spellings") != "any",
        clusters=clusters,
        kinds=kinds,
        statistics=RegressionStatistics(
            significance={
                cue: Significance(*_to_numbers(cue, row, 3, math.inf))
                for cue, row in document.get("significance", {}).items()
            },
            left_out={cue: str(why) for cue, why in document.get("left_out", {}).items()},
            steps=[
                SelectionStep(str(action), str(cue), *_to_numbers(cue, test, 2, math.inf))
                for action, cue, *test in document.get("steps", [])
            ],
        ),
        trained_on=frozenset(document.get("trained_on", "").split()),
        note=str(document.get("note", "")),
    )


def _to_clusters(stored: dict[str, Any]) -> TextClusters:
    if stored["similarity"] not in ("inner", "cosine") or not stored["centres"]:
        raise ValueError('"clusters" needs centres, and "inner" or "cosine"')
    centres = [[*_to_numbers("centres", row, len(paper.NAMES))] for row in stored["centres"]]
    (threshold,) = _to_numbers("threshold", stored["threshold"], 1)
    return TextClusters(stored["similarity"], threshold, centres)


def _to_kinds(document: dict[str, Any]) -> TextKinds:
    def table(key: str, names: list[str]) -> dict[str, tuple[float, ...]]:
        if unknown := document[key].keys() - {*names}:
            raise ValueError(f'"{key}" cannot have "{min(unknown)}"')
        return {name: _to_numbers(name, row, len(KINDS)) for name, row in document[key].items()}

    return TextKinds(table("kinds", traits.NAMES), table("paragraphs", joint.MEASURES))


def _to_numbers(name: str, row: Any, count: int, limit: float = MAX_WEIGHT) -> tuple[float, ...]:
    """Check a row of numbers. A single number stands for all columns, as people write it."""
    values = row if isinstance(row, list) else [row] * count
    are_numbers = {*map(type, values)} <= {int, float} and all(map(limit.__gt__, map(abs, values)))
    if len(values) != count or not are_numbers:
        raise ValueError(f'"{name}" should have {count} number(s) below {limit:g}')
    return tuple(map(float, values))
