"""Where the application's own files and its users' data are."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# Holds app.py, pages/ and samples/: inside the package in a wheel, above it in a checkout.
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
SAMPLE_NEWS = SITE / "samples" / "news"
SAMPLE_ESSAYS = SITE / "samples" / "essays"


def data_folder(name: str) -> Path:
    """A folder in `$NANAMEYOMI_HOME`, created for its owner alone if it is new."""
    home = os.environ.get("NANAMEYOMI_HOME") or platformdirs.user_data_dir("nanameyomi", False)
    folder = Path(home).expanduser().absolute() / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
