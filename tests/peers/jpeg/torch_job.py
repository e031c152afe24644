#!/usr/bin/env python3
"""usage: torch_job.py blur|shrink|dataset IN OUT

torchvision's GPU path. It tries thread counts and batch sizes on some of the
files, does all with the best, and prints the seconds that this last pass took.
Its start-up is not among them.
"""
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import torch
from torch.nn.functional import interpolate
from torchvision import io
from torchvision.transforms.v2 import functional

job, source, target = sys.argv[1:]


def transform(image):
    if job == "blur":
        gray = functional.rgb_to_grayscale(image)
        # Its GPU encoder takes three channels only.
        return functional.gaussian_blur(gray, [5, 5]).expand(3, -1, -1)
    if job == "shrink":
        size = round(image.shape[1] * 1000 / image.shape[2]), 1000
        small = interpolate(image[None].float(), size, mode="area")
        return small[0].round().byte()
    return functional.resize(image, [224, 224], antialias=False)


def convert(names):
    files = [io.read_file(os.path.join(source, name)) for name in names]
    images = io.decode_jpeg(files, device="cuda")
    results = [transform(image).contiguous() for image in images]
    for name, file in zip(names, io.encode_jpeg(results, quality=90)):
        io.write_file(os.path.join(target, name), file.cpu())


def seconds_for(names, threads, batch):
    start = time.perf_counter()
    batches = [names[i:i + batch] for i in range(0, len(names), batch)]
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(convert, batches))
    return time.perf_counter() - start


torch.set_num_threads(1)
os.makedirs(target, exist_ok=True)
names = sorted(os.listdir(source))
sample = names[:1024 if job == "dataset" else 64]
sizes = (16, 128) if job == "dataset" else (2, 16)
choices = [(threads, batch) for threads in (1, 4, 8) for batch in sizes]
seconds_for(sample, 1, sizes[1])
best = min(choices, key=lambda choice: seconds_for(sample, *choice))
print(seconds_for(names, *best))
print(f"torchvision, {job}: (threads, batch) = {best}", file=sys.stderr)
