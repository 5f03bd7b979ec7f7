"""A function that torch.compile gets right."""
import torch


@torch.compile
def block(x, weights):
    return torch.nn.functional.layer_norm(torch.nn.functional.gelu(x @ weights) + x, [256]).softmax(-1)


torch.manual_seed(3)
print(block(torch.randn(128, 256).cuda(), torch.randn(256, 256).cuda()).cpu().square().sum().item())
