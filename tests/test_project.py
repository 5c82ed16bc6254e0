"""The layout, the docs and the sample keep their promises."""

import ast
import re
from collections import Counter

import pytest

from nanameyomi.cli import main
from nanameyomi.paths import SITE

LAYERS = [
    "search",
    "storage",
    "analysis",
    "build",
    "segments",
    "exports",
    "figures",
    "api",
    "ui",
    "cli",
]
PAGES = [path.stem for path in sorted(SITE.glob("pages/*.py"))]
ONLY_THROUGH_THE_API = r"nanameyomi\.(storage|build(?!\.jobs))"


def above(layer):
    """A pattern for this layer, all that come after it, and Streamlit."""
    return rf"nanameyomi\.({'|'.join(LAYERS[LAYERS.index(layer) :])})\b|streamlit"


def imports_of(folder):
    found = set()
    for path in (SITE / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                found |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                found |= {f"{node.module}.{alias.name}" for alias in node.names}
    return found


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("clustering", "language|segmentation|nanameyomi|streamlit|fugashi"),
        ("language", "clustering|segmentation|nanameyomi|streamlit"),
        ("segmentation", "clustering|nanameyomi|streamlit|fugashi|pickle"),
        ("nanameyomi/ingest", above("search")),
        ("nanameyomi/search", above("storage") + r"|nanameyomi\.ingest"),
        ("nanameyomi/storage", above("analysis")),
        ("nanameyomi/analysis", above("build")),
        ("nanameyomi/build", above("segments")),
        ("nanameyomi/segments", above("exports")),
        ("nanameyomi/exports", above("figures")),
        ("nanameyomi/figures", above("api")),
        ("nanameyomi/api", above("ui")),
        ("nanameyomi/ui", ONLY_THROUGH_THE_API + r"|nanameyomi\.cli"),
        ("nanameyomi/cli", ONLY_THROUGH_THE_API + r"|streamlit|nanameyomi\.ui(?!\.server\.launch)"),
        ("pages", ONLY_THROUGH_THE_API),
        ("nanameyomi", "fugashi|pickle"),
    ],
)
def test_imports_run_downward(folder, forbidden):
    imports = imports_of(folder)
    assert imports
    assert [name for name in imports if re.match(forbidden, name)] == []


def source_trees():
    folders = ("nanameyomi", "clustering", "language", "segmentation")
    paths = (path for folder in folders for path in (SITE / folder).rglob("*.py"))
    return [ast.parse(path.read_bytes()) for path in paths]


def test_no_two_classes_share_a_name():
    nodes = (node for tree in source_trees() for node in ast.walk(tree))
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, n in names.items() if n > 1] == []


@pytest.mark.parametrize("folder", [*PAGES, "common"])
def test_no_page_reaches_into_another(folder):
    others = "|".join(page for page in PAGES if page != folder)
    imports = imports_of(f"nanameyomi/ui/{folder}")
    # The session holds Skim's latest request, so it needs the types of Skim's messages.
    allowed = r"(?!protocol\.)" if folder == "common" else ""
    forbidden = rf"nanameyomi\.ui\.({others})\.{allowed}"
    assert [name for name in imports if re.match(forbidden, name)] == []


def test_every_command_and_option_is_documented():
    manual = (SITE / "docs" / "commands.md").read_text(encoding="utf-8")
    for name, command in main.commands.items():
        options = [
            option
            for parameter in command.params
            for option in parameter.opts
            if option.startswith("--")
        ]
        assert [word for word in [f"`{name}", *options] if word not in manual] == []


def test_the_sample_is_what_its_readme_says(sample_rows):
    assert set(Counter(row["category"] for row in sample_rows).values()) == {15}
    assert len({row["id"] for row in sample_rows}) == 150
    translated = [row for row in sample_rows if "translation" in row]
    assert len(translated) == 30
    assert all(row["text"].count("\n") == row["translation"].count("\n") for row in translated)
