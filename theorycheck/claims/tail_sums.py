"""A released import path."""

from theorycheck.claims.kinds.tail_sum import TailSumClaim as TailSumClaim
