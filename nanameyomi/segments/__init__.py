"""Segmentation as users meet it: saved models, corrections, thesauri, training and comparison."""
