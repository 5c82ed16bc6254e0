"""Lets a database apply each of a browser's actions once, however often it is sent.

A sender is one load of one page. It numbers its actions and sends them in order, and none before
those that precede it are applied or known to be refused. So its latest number is all that is kept.
"""

import sqlite3
from typing import NamedTuple

MAX_SENDERS = 5000  # the one that has been silent for longest is forgotten first

TABLE = (
    "CREATE TABLE IF NOT EXISTS applied_actions (sender TEXT NOT NULL UNIQUE, number INT NOT NULL)"
)


class ActionId(NamedTuple):
    sender: str
    number: int


class AlreadyApplied(Exception):
    """The action was stored before, and only the reply was lost."""


def check_new(connection: sqlite3.Connection, action_id: ActionId) -> None:
    query = "SELECT 1 FROM applied_actions WHERE sender = ? AND number >= ?"
    if connection.execute(query, action_id).fetchone():
        raise AlreadyApplied


def begin(connection: sqlite3.Connection, action_id: ActionId | None) -> None:
    """Take the write lock and record the action, which then commits with its change or not at all.

    A change that comes from no browser has no id.
    """
    connection.execute("BEGIN IMMEDIATE")
    if action_id is None:
        return
    check_new(connection, action_id)
    # Replacing gives the sender the highest rowid, so rowids are in order of the last action.
    connection.execute("INSERT OR REPLACE INTO applied_actions VALUES (?, ?)", action_id)
    connection.execute(
        "DELETE FROM applied_actions WHERE rowid <="
        " (SELECT rowid FROM applied_actions ORDER BY rowid DESC LIMIT 1 OFFSET ?)",
        (MAX_SENDERS,),
    )
