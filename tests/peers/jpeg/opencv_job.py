#!/usr/bin/env python3
"""usage: opencv_job.py blur|shrink|dataset IN OUT

The script that a user would write instead: OpenCV, with a file on each core.
"""
import os
import sys
from multiprocessing import Pool

import cv2

job, source, target = sys.argv[1:]
cv2.setNumThreads(1)


def convert(name):
    image = cv2.imread(os.path.join(source, name))
    if job == "blur":
        gray = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        image = cv2.GaussianBlur(gray, (5, 5), 0)
    elif job == "shrink":
        size = 1000, round(image.shape[0] * 1000 / image.shape[1])
        image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    else:
        image = cv2.resize(image, (224, 224))
    quality = [cv2.IMWRITE_JPEG_QUALITY, 90]
    assert cv2.imwrite(os.path.join(target, name), image, quality)


if __name__ == "__main__":
    os.makedirs(target, exist_ok=True)
    with Pool(len(os.sched_getaffinity(0))) as pool:
        pool.map(convert, sorted(os.listdir(source)))
