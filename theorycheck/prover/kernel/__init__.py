"""All the code that a `proved` or `refuted` rests on. It never imports `search`; `checking` is
its entry.
"""
