#!/usr/bin/env python3
"""usage: verdict.py PIXELBENCH LARGE SMALL DEVICE...

For the three jobs of `run` beside this file: the files a second that the
verdict promises for the folder, against those of `pixelbench run` as a whole
process (the median of three).
"""
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time

program, large, small, *devices = sys.argv[1:]
JOBS = [("blur", "rgb2gray | gaussian size=5", large),
        ("shrink", "resize width=1000 method=area", large),
        ("dataset", "resize width=224 height=224", small)]


def pixelbench(*arguments):
    subprocess.run([program, *arguments, "--set", "out.subsampling=420"],
                   check=True, stdout=subprocess.DEVNULL)


def seconds_of_run(chain, folder, device):
    with tempfile.TemporaryDirectory() as out:
        start = time.perf_counter()
        pixelbench("run", "-e", chain, folder, "-o", out, "--device", device)
        return time.perf_counter() - start


for name, chain, folder in JOBS:
    for device in devices:
        with tempfile.NamedTemporaryFile(suffix=".json") as saved:
            pixelbench("bench", "-e", chain, folder, "--device", device,
                       "--ends", "file:file", "--no-ceilings", "--schedule",
                       "fused", "-o", saved.name)
            with open(saved.name) as file:
                result = json.load(file)
        verdict = result["findings"][0]["text"]
        promised = float(re.search(r"\(([0-9.]+) a second", verdict)[1])
        steady = result["scenarios"][0]["runs"][0]["items_per_s"]
        taken = result["files"] / statistics.median(
            seconds_of_run(chain, folder, device) for _ in range(3))
        print(f"{name:8} {device:8} steady {steady:8.1f}  verdict "
              f"{promised:8.1f}  run {taken:8.1f}  "
              f"{promised / taken - 1:+6.1%}", flush=True)
