"""Three kernels written in Triton."""
import torch
import triton
import triton.language as tl


@triton.jit
def add(out, a, b, count, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + i, tl.load(a + i, i < count) + tl.load(b + i, i < count), i < count)


@triton.jit
def normalise_rows(out, rows, WIDTH: tl.constexpr):
    i = tl.program_id(0) * WIDTH + tl.arange(0, WIDTH)
    row = tl.load(rows + i)
    tl.store(out + i, row / tl.sqrt(tl.sum(row * row)))


@triton.jit
def multiply(out, a, b, SIDE: tl.constexpr, TILE: tl.constexpr):
    steps = tl.arange(0, TILE)
    rows, columns = tl.program_id(0) * TILE + steps[:, None], tl.program_id(1) * TILE + steps[None, :]
    total = tl.zeros((TILE, TILE), tl.float32)
    for k in range(0, SIDE, TILE):
        total += tl.dot(tl.load(a + rows * SIDE + k + steps[None, :]), tl.load(b + (k + steps[:, None]) * SIDE + columns))
    tl.store(out + rows * SIDE + columns, total)


torch.manual_seed(2)
x, y, z = torch.randn(256, 256).cuda(), torch.randn(256, 256).cuda(), torch.zeros(256, 256).cuda()
add[(66,)](z, x, y, z.numel(), BLOCK=1024)
print("add", z.cpu().sum().item())
normalise_rows[(256,)](z, x, WIDTH=256)
print("normalise_rows", z.cpu().sum().item())
multiply[(4, 4)](z, x.half(), y.half(), SIDE=256, TILE=64)
print("multiply", z.cpu().sum().item())
