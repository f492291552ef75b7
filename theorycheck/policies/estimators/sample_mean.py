from theorycheck.estimators.sample_mean import SampleMean

__all__ = ["SampleMean"]
