"""Turns a count matrix into a tree of keywords. It knows nothing of text, files or Streamlit."""

from clustering.effort import Effort
from clustering.estimator import CRITERIA, KeywordTree, compile_kernels, route
from clustering.tree import ROOT, Tree

__all__ = ["CRITERIA", "ROOT", "Effort", "KeywordTree", "Tree", "compile_kernels", "route"]
