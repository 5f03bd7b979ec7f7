"""CuPy's own kernels, and two that it compiles from source."""
import cupy

cube = cupy.ElementwiseKernel("float32 x", "float32 y", "y = x * x * x", "cube")
flip = cupy.RawKernel(
    'extern "C" __global__ void flip(float *out, const float *in) { out[blockDim.x - 1 - threadIdx.x] = in[threadIdx.x]; }',
    "flip")
x = cupy.linspace(0, 1, 256 * 256, dtype=cupy.float32)
y = cupy.zeros(256, cupy.float32)
flip((1,), (256,), (y, x))
print(cube(x).sum(), y[0], (x.reshape(256, 256) @ y).max())
