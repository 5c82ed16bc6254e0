"""Finding articles: by words, by resemblance, as rewrites, and by their translated sentences.

Nothing here knows where a corpus is stored, or its tree. Articles are rows.
"""
