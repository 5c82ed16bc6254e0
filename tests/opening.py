from nanameyomi.corpus import library, marks
from nanameyomi.corpus.corpus import Corpus
from nanameyomi.corpus.selection import Scope, select


def reopen(name="news"):
    return Corpus.open(library.get(name))


def selected(corpus, **scope):
    entry = corpus.entry
    return select(corpus, Scope(**scope), marks.load(entry.folder, entry.build.n_rows))
