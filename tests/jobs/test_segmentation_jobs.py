import json
from dataclasses import replace

import numpy as np
import pytest

from nanameyomi.errors import UserError
from nanameyomi.segments import jobs, models, reports
from nanameyomi.segments.dataset import LabelledDataset
from nanameyomi.ui.segment.sources import samples
from segmentation import measures, write_model
from segmentation.experiments import CrossValidation
from segmentation.thesaurus import BUILT_IN
from tests.jobs.requests import outcome


@pytest.fixture
def texts():
    return samples()[:6]


def dataset_of(texts):
    return LabelledDataset(texts, BUILT_IN, lambda stage, share_done: None)


def train(name, texts, method="regression"):
    return jobs.start_training(name, texts, BUILT_IN, method, "1", 0.05)


def test_training_that_is_asked_for_twice_saves_the_one_right_model(texts):
    job, again = train("mine", texts), train("mine", texts)
    assert (outcome(job).state, again.id) == ("done", job.id)
    assert job.result() == {"name": "mine", "n_texts": 6}
    assert models.names() == [*models.BUILT_IN, "mine"]
    expected, _ = dataset_of(texts).train("regression", "1", 0.05)
    assert write_model(models.get("mine")) == write_model(expected)
    with pytest.raises(UserError, match="already exists"):
        train("mine", texts)


def test_a_model_whose_name_was_taken_meanwhile_is_kept(texts):
    job = train("mine", texts)
    models.save("mine", models.get("hand"))
    assert (outcome(job).state, job.result()["name"]) == ("done", "mine (2)")


def test_cancelled_or_failed_training_saves_nothing(texts):
    cancelled = train("a", texts)
    cancelled.cancel()
    failed = train("b", [replace(texts[0], answers={"1": ()})])
    assert outcome(cancelled).state == "cancelled"
    assert outcome(failed).messages[0].key == "no_boundaries"
    assert models.names() == [*models.BUILT_IN]


def test_a_comparison_gives_the_figures_of_the_command_and_keeps_no_text(texts):
    chosen = {"edited": models.get("hand").with_weights({"next/wa": (7.0,)})}
    arguments = ["chance", "no-boundaries", "regression"], chosen, CrossValidation(2)
    job = jobs.start_comparing(jobs.ComparisonConditions(texts, BUILT_IN, *arguments, False))
    assert outcome(job).state == "done"
    report = reports.ComparisonReport.from_json(job.result())

    expected = dataset_of(texts).compare(*arguments, ["1"], keep_line_breaks=False)
    for row, plain in zip(report.summary, reports.summary_rows(expected), strict=True):
        assert row.items() >= plain.items()
    for row, plain in zip(report.texts, reports.text_rows(expected), strict=True):
        assert row.items() >= (plain | {"title": ""}).items()
    example, scores, _ = expected.results["1"][-1].predictions[-1]
    assert report.texts[-1]["fingerprint"] == example.source.fingerprint
    assert np.allclose(report.texts[-1]["curve"], measures.curve(scores, example))
    assert [table.number for table in report.tables] == [3]

    stored = "".join(path.read_text() for path in job.folder.rglob("*") if path.is_file())
    for words in (texts[0].title, texts[0].text[:10]):
        assert words not in stored and json.dumps(words)[1:-1] not in stored


def test_a_demo_compares_outside_the_data_folder_and_does_not_train(texts, home, monkeypatch):
    monkeypatch.setenv("NANAMEYOMI_READ_ONLY", "1")
    monkeypatch.setattr(jobs, "_DEMO_KEEPS_SECONDS", 0)
    with pytest.raises(UserError, match="read-only"):
        train("mine", texts)
    started = []
    for _ in ("abandoned", "latest"):
        started.append(
            jobs.start_comparing(
                jobs.ComparisonConditions(texts, BUILT_IN, ["hand"], {}, CrossValidation(), True)
            )
        )
        assert outcome(started[-1]).state == "done"
    assert [job.status().state for job in started] == ["dismissed", "done"]
    assert not (home / "started").exists()
