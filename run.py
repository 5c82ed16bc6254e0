"""Sets Nanameyomi up in .venv if need be, and starts it. Needs nothing but Python 3.11.

python run.py              open the app
python run.py test [...]   run the tests; further arguments go to pytest
python run.py COMMAND ...  any `nanameyomi` command, such as `import`
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(*, for_tests: bool) -> None:
    lists = ["pyproject.toml", "requirements.txt"] + ["requirements-dev.txt"] * for_tests
    wanted = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in lists)).hexdigest()
    stamp = ENVIRONMENT / ("installed-for-tests" if for_tests else "installed")
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}. This takes a minute or two, once.", file=sys.stderr)
    target = f"{ROOT}[dev]" if for_tests else str(ROOT)
    for step in (
        [sys.executable, "-m", "venv", str(ENVIRONMENT)],
        [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "-e", target],
    ):
        if subprocess.call(step, stdout=sys.stderr) != 0:
            sys.exit("The installation failed; see above. Run the same command to try again.")
    stamp.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before pip can check
        sys.exit("Nanameyomi needs Python 3.11 or later.")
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
