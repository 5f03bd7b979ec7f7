"""Two kernels that Numba compiles."""
import numpy

# Numba's CUDA target still looks for these names, which the newest NumPy has dropped.
for old, new in ("row_stack", "vstack"), ("trapz", "trapezoid"), ("in1d", "isin"):
    if not hasattr(numpy, old):
        setattr(numpy, old, getattr(numpy, new))
from numba import cuda, float32


@cuda.jit
def axpy(out, factor, x):
    i = cuda.grid(1)
    if i < out.size:
        out[i] += factor * x[i]


@cuda.jit
def sum_blocks(sums, x):
    partial = cuda.shared.array(128, float32)
    thread, half = cuda.threadIdx.x, 64
    partial[thread] = x[cuda.grid(1)]
    while half > 0:
        cuda.syncthreads()
        if thread < half:
            partial[thread] += partial[thread + half]
        half //= 2
    if thread == 0:
        sums[cuda.blockIdx.x] = partial[0]


x, out, sums = (cuda.to_device(numpy.arange(count, dtype=numpy.float32)) for count in (32768, 32768, 256))
axpy[256, 128](out, 2, x)
sum_blocks[256, 128](sums, out)
print(sums.copy_to_host().sum())
