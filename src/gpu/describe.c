#include "gpu/describe.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "driver/libraries.h"
#include "telemetry/host.h"

bool load_driver(struct cuda *cuda, const char *folder, struct driver *driver, struct error *error)
{
	struct error load_error = {0};
	const bool loaded = cuda_load(cuda, &load_error);
	text_list libraries = {0};
	int version;

	libraries_list(&libraries);
	text_set(&driver->library, libraries_cuda(&libraries));
	text_set(&driver->version, library_version(driver->library));
	driver->kernel_module = host_kernel_module();

	/* If the wrong library was loaded, that error outranks the library's own. */
	const bool is_wanted = libraries_are_from(&libraries, folder, error);

	texts_free(&libraries);
	if (!loaded)
		return fail(error, load_error.code, "%s", load_error.reason);
	if (!is_wanted || !CUDA_CALL(cuda, error, version, &version))
		return false;
	driver->cuda = text_format("%d.%d", version / 1000, version % 1000 / 10);
	return true;
}

bool device_has_uuid(const struct cuda *cuda, cuda_device device, const char *uuid,
		     struct error *error)
{
	struct cuda_uuid own;
	char *text = CUDA_CALL(cuda, error, device_uuid, &own, device)
			     ? text_of_uuid("GPU", own.bytes)
			     : NULL;
	const bool has = text_equal(text, uuid);

	free(text);
	return has;
}

static bool describe_identity(const struct cuda *cuda, cuda_device device, struct gpu_record *gpu,
			      struct error *error)
{
	struct cuda_uuid own;
	struct cuda_uuid card;
	char name[256] = "";
	char pci[32] = "";

	if (!CUDA_CALL(cuda, error, device_name, name, (int)sizeof(name) - 1, device) ||
	    !CUDA_CALL(cuda, error, device_pci, pci, (int)sizeof(pci) - 1, device) ||
	    !CUDA_CALL(cuda, error, device_uuid, &own, device) ||
	    !CUDA_CALL(cuda, error, card_uuid, &card, device))
		return false;
	for (char *letter = pci; *letter; letter++)
		*letter = (char)tolower((unsigned char)*letter);
	gpu->name = text_copy(name);
	gpu->pci = text_copy(pci);
	gpu->simulated = strstr(name, "SIMULATED") != NULL;
	gpu->device.mig = memcmp(&own, &card, sizeof(own)) != 0;
	gpu->uuid = text_of_uuid(gpu->device.mig ? "MIG" : "GPU", own.bytes);
	gpu->device.card_uuid = text_of_uuid("GPU", card.bytes);
	return true;
}

/* Gives 0 after an error, which the caller looks for once. */
static uint64_t attribute(const struct cuda *cuda, cuda_device device, unsigned int which,
			  struct error *error)
{
	int value;

	return CUDA_CALL(cuda, error, device_attribute, &value, which, device) ? (uint64_t)value
									       : 0;
}

bool describe_gpu(const struct cuda *cuda, cuda_device device, struct gpu_record *gpu,
		  struct error *error)
{
	struct device *facts = &gpu->device;
	size_t total;

	if (!describe_identity(cuda, device, gpu, error) ||
	    !CUDA_CALL(cuda, error, device_bytes, &total, device))
		return false;
	gpu->memory.total_bytes = total;
	facts->integrated = attribute(cuda, device, DEVICE_INTEGRATED, error);
	facts->watchdog = attribute(cuda, device, DEVICE_HAS_WATCHDOG, error);
	facts->ecc = answer_of(attribute(cuda, device, DEVICE_ECC_ENABLED, error));
	facts->multiprocessors = attribute(cuda, device, DEVICE_MULTIPROCESSORS, error);
	facts->l2_bytes = attribute(cuda, device, DEVICE_L2_BYTES, error);
	facts->core_mhz = (double)attribute(cuda, device, DEVICE_CLOCK_KHZ, error) / 1000;
	facts->bus_bits = attribute(cuda, device, DEVICE_BUS_BITS, error);
	facts->memory_mhz = (double)attribute(cuda, device, DEVICE_MEMORY_CLOCK_KHZ, error) / 1000;

	const int major = (int)attribute(cuda, device, DEVICE_CAPABILITY_MAJOR, error);
	const int minor = (int)attribute(cuda, device, DEVICE_CAPABILITY_MINOR, error);

	facts->compute_capability = text_format("%d.%d", major, minor);

	/* A MIG slice has no memory bus of its own, and shared RAM has no fixed peak. */
	gpu->peak_gbps = facts->mig || facts->integrated ? NAN : device_bus_gbps(facts);
	return error->code == CODE_NONE;
}
