"""Ashutosh, Nair, Kagrecha and Jagannathan 2020: policies that need no knowledge of scale."""
