"""The checks that hold the scripts to Python's description of the messages can fail."""

import shutil
import subprocess

import pytest

from nanameyomi.paths import SITE, UI
from nanameyomi.ui.skim.protocol import Headline
from tools import generate_protocol

pytestmark = pytest.mark.skipif(not (SITE / "node_modules").is_dir(), reason="needs `npm ci`")


def run_generator(monkeypatch, *arguments):
    monkeypatch.setattr("sys.argv", ["generate_protocol", *arguments])
    generate_protocol.main()


def test_a_field_renamed_in_python_fails_until_the_scripts_follow(tmp_path, monkeypatch):
    copy = shutil.copytree(UI, tmp_path / "nanameyomi" / "ui")
    for name in ("tsconfig.json", "package.json"):
        shutil.copy(SITE / name, tmp_path)
    monkeypatch.setattr(generate_protocol, "UI", copy)
    run_generator(monkeypatch, "--check")

    monkeypatch.delitem(Headline.__annotations__, "is_starred")
    monkeypatch.setitem(Headline.__annotations__, "has_star", bool)
    with pytest.raises(SystemExit, match=r"protocol\.d\.ts is stale"):
        run_generator(monkeypatch, "--check")

    run_generator(monkeypatch)
    command = [shutil.which("npx"), "--no", "--", "tsc", "--project", tmp_path]
    checked = subprocess.run(command, cwd=SITE, capture_output=True, encoding="utf-8")
    assert checked.returncode != 0
    assert "Property 'is_starred' does not exist" in checked.stdout
