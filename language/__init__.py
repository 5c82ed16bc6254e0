"""Turns Japanese and English text into terms and sentences. No other package uses fugashi.

A text becomes term counts in these steps: `tokens` tags it, `phrases` finds what could be a term,
`batches` spreads that work over the cores, `tally` counts the phrases, and `counting` chooses the
terms among them. `rules` says what is counted, and `sampling` picks the rules for a new corpus.
Segmentation reads a text's grammar through `sentences` and `words`.

Nothing is imported here, because every analysis worker would then load SciPy without using it.
"""
