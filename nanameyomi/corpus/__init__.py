"""Stored corpora: building them, keeping them and reading them.

Import from the modules, so that a command loads only what it uses: `library` to list and find,
`bin` to delete, `build` to build, `upkeep` for small changes, and `corpus` to read.
"""
