"""The Segment page: the workbench for one text, training, and the comparison of methods."""
