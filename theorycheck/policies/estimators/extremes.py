from theorycheck.estimators.extremes import Extremes

__all__ = ["Extremes"]
