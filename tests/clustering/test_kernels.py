import os
import shutil
import subprocess
import sys

import pytest

from nanameyomi.paths import SITE

FIT = """
from clustering import KeywordTree
counts = [[1, 1], [1, 3], [2, 1], [2, 1], [3, 3], [3, 3]]
print(*KeywordTree("variance", leaf_size=2).fit(counts).labels_)
"""


@pytest.mark.skipif(os.name == "nt", reason="Windows does not take the home folder from $HOME")
@pytest.mark.parametrize("is_home_writable", [False, True])
def test_a_read_only_install_builds_trees(tmp_path, is_home_writable):
    # A file in a folder's place stops even the superuser from writing there.
    package, home = tmp_path / "clustering", tmp_path / "user"
    shutil.copytree(SITE / "clustering", package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "__pycache__").touch()
    if not is_home_writable:
        home.touch()
    labels = subprocess.check_output(
        [sys.executable, "-c", FIT], cwd=tmp_path, env={"HOME": str(home)}
    )
    assert labels.split() == b"2 0 1 1 0 0".split()
    assert any(tmp_path.rglob("*.nbi")) == is_home_writable
