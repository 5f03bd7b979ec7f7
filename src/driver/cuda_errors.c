/* What each driver error says about the GPU, and what the user can do about it. */
#include "driver/cuda.h"

#define SEE_KERNEL_LOG "look for Xid lines in the kernel log (dmesg)"
#define GPU_FAULTED(what) CODE_GPU_FAULT, "the GPU faulted with " what "; " SEE_KERNEL_LOG
#define REFUSED_KERNELS \
	CODE_DRIVER_ERROR, "the driver refused the kernels, which need driver 470 or later " \
			   "and a Maxwell or newer GPU"
#define MPS_FAILED \
	CODE_DRIVER_ERROR, \
		"the MPS server refused the connection; see its log, or stop it for the test"
#define MPS_FULL CODE_BUSY, "the MPS server has all the clients that it can take"

static const struct meaning {
	cuda_status status;
	enum code code;
	const char *text;
} meanings[] = {
	{DRIVER_OUT_OF_MEMORY, CODE_NO_MEMORY,
	 "the driver is out of memory; end other programs that use the GPU, or lower --memory"},
	{DRIVER_STUB_LIBRARY, CODE_NO_DRIVER,
	 "libcuda.so.1 is the CUDA toolkit's stub, not a driver; take its stubs folder out of "
	 "LD_LIBRARY_PATH, and install the NVIDIA driver"},
	{DRIVER_DEVICE_UNAVAILABLE, CODE_BUSY,
	 "the GPU is reserved by another process or by its compute mode; see nvidia-smi"},
	{DRIVER_NO_DEVICE, CODE_NO_GPU,
	 "the driver sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES"},
	{DRIVER_INVALID_DEVICE, CODE_NO_GPU,
	 "the driver does not know that GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES"},
	{DRIVER_NOT_LICENSED, CODE_UNLICENSED,
	 "this virtual GPU has no licence; check nvidia-gridd, and the licence that nvidia-smi -q "
	 "shows"},
	{DRIVER_INVALID_IMAGE, REFUSED_KERNELS},
	{DRIVER_NO_BINARY, REFUSED_KERNELS},
	{DRIVER_INVALID_PTX, REFUSED_KERNELS},
	{DRIVER_PTX_TOO_NEW, REFUSED_KERNELS},
	{DRIVER_JIT_NOT_FOUND, CODE_DRIVER_ERROR,
	 "the driver's PTX compiler is missing; install libnvidia-ptxjitcompiler of the same "
	 "version as the driver"},
	{DRIVER_JIT_DISABLED, CODE_DRIVER_ERROR,
	 "the driver may not compile PTX; unset CUDA_DISABLE_PTX_JIT"},
	{DRIVER_OPERATING_SYSTEM, CODE_DRIVER_ERROR,
	 "the system refused the driver a call; check the permissions of /dev/nvidia*"},
	{DRIVER_SYSTEM_NOT_READY, CODE_DRIVER_ERROR,
	 "the system is not ready; on a machine with NVSwitch, start nvidia-fabricmanager"},
	{DRIVER_MODULE_MISMATCH, CODE_DRIVER_ERROR,
	 "the driver's library does not match its kernel module; reboot if the driver was just "
	 "updated, otherwise reinstall it"},
	{DRIVER_COMPAT_UNSUPPORTED, CODE_DRIVER_ERROR,
	 "the driver's library does not match its kernel module, and only data-centre cards allow "
	 "that; take cuda-compat off the library path, or reboot if the driver was just updated"},
	{805, MPS_FAILED},
	{806, MPS_FAILED},
	{807, MPS_FAILED},
	{808, MPS_FULL},
	{809, MPS_FULL},
	{810, MPS_FAILED},
	{DRIVER_ECC_UNCORRECTABLE, CODE_ECC,
	 "the GPU's memory had an error that ECC could not correct; reset the GPU and test again"},
	{DRIVER_LAUNCH_TIMEOUT, CODE_HANG,
	 "the display's watchdog ended a kernel that made no progress; " SEE_KERNEL_LOG},
	{DRIVER_NVLINK_UNCORRECTABLE, GPU_FAULTED("an uncorrectable NVLink error")},
	{226, GPU_FAULTED("a contained hardware error")}, /* older cuda.h has no name for it */
	{DRIVER_ILLEGAL_ADDRESS, GPU_FAULTED("an illegal address")},
	{DRIVER_STACK_ERROR, GPU_FAULTED("a stack error")},
	{DRIVER_ILLEGAL_INSTRUCTION, GPU_FAULTED("an illegal instruction")},
	{DRIVER_MISALIGNED_ADDRESS, GPU_FAULTED("a misaligned address")},
	{DRIVER_INVALID_ADDRESS_SPACE, GPU_FAULTED("an access to the wrong address space")},
	{DRIVER_INVALID_PC, GPU_FAULTED("a jump to a bad address")},
	{DRIVER_LAUNCH_FAILED, GPU_FAULTED("an exception in a kernel")},
	{721, GPU_FAULTED("a tensor memory error")}, /* likewise */
};

static struct meaning meaning_of(cuda_status status)
{
	for (size_t i = 0; i < ARRAY_LENGTH(meanings); i++)
		if (meanings[i].status == status)
			return meanings[i];
	return (struct meaning){status, CODE_DRIVER_ERROR,
				"the driver failed; try nvidia-smi, and " SEE_KERNEL_LOG};
}

bool cuda_check(const struct cuda *cuda, cuda_status status, const char *call, struct error *error)
{
	const char *name = NULL;

	if (status == DRIVER_OK)
		return true;
	if (!cuda->error_name || cuda->error_name(status, &name) != DRIVER_OK)
		name = NULL;

	const struct meaning meaning = meaning_of(status);

	if (error->code == CODE_NONE)
		error->between_gpus = status == DRIVER_NVLINK_UNCORRECTABLE;
	return fail(error, meaning.code, "%s (%s: %s %u)", meaning.text, call,
		    text_or(name, "error"), status);
}
