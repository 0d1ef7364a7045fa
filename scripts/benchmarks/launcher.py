"""Runs a command, and adds its seconds and its peak megabytes to what it prints."""

import os
import sys
import time

if __name__ == "__main__":
    began = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
    unit = 1 if sys.platform == "darwin" else 1024
    print(f"\t{time.perf_counter() - began}\t{usage.ru_maxrss * unit / 1e6}")
    sys.exit(bool(status))
