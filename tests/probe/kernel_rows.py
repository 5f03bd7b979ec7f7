"""Prints a line for each kernel in a record of `probe -- PROGRAM`: its name, finding, defect or
family, culprit, FILE:LINE, the other FILE:LINE of a race, and the blocks that the CPU ran."""
import json
import os
import sys


def place(location):
    if location and location.get("file"):
        return f"{os.path.basename(location['file'])}:{location['line']}"
    return None


with open(sys.argv[1], encoding="utf-8") as record:
    kernels = json.load(record)["gpus"][0]["probes"]["kernels"]
for kernel in kernels:
    runs = [launch["cpu"] for launch in kernel["launches"] if launch.get("cpu")]
    cells = [
        kernel["name"],
        kernel["finding"],
        kernel.get("defect") or kernel.get("family"),
        kernel.get("culprit"),
        place(kernel.get("location")),
        place(runs[0].get("other_location")) if runs else None,
    ]
    print(*(cell or "-" for cell in cells), sum(run["blocks_run"] for run in runs))
