"""A file for each estimator: its definition, its running form for the engines, and its tails."""
