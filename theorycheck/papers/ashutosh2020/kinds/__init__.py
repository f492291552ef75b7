"""Kinds of claim that only this paper needs."""
