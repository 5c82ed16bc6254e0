"""What is kept on disk: the databases, arrays, catalog, marks, backups, bin and migrations.

Commands and pages never import this package. They go through `nanameyomi.Corpus`.
"""
