"""Segmentation as users meet it: saved models, corrections, and studies of labelled texts."""
