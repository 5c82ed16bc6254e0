"""The public API, which analysts, the commands and the pages all use. Start at `corpus.py`."""
