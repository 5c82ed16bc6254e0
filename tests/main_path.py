"""Walks the main path as an editor's computer would: `python -m tests.main_path`.

It needs no browser and no pytest, so that it also runs on Windows and under Wine. Every step is a
documented command in a process of its own, beside a server that has the corpus open.
"""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from language.batches import CHARACTERS_PER_BATCH
from nanameyomi.paths import SAMPLE_NEWS
from tests.driving import page_socket, running_server
from tests.making import as_csv, as_legacy_zip

# No code page has 𠮷, and in Shift_JIS the second byte of 表 and 予 is a backslash.
CORPUS, COPY = "朝刊 𠮷", "控え"
FOLDER = "デスクトップ 予定表 𠮷"
ZIPPED = {
    "記事/運航の発表.txt": "連絡船の運航が来週から再開されると発表された。",
    "記事/出荷の予想.txt": "今年の梨の出荷は平年を上回ると予想されている。",
}
BATCH = [["id", "見出し", "本文"], ["追加1", "灯台の公開", "岬の灯台が三十年ぶりに公開された。"]]
PATIENCE_SECONDS = 600


def run(*arguments):
    """The command's standard output. Both of its streams must be UTF-8, whatever the code page."""
    print("nanameyomi", *arguments, flush=True)
    command = [sys.executable, "-m", "nanameyomi", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, timeout=PATIENCE_SECONDS)
    assert result.returncode == 0, result.stderr.decode(errors="replace")
    assert "Traceback" not in result.stderr.decode(), result.stderr.decode()
    return result.stdout.decode()


def records(*arguments):
    return [json.loads(line) for line in run(*arguments, "--json").splitlines()]


def sizes(command):
    return {entry["name"]: entry["n_articles"] for entry in records(command)}


def best_hit(corpus, query):
    return records("search", corpus, query)[0]["id"]


def load_page(address):
    """Runs the first page over its WebSocket, as a browser does, and gives all that it sends."""
    print("load the page", flush=True)
    sent = b""
    with page_socket(address) as stream:
        stream.send(BackMsg(rerun_script={"query_string": ""}).SerializeToString())
        while True:
            message = ForwardMsg.FromString(data := stream.recv(PATIENCE_SECONDS))
            assert not message.delta.new_element.HasField("exception"), message
            sent += data
            is_finished = message.HasField("script_finished")
            if is_finished and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return sent


def check_page(address):
    """The page shows the main keywords that the command prints."""
    names = [node["name"] for node in records("tree", CORPUS, "--depth", 1)]
    keywords = [name for name in names if not name.startswith("(")]
    sent = load_page(address)
    assert len(keywords) > 1
    assert [word for word in keywords if json.dumps(word).encode() not in sent] == []


def write_articles(path):
    """Copies of the sample, enough for worker processes to be started. Returns their number."""
    files = sorted(SAMPLE_NEWS.glob("*.jsonl"))
    sample = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    n_copies = 5 * CHARACTERS_PER_BATCH // sum(len(row["text"]) for row in sample) + 1
    rows = [
        {"id": f"{row['id']}-{copy}", "title": f"{row['title']} {copy}", "text": row["text"]}
        for copy in range(n_copies)
        for row in sample
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="ascii")
    return len(rows)


def import_articles(folder):
    articles, archive = folder / "記事 一覧.jsonl", folder / "発表.zip"
    n_articles = write_articles(articles) + len(ZIPPED)
    members = {name.encode("cp932"): text.encode("cp932") for name, text in ZIPPED.items()}
    archive.write_bytes(as_legacy_zip(members))
    run("import", CORPUS, articles, archive)
    assert sizes("list") == {CORPUS: n_articles}
    return n_articles


def add_and_rebuild(folder, address):
    batch = folder / "追加.csv"
    batch.write_bytes(as_csv(BATCH).encode("cp932"))
    run("import", CORPUS, batch)
    check_page(address)
    # The second rebuild outdates the last of the files that the server opened first.
    for leaf_size in (30, 40):
        run("rebuild", CORPUS, "--leaf-size", leaf_size)
    assert records("list")[0]["leaf_size"] == 40
    assert best_hit(CORPUS, "灯台") == "追加1"
    check_page(address)


def export(folder):
    table, workbook, briefing = (folder / f"一覧.{suffix}" for suffix in ("csv", "xlsx", "html"))
    for path in (table, workbook, briefing):
        run("export", CORPUS, path)
    assert "灯台の公開" in table.read_text(encoding="utf-8-sig")
    with zipfile.ZipFile(workbook) as parts:
        assert any("灯台の公開".encode() in parts.read(name) for name in parts.namelist())
    assert CORPUS in briefing.read_text(encoding="utf-8")


def back_up_delete_and_restore(folder, address, n_articles):
    backup = folder / "控え.nanameyomi"
    run("export", CORPUS, backup)
    run("export", CORPUS, backup, "--force")
    articles = records("articles", CORPUS)
    assert len(articles) == n_articles

    run("delete", CORPUS)
    assert (sizes("list"), sizes("bin")) == ({}, {CORPUS: n_articles})
    run("bin", "--restore", CORPUS)
    assert records("articles", CORPUS) == articles
    check_page(address)

    run("import", COPY, backup)
    run("delete", CORPUS)
    run("bin", "--empty")
    assert (sizes("list"), sizes("bin")) == ({COPY: n_articles}, {})
    assert records("articles", COPY) == articles
    assert best_hit(COPY, "灯台") == "追加1"
    assert json.dumps(COPY).encode() in load_page(address)


def walk(folder):
    os.environ["NANAMEYOMI_HOME"] = str(folder / "斜め読み の データ")
    n_articles = import_articles(folder)
    with running_server() as address:
        check_page(address)
        assert best_hit(CORPUS, "連絡船") == "記事/運航の発表.txt"
        add_and_rebuild(folder, address)
        export(folder)
        back_up_delete_and_restore(folder, address, n_articles + 1)


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    sys.stderr.reconfigure(encoding="utf-8")
    with tempfile.TemporaryDirectory(prefix=FOLDER, ignore_cleanup_errors=True) as scratch:
        walk(Path(scratch))
    print("The main path works.")
