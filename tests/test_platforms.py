"""Installing and running do not depend on the system or its code page."""

import ast
import os
import re
import site
import subprocess
import sys
import zipfile

import pytest
from packaging.requirements import Requirement

import run
from nanameyomi.paths import SITE


def test_the_main_path_works_where_pipes_have_a_western_code_page():
    result = subprocess.run(
        [sys.executable, "-m", "tests.main_path"],
        cwd=SITE,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.endswith("The main path works.\n")


@pytest.mark.parametrize("code_page", ["cp932", "cp1252"])
def test_errors_are_piped_in_utf_8_like_results(code_page):
    result = subprocess.run(
        [sys.executable, "-m", "nanameyomi", "tree", "𠮷の朝刊"],
        cwd=SITE,
        env=os.environ | {"PYTHONIOENCODING": code_page},
        capture_output=True,
    )
    assert "𠮷の朝刊".encode() in result.stderr


def uses_the_code_page(call):
    function, arguments = ast.unparse(call.func).rpartition(".")[2], call.args
    options = {option.arg: option.value for option in call.keywords}
    if "encoding" in options:
        return False
    if function == "open":
        is_builtin = isinstance(call.func, ast.Name)
        mode = options.get("mode") or next(iter(arguments[is_builtin:]), ast.Constant("r"))
        return bool(re.fullmatch(r"'[rwaxt+]+'", ast.unparse(mode)))
    if function in ("run", "Popen", "check_output"):
        return "text" in options
    n_before_encoding = {"read_text": 0, "write_text": 1, "TextIOWrapper": 1, "FileHandler": 1}
    return len(arguments) == n_before_encoding.get(function.removeprefix("Rotating"))


def test_no_text_is_read_or_written_in_the_code_page():
    folders = ["pages", "nanameyomi", "clustering", "language", "segmentation"]
    files = [
        *SITE.glob("*.py"),
        *(file for name in folders for file in (SITE / name).rglob("*.py")),
    ]
    assert [
        f"{file.name}:{node.lineno}"
        for file in files
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call) and uses_the_code_page(node)
    ] == []
    # pip may read these in the code page.
    assert all(file.read_bytes().isascii() for file in SITE.glob("requirements*.txt"))


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """A folder that run.py takes for its own."""
    root = tmp_path / "デスクトップ" / "斜め読み"
    (root / ".venv").mkdir(parents=True)
    for name in ("pyproject.toml", "requirements.txt"):
        (root / name).touch()
    monkeypatch.setattr(run, "ROOT", root)
    monkeypatch.setattr(run, "ENVIRONMENT", root / ".venv")
    monkeypatch.setattr(run, "python_platform", lambda: "win-amd64")
    return root


@pytest.mark.parametrize("folder", ["Lib/site-packages", "lib/python3.11/site-packages"])
def test_an_install_under_a_japanese_path_leaves_python_able_to_start(clone, monkeypatch, folder):
    packages = clone / ".venv" / folder
    packages.mkdir(parents=True)
    build = "import sys, hatchling.build as b; print(b.build_editable(sys.argv[1]))"
    wheel = subprocess.check_output([sys.executable, "-c", build, packages], cwd=SITE).strip()
    (name,) = (n for n in zipfile.ZipFile(packages / wheel.decode()).namelist() if ".pth" in n)
    path_file = packages / name

    def run_step(command, **options):
        assert path_file.read_bytes().isascii()
        if "pip" in command:
            path_file.write_text(str(clone), encoding="utf-8")
        return 0

    path_file.write_text(str(clone), encoding="utf-8")  # from an installation that was cut short
    monkeypatch.setattr(subprocess, "call", run_step)
    run.install(for_tests=False)
    assert path_file.read_bytes().isascii()
    monkeypatch.setattr(sys, "path", [])
    site.addsitedir(str(packages))
    assert sys.path == [str(packages), str(clone)]


@pytest.mark.parametrize(
    ("built_for", "version", "advice"),
    [
        ("win-amd64", (3, 15), "py -3.14 run.py"),
        ("linux-x86_64", (3, 10), "3.11 to 3.14, and this is 3.10"),
        ("macosx-x86_64", (3, 14), "python3.13 run.py"),
        ("win-arm64", (3, 12), "64-bit"),
        ("win32", (3, 12), "64-bit"),
        ("linux-armv7l", (3, 12), "compiler"),
    ],
)
def test_an_unsupported_python_is_told_so_before_anything_is_installed(
    clone, monkeypatch, built_for, version, advice
):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=advice):
        patch.setattr(run, "python_platform", lambda: built_for)
        patch.setattr(sys, "version_info", version)
        patch.setattr(subprocess, "call", lambda *arguments, **options: pytest.fail("installed"))
        run.install(for_tests=False)


@pytest.mark.parametrize(("name", "version"), [("numba", "0.63.0"), ("cryptography", "49.0.0")])
@pytest.mark.parametrize("machine", ["x86_64", "arm64"])
def test_only_intel_macs_are_kept_from_releases_with_no_wheel_for_them(name, version, machine):
    lines = (SITE / "requirements.txt").read_text(encoding="ascii").splitlines()
    mac = {"sys_platform": "darwin", "platform_machine": machine}
    is_allowed = all(
        version in requirement.specifier
        for requirement in (Requirement(line) for line in lines if line.startswith(name))
        if not requirement.marker or requirement.marker.evaluate(mac)
    )
    assert is_allowed == (machine == "arm64")
