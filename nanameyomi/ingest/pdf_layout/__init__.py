"""Turns the glyphs on a PDF's pages into paragraphs, in the order in which people read them.

A PDF holds only glyphs and their places. They are chained into runs (`runs`), rid of ruby and
running heads (`furniture`), put in order as lines (`order`), and joined (`paragraphs`).
"""
