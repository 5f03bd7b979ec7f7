/* What the call and the driver tell about a launch. */
#include <string.h>

#include "capture/preload/preload.h"

static void add_setting(struct shared_settings *settings, struct shared_setting setting)
{
	if (settings->count < MOST_SETTINGS)
		settings->items[settings->count++] = setting;
}

/* Events, priorities and overlap with the launch before do not change what a kernel computes. */
static void describe_attributes(const struct launch_call *call, struct shared_settings *settings)
{
	if (call->is_cooperative)
		add_setting(settings, (struct shared_setting){LAUNCH_COOPERATIVE, 1});
	for (unsigned int i = 0; call->config.attributes && i < call->config.attribute_count; i++) {
		const unsigned int id = call->config.attributes[i].id;
		const unsigned int *value = call->config.attributes[i].value.words;

		if (id == LAUNCH_CLUSTER || id == LAUNCH_PREFERRED_CLUSTER)
			add_setting(settings,
				    (struct shared_setting){id, value[0], value[1], value[2]});
		if (id == LAUNCH_COOPERATIVE || id == LAUNCH_CLUSTER_POLICY ||
		    id == LAUNCH_CARVEOUT)
			add_setting(settings, (struct shared_setting){id, value[0]});
	}
}

/* Only those that differ from what a function has unless it is told. */
static void describe_function(cuda_function function, struct shared_settings *settings)
{
	static const struct {
		unsigned int id;
		int usual;
	} attributes[] = {
		{FUNCTION_MAX_DYNAMIC_SHARED, -1}, {FUNCTION_CARVEOUT, -1},
		{FUNCTION_LARGE_CLUSTERS, 0},	   {FUNCTION_CLUSTER_WIDTH, 0},
		{FUNCTION_CLUSTER_HEIGHT, 0},	   {FUNCTION_CLUSTER_DEPTH, 0},
		{FUNCTION_CLUSTER_POLICY, 0},
	};

	for (size_t i = 0; i < LENGTH_OF(attributes); i++) {
		int value = 0;

		if (REAL(function_get, &value, attributes[i].id, function) == DRIVER_OK &&
		    value != attributes[i].usual)
			add_setting(settings,
				    (struct shared_setting){attributes[i].id, (uint32_t)value});
	}
}

static uint32_t device_attribute(cuda_device device, unsigned int attribute)
{
	int value = 0;

	return REAL(device_attribute, &value, attribute, device) == DRIVER_OK ? (uint32_t)value : 0;
}

/* What the driver does not answer stays empty. */
static void describe_gpu(struct launch_description *description)
{
	cuda_device device = 0;
	struct cuda_uuid uuid = {0};
	int version = 0;

	(void)REAL(context_device, &device);
	(void)REAL(device_name, description->gpu_name, sizeof(description->gpu_name), device);
	(void)REAL(device_uuid, &uuid, device);
	(void)REAL(version, &version);
	memcpy(description->uuid, &uuid, sizeof(uuid));
	description->cuda_version = (uint32_t)version;
	description->architecture = 10 * device_attribute(device, DEVICE_CAPABILITY_MAJOR) +
				    device_attribute(device, DEVICE_CAPABILITY_MINOR);
	description->multiprocessors = device_attribute(device, DEVICE_MULTIPROCESSORS);
	driver_file_name(description->driver_file, sizeof(description->driver_file));
}

void describe_launch(struct shared_area *area, const struct offered_launch *launch)
{
	struct launch_description *description = &area->description;
	const struct cuda_launch_config *config = &launch->call->config;
	cuda_function function = launch->call->function;
	size_t offset = 0, size = 0;

	*description = (struct launch_description){.shared_bytes = config->shared_bytes,
						   .jit_options = launch->code.jit_options};
	memcpy(description->grid, config->grid, sizeof(config->grid));
	memcpy(description->block, config->block, sizeof(config->block));
	describe_attributes(launch->call, &description->attributes);
	describe_gpu(description);
	if (launch->kernel.is_kernel &&
	    REAL(kernel_function, &function, (cuda_kernel)function) != DRIVER_OK)
		return;
	describe_function(function, &description->function_attributes);
	while (description->parameter_count < MOST_ITEMS &&
	       REAL(function_parameter, function, description->parameter_count, &offset, &size) ==
		       DRIVER_OK)
		area->places[description->parameter_count++] = (struct shared_place){offset, size};
}

static const void *extra_value(void *const *extra, uintptr_t key)
{
	for (; extra && (uintptr_t)extra[0] != EXTRA_END; extra += 2)
		if ((uintptr_t)extra[0] == key)
			return extra[1];
	return NULL;
}

/* The places' addresses are offsets here. The bytes between parameters become zeros. */
enum unsaved_reason pack_parameters(struct shared_area *area, const struct launch_call *call,
				    uint32_t count)
{
	const char *buffer = extra_value(call->extra, EXTRA_BUFFER);
	const size_t *buffer_size = extra_value(call->extra, EXTRA_BUFFER_SIZE);
	const uint64_t size =
		count ? area->places[count - 1].address + area->places[count - 1].size : 0;

	if (size > PARAMETER_BYTES)
		return OMITTED_FOR_CODE;
	memset(area->staging, 0, size);
	area->description.parameter_bytes = (uint32_t)size;
	if (buffer && buffer_size) {
		memcpy(area->staging, buffer, *buffer_size < size ? *buffer_size : size);
		return NOT_OMITTED;
	}
	for (uint32_t i = 0; i < count; i++) {
		const struct shared_place *place = &area->places[i];

		if (!call->arguments || !call->arguments[i] || place->address + place->size > size)
			return OMITTED_AS_REFUSED;
		memcpy(area->staging + place->address, call->arguments[i], place->size);
	}
	return NOT_OMITTED;
}
