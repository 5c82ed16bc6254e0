"""Sets Nanameyomi up in .venv if need be, and starts it. Needs nothing but Python 3.11 to 3.14.

python run.py              open the app
python run.py test [...]   run the tests; further arguments go to pytest
python run.py COMMAND ...  any `nanameyomi` command, such as `import`
"""

from __future__ import annotations  # an older Python must get as far as being told so

import hashlib
import os
import platform
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

OLDEST_PYTHON = (3, 11)
# The newest Python for which all compiled dependencies have wheels. fugashi sets the limit,
# except on Intel Macs, for which numba's last release is 0.62.
NEWEST_PYTHON = {
    "win-amd64": (3, 14),
    "macosx-arm64": (3, 14),
    "macosx-x86_64": (3, 13),
    "linux-x86_64": (3, 14),
    "linux-aarch64": (3, 14),
}
# An older wheel is better than a newer release that needs a compiler. Without a wheel fugashi
# also needs MeCab's sources, so pip is told not to try. `--only-binary :all:` would refuse
# unidic-lite, which has no wheel and needs no compiler.
PIP_OPTIONS = ["--disable-pip-version-check", "--prefer-binary", "--only-binary", "fugashi"]


def python_platform() -> str:
    """What this Python was built for, which under emulation is not what the computer is."""
    if sys.platform == "darwin":  # one build may serve both kinds of Mac
        return f"macosx-{platform.machine()}"
    return sysconfig.get_platform()


def why_unsupported(built_for: str, version: tuple[int, int]) -> str | None:
    if built_for not in NEWEST_PYTHON:
        advice = (
            'Install Python with the "Windows installer (64-bit)" from python.org, which also '
            "runs on Windows 11 for ARM, and run this with it."
            if built_for.startswith("win")
            else "With a compiler and MeCab, `pip install .` may be able to build them."
        )
        return f"Nanameyomi's libraries are not published for this Python ({built_for}). {advice}"
    if not OLDEST_PYTHON <= version <= NEWEST_PYTHON[built_for]:
        oldest, newest, this = (
            f"{major}.{minor}"
            for major, minor in (OLDEST_PYTHON, NEWEST_PYTHON[built_for], version)
        )
        launcher = f"py -{newest}" if built_for.startswith("win") else f"python{newest}"
        return (
            f"On this computer Nanameyomi needs Python {oldest} to {newest}, and this is {this}. "
            f"Install Python {newest}, and run: {launcher} run.py"
        )
    return None


def make_path_file_relative() -> None:
    """Point the environment at this folder without spelling its name.

    An editable install writes the folder's path to a .pth file in UTF-8, and Python 3.11 reads
    that in the code page. Under a folder such as デスクトップ it then fails to start at all.
    """
    for packages in ("Lib/site-packages", "lib/*/site-packages"):
        for file in ENVIRONMENT.glob(f"{packages}/*nanameyomi*.pth"):
            file.write_text(os.path.relpath(ROOT, file.parent) + "\n", encoding="ascii")


def install(*, for_tests: bool) -> None:
    lists = ["pyproject.toml", "requirements.txt"] + ["requirements-dev.txt"] * for_tests
    wanted = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in lists)).digest()
    stamp = ENVIRONMENT / ("installed-for-tests" if for_tests else "installed")
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    if reason := why_unsupported(python_platform(), sys.version_info[:2]):
        sys.exit(reason)
    print(f"Installing into {ENVIRONMENT}. This takes a minute or two, once.", file=sys.stderr)
    make_path_file_relative()  # an earlier installation may have been cut short
    for step in (
        [sys.executable, "-m", "venv", str(ENVIRONMENT)],
        [str(PYTHON), "-m", "pip", "install", *PIP_OPTIONS, "-e", ".[dev]" if for_tests else "."],
    ):
        if subprocess.call(step, cwd=ROOT, stdout=sys.stderr) != 0:
            sys.exit("The installation failed; see above. Run the same command to try again.")
    make_path_file_relative()
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    is_test = arguments[:1] == ["test"]
    install(for_tests=is_test)
    if is_test:
        os.chdir(ROOT)
    module = ["pytest", *arguments[1:]] if is_test else ["nanameyomi", *arguments]
    command = [str(PYTHON), "-m", *module]
    if os.name != "nt":
        os.execv(PYTHON, command)  # signals then reach the server itself
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
