"""The time and memory of `bounds` on one million rows and on ten million, with a warm cache.

Run: python benchmarks/data_scaling.py
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ARMS, CHUNK = 4, 100_000
ROOT = Path(__file__).parents[1]


def write_rows(path: Path, rows: int) -> None:
    """Every reward is distinct and has all its digits, which is the costliest case."""
    random = np.random.default_rng(0)
    with path.open("w") as file:
        file.write("arm,reward\n")
        for _ in range(rows // CHUNK):
            arms = random.integers(ARMS, size=CHUNK)
            rewards = random.lognormal(arms / 5, 0.7)
            pairs = zip(arms.tolist(), rewards.tolist(), strict=True)
            file.writelines(f"page {arm},{reward}\n" for arm, reward in pairs)


def measure(path: Path, code: Path = ROOT) -> tuple[float, float, float]:
    """Seconds of CPU with the prover's process, seconds on the clock, and peak megabytes."""
    command = ["-m", "theorycheck", "bounds", "--data", str(path), "--horizon", "1e6", "--json"]
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *command], cwd=code, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("bounds failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - started, megabytes


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path, figures = Path(folder, "rewards.csv"), {}
        for rows in (CHUNK, 10**6, 10**7):  # the first only fills the cache
            write_rows(path, rows)
            figures[rows] = measure(path)
    for rows in (10**6, 10**7):
        print("{:>10,} rows: {:.1f} s of CPU, {:.1f} s, {:.0f} MB".format(rows, *figures[rows]))
    print(f"ratio of CPU times: {figures[10**7][0] / figures[10**6][0]:.1f}")


if __name__ == "__main__":
    main()
