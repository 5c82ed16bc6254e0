"""Text to terms and sentences, for Japanese and English. The only user of fugashi.

Terms come by `tokens`, `phrases`, `batches`, `tally` and `counting`, and grammar by `sentences` and
`words`. Nothing is imported here, or every analysis worker would load SciPy for nothing.
"""
