"""Lattimore 2017: logarithmic regret from a bound on the kurtosis alone."""
