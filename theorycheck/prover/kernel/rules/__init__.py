"""The rules of proof. Each checks its side conditions, says what is left to show, and searches for
nothing. Its arguments come from a certificate, so it may assume nothing of them but their types.
"""
