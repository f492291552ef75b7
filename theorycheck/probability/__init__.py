"""The chance that an estimator misses its target: exact where it can be, else by simulation."""
