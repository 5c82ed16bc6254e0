"""Stored corpora: building them, keeping them and reading them.

Import from the modules, so that a command loads only what it uses: `library` to list, rename and
delete, `build` and `jobs` to build, and `corpus` to read.
"""
