"""Writes what leaves the tool as a file: the briefing, tables of articles, and the tree."""
