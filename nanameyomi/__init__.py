"""Nanameyomi: skim thousands of articles as a tree of keywords."""
