"""Runs commands that the system kills at a chosen moment."""

import gc
import json
import shutil
import subprocess
import sys
from contextlib import contextmanager

from nanameyomi.api.snapshots import release_outdated

# For each line of input it runs a command in a child, which is killed at the nth time that it
# touches a file or database in the data folder. One parent saves importing each time.
_KILLER = """
import json, os, signal, sys
import nanameyomi.build.importing, nanameyomi.api.corpus, nanameyomi.api.takedown
from clustering import compile_kernels
from nanameyomi.cli import main

HOME = os.environ["NANAMEYOMI_HOME"]
compile_kernels("topic")
for line in sys.stdin:
    if child := os.fork():
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
        continue
    left, arguments = json.loads(line)

    def count(event, details):
        global left
        if event.startswith(("open", "os.", "sqlite3")) and HOME in str(details):
            if (left := left - 1) == 0:
                os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(count)
    sys.stdout = sys.stderr
    try:
        main(arguments)
    except SystemExit as end:
        os._exit(end.code)
"""
KILLED = -9


@contextmanager
def killer():
    """Gives `run(moment, *arguments)`, which returns the exit status. Moment 0 never comes."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([sys.executable, "-c", _KILLER], **pipes) as parent:

        def run(moment, *arguments):
            print(json.dumps([moment, [*map(str, arguments)]]), file=parent.stdin)
            return int(parent.stdout.readline())

        yield run


def copy_aside(home, target):
    """Copies a data folder but not its lock files, as reading one drops this process's lock."""
    return shutil.copytree(home, target, ignore=shutil.ignore_patterns("work"))


def put_back(saved, home):
    """Replaces a data folder, and closes what this process had open in the old one."""
    shutil.rmtree(home)
    release_outdated()
    gc.collect()
    shutil.copytree(saved, home, dirs_exist_ok=True)
