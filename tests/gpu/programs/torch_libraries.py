"""PyTorch's own kernels, and those of cuBLAS, cuDNN and cuFFT."""
import torch

torch.manual_seed(1)
a, b = torch.randn(512, 768, device="cuda"), torch.randn(768, 256, device="cuda")
image = torch.randn(4, 16, 32, 32, device="cuda", requires_grad=True)
convolution = torch.nn.Conv2d(16, 32, 3, device="cuda")
convolution(image).relu().sum().backward()
results = {
    "sgemm": a @ b,
    "hgemm": a.bfloat16() @ b.bfloat16(),
    "batched": a.view(8, 64, 768).half() @ b.half().expand(8, 768, 256),
    "convolution": convolution(image),
    "fft": torch.fft.fft(a).abs(),
    "rfft2": torch.fft.rfft2(b.double()).abs(),
    "sort": a.softmax(-1).sort(-1).values,
    "joined": torch.cat([a, a + 1, a * 2]),
}
for name, result in results.items():
    print(name, result.double().sum().item())
