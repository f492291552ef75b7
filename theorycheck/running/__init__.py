"""The runner, its processes and cache, and the results that it stores."""
