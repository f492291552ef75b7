"""A released import path."""

from theorycheck.claims.kinds.sample import SampleClaim as SampleClaim
