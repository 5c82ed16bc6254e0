"""The names of the ways to score points."""

CLUSTER_METHODS = {"cluster-inner": "inner", "cluster-cosine": "cosine"}  # and their similarities
PAPER_METHODS = ("hand", "regression", "stepwise", *CLUSTER_METHODS)
# `adapted` starts from the default model, and `logistic` from nothing.
TRAINING_METHODS = ("adapted", "logistic", *PAPER_METHODS)
BASELINES = ("chance", "no-boundaries", "texttiling")

DEFAULT_ALPHA = 0.05  # the significance level of `stepwise`, both to enter and to stay
