"""What changes a corpus: imports, rebuilds, removals and edits, and the jobs that run them."""
