from theorycheck.estimators.base import ARM, Estimator

__all__ = ["ARM", "Estimator"]
