"""Released paths of what lives in `theorycheck.estimators`."""
