"""Skim thousands of Japanese articles as a tree of keywords.

    import nanameyomi

    corpus = nanameyomi.Corpus.create("news", paths=["articles.csv"])
    corpus.branches(depth=1)
    corpus.search("台風", top=5)

`__init__.pyi` lists the public names. Each is imported on first use, so that `--help` is instant.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
