"""A function whose Triton kernel some versions of ptxas get wrong. The CPU says whether this one does."""
import torch


@torch.compile
def largest(a, b, c):
    return torch.maximum(torch.maximum(a, -b), c)


torch.manual_seed(4)
a, b, c = (torch.randint(-1000, 1000, (4096,), dtype=torch.int32).cuda() for _ in range(3))
wanted = torch.maximum(torch.maximum(a.cpu(), -b.cpu()), c.cpu())
print("right" if torch.equal(largest(a, b, c).cpu(), wanted) else "wrong")
