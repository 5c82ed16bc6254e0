"""The Skim page: the tree, the headlines and the open article."""
