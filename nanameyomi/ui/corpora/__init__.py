"""The Corpora page: importing files, and managing the stored corpora."""
