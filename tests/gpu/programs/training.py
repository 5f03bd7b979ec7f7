"""Trains a small model, which is limited by its launches. Prints a hash of the weights, then the time of a step."""
import hashlib
import os
import statistics
import time

os.environ["CUBLAS_WORKSPACE_CONFIG"] = ":4096:8"
import torch
from torch import nn

WARM_STEPS, TIMED_STEPS = 20, 300

torch.manual_seed(6)
torch.use_deterministic_algorithms(True)
model = nn.Sequential(*(layer for _ in range(6) for layer in (nn.Linear(256, 256), nn.LayerNorm(256), nn.GELU()))).cuda()
optimiser = torch.optim.AdamW(model.parameters(), fused=True)
inputs, targets = torch.randn(512, 256).cuda(), torch.randn(512, 256).cuda()
seconds = []
for step in range(WARM_STEPS + TIMED_STEPS):
    start = time.perf_counter()
    optimiser.zero_grad()
    nn.functional.mse_loss(model(inputs), targets).backward()
    optimiser.step()
    torch.cuda.synchronize()
    seconds.append(time.perf_counter() - start)
print("weights", hashlib.sha256(b"".join(p.detach().cpu().numpy().tobytes() for p in model.parameters())).hexdigest())
print("step_us", round(1e6 * statistics.median(seconds[WARM_STEPS:])))
