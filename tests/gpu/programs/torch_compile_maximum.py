"""A function whose Triton kernel some versions of ptxas get wrong. The script itself does not check."""
import torch


@torch.compile
def largest(a, b, c):
    return torch.maximum(torch.maximum(a, -b), c)


torch.manual_seed(4)
a, b, c = (torch.randint(-1000, 1000, (4096,), dtype=torch.int32).cuda() for _ in range(3))
print(largest(a, b, c).cpu().sum().item())
