"""What is read from one build of a corpus: names, explanations, selections and trends."""
