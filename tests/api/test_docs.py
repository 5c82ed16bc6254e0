"""The Python in the manual runs, from a wheel that is installed outside the checkout."""

import inspect
import os
import re
import subprocess
import sys
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

import nanameyomi
from nanameyomi.paths import SITE


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    (wheel,) = WheelBuilder(str(SITE)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site-packages")
    return folder / "site-packages"


@pytest.mark.parametrize(
    "page",
    ["analysis.md", "python.md", "commands.md", "compare.md", "segmentation.md", "summaries.md"],
)
def test_the_examples_run_as_a_plain_script(page, installed, tmp_path):
    text = (SITE / "docs" / page).read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert blocks
    script = tmp_path / "example.py"
    script.write_text(
        "\n".join([*blocks, "import nanameyomi; print(nanameyomi.__file__)"]), encoding="utf-8"
    )
    environment = os.environ | {"PYTHONPATH": str(installed), "PYTHONUTF8": "1"}
    result = subprocess.run(
        [sys.executable, script], cwd=tmp_path, env=environment, capture_output=True
    )
    assert result.returncode == 0, result.stderr.decode()
    assert result.stdout.decode().splitlines()[-1].startswith(str(installed))


def test_the_wheel_says_that_it_is_typed(installed):
    assert {"py.typed", "__init__.pyi"} <= {path.name for path in installed.glob("nanameyomi/*")}


def test_every_method_is_in_the_manual_and_has_a_docstring():
    manual = (SITE / "docs" / "python.md").read_text(encoding="utf-8")
    methods = dict(inspect.getmembers(nanameyomi.Corpus, inspect.isroutine))
    public = {name: method for name, method in methods.items() if not name.startswith("_")}
    assert [name for name, method in public.items() if not method.__doc__] == []
    for_pages = {"refresh", "remembered_options", "select", "snapshot"}
    assert {name for name in public if f"{name}(" not in manual} == for_pages


def test_the_wheel_carries_the_notice(installed):
    (notice,) = installed.glob("*.dist-info/licenses/NOTICE.md")
    assert notice.read_bytes() == (SITE / "NOTICE.md").read_bytes()
