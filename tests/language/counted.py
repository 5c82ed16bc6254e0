import numpy as np

from language.counting import count_terms


def terms_of(*texts, **options):
    """Return each text's terms with their counts, when the texts are a corpus of their own."""
    counts, vocabulary, _ = count_terms(texts, **options)
    return [
        {vocabulary[term]: row[term] for term in np.flatnonzero(row)} for row in counts.toarray()
    ]
