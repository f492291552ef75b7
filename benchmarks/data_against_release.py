"""The time of `bounds` on a million distinct rewards, beside that of an earlier commit.

The two take turns, after each has filled its cache of compiled code on another, small file.

Run, in a clone: python -m benchmarks.data_against_release [PAIRS] [COMMIT]
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.data_scaling import CHUNK, ROOT, measure, write_rows


def main(pairs: str = "3", commit: str = "efe82d1") -> None:
    with tempfile.TemporaryDirectory() as name:
        earlier, path, ratios = Path(name), Path(name, "rewards.csv"), []
        archive = subprocess.check_output(["git", "archive", commit, "theorycheck"], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=earlier, check=True)
        write_rows(path, CHUNK)
        for code in (earlier, ROOT):
            measure(path, code)
        write_rows(path, 10**6)
        for _ in range(int(pairs)):
            old, new = measure(path, earlier), measure(path, ROOT)
            ratios.append((new[0] / old[0], new[1] / old[1]))
            times = (
                f"CPU {new[0]:.1f} s against {old[0]:.1f}; clock {new[1]:.1f} against {old[1]:.1f}"
            )
            print(times, flush=True)
    print("median ratios: CPU {:.2f}, clock {:.2f}".format(*map(median, zip(*ratios, strict=True))))


if __name__ == "__main__":
    main(*sys.argv[1:])
