"""A released import path."""

from theorycheck.claims.kinds.klinf import KlInfClaim as KlInfClaim
