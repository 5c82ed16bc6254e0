"""Holds the product to Windows' rule on Linux: nothing that is open or mapped is moved or deleted.

Every test runs under it, and so does every Python process that a test starts, since this folder
is on their path. A breach fails as it would on Windows, and is also written down, so that the test
fails even if the product swallows the error.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

# Names a folder in which the processes of one test sign in, and in which breaches are listed.
VARIABLE = "WINDOWS_RULE_FOLDER"


def sign_in():
    if folder := os.environ.get(VARIABLE):
        with suppress(OSError):
            Path(folder, f"{os.getpid()}.pid").touch()


def held_files(pid):
    held = set()
    with suppress(OSError):  # the process has ended
        lines = Path(f"/proc/{pid}/maps").read_text(errors="replace").splitlines()
        held |= {line[line.index("/") :] for line in lines if "/" in line}
        for link in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(OSError):
                if link.is_file():
                    held.add(str(link.readlink()))
    # A test may have replaced a whole data folder. What was open in the old one is at no path.
    return {file for file in held if not file.endswith(" (deleted)")}


def is_called_by_product():
    frame = sys._getframe()
    while frame and not frame.f_globals.get("__name__", "").startswith("nanameyomi"):
        frame = frame.f_back
    return frame is not None


def check(event, arguments):
    if event not in ("os.rename", "os.remove", "os.rmdir") or VARIABLE not in os.environ:
        return
    if not is_called_by_product():
        return
    folder, n_paths = Path(os.environ[VARIABLE]), len(arguments) // 2
    for name, descriptor in zip(arguments[:n_paths], arguments[n_paths:], strict=True):
        start = Path(f"/proc/self/fd/{descriptor}") if descriptor != -1 else Path()
        path = (start / os.fsdecode(name)).resolve()
        if not path.is_relative_to(folder.parent):
            continue
        for pid in {str(os.getpid()), *(file.stem for file in folder.glob("*.pid"))}:
            if held := [file for file in held_files(pid) if f"{file}/".startswith(f"{path}/")]:
                with (folder / "breaches").open("a") as breaches:
                    print(f"{event} {path}, while process {pid} holds {held[0]}", file=breaches)
                raise PermissionError(13, "The file is being used by another process", str(path))


if sys.platform == "linux":
    sign_in()
    sys.addaudithook(check)
