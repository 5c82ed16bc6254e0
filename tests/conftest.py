import json
import os
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.build import indexing
from nanameyomi.build.importing import import_files
from nanameyomi.paths import SAMPLE_NEWS
from nanameyomi.storage import catalog
from tests.driving import find_chromium, launch_chromium
from tests.opening import reopen
from tests.windows_rule import sitecustomize as windows_rule


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the user's data, or another test's."""
    folder = tmp_path / "home"
    monkeypatch.setenv("NANAMEYOMI_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def breaches(tmp_path_factory, monkeypatch):
    """The file that lists what Windows would have refused. A test fails if there is any."""
    folder = tmp_path_factory.mktemp("processes")
    monkeypatch.setenv(windows_rule.VARIABLE, str(folder))
    monkeypatch.setenv("PYTHONPATH", str(Path(windows_rule.__file__).parent), prepend=os.pathsep)
    windows_rule.sign_in()
    yield (file := folder / "breaches")
    assert not file.exists(), file.read_text()


@pytest.fixture(scope="session")
def browser():
    """The one Chromium of a run. Playwright refuses to start twice in a thread."""
    if not find_chromium():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("Chromium is not on PATH. Install it, or name it in $CHROMIUM.")
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture(scope="session")
def sample_rows():
    files = sorted(SAMPLE_NEWS.glob("*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]


@pytest.fixture
def write_jsonl(tmp_path):
    def write(rows, name="articles.jsonl"):
        path = tmp_path / name
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    return write


@pytest.fixture
def build():
    """Imports a path, by default the sample, and opens the corpus."""

    def build(path=SAMPLE_NEWS, name="news", **changes):
        import_files(name, [(path.name, path)], changes=changes)
        return Snapshot.open(catalog.get(name))

    return build


@pytest.fixture
def add(write_jsonl, monkeypatch):
    """Imports rows into the corpus "news", and opens it. A large batch closes its search part."""
    monkeypatch.setattr(indexing, "SMALL_SHARD", 15_000)

    def add(rows, **changes):
        path = write_jsonl(rows)
        import_files("news", [(path.name, path)], changes=changes)
        return reopen()

    return add


@pytest.fixture
def large_file(sample_rows, write_jsonl):
    """Enough text for the workers, and for a build to be caught in the act."""
    rows = [
        row | {"id": f"{row['id']}-{copy}", "title": f"{row['title']} {copy}"}
        for copy in range(120)
        for row in sample_rows
    ]
    return write_jsonl(rows, "large.jsonl")
