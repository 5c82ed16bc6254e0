"""Applies an editor's merges, splits, new branches and moves to the tree that the rules give.

Nothing of the result is stored. The edits are replayed, oldest first, whenever a build is opened,
so the tree without an edit is exactly the tree in which that edit was never made.
"""
