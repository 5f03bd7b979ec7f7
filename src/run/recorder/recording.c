/* The kernels and the faults that a recording has seen. */
#include "run/recorder/recording.h"

#include <inttypes.h>
#include <stdlib.h>

void recording_list_kernel(struct recording *recording, uint64_t kernel)
{
	static const char *const changing[] = {FIELD_NAME(seen_kernel, number),
					       FIELD_NAME(seen_kernel, launches),
					       FIELD_NAME(seen_kernel, omissions), NULL};
	struct recorded_kernel *recorded = &recording->kernels.items[kernel];

	/* The numbers in an index must rise, so a kernel that found no room at first never does. */
	if (recorded->is_listed)
		(void)capture_add_entry(
			&recording->writer, "kernel",
			schema_write_some(&seen_kernel_schema, &recorded->seen, changing), false);
}

uint64_t recording_kernel(struct recording *recording, const char *name, struct digest code)
{
	char *key = text_format("%016" PRIx64 "%016" PRIx64 "%s", code.low, code.high, name);

	(void)pthread_mutex_lock(&recording->lock);

	const uint64_t number = name_index_add(&recording->kernel_numbers, key);

	if (number == recording->kernels.count) {
		struct recorded_kernel *kernel = LIST_ADD(recording->kernels);

		kernel->seen = (struct seen_kernel){number, text_copy(name)};
		kernel->is_listed =
			!capture_add_entry(&recording->writer, "kernel",
					   schema_write(&seen_kernel_schema, &kernel->seen), false);
	}
	(void)pthread_mutex_unlock(&recording->lock);
	free(key);
	return number;
}

void recording_omit(struct recording *recording, uint64_t kernel, enum unsaved_reason omission)
{
	(void)pthread_mutex_lock(&recording->lock);

	uint32_t *omissions = &recording->kernels.items[kernel].seen.omissions;

	if (omission && !(*omissions >> omission & 1)) {
		*omissions |= UINT32_C(1) << omission;
		recording_list_kernel(recording, kernel);
	}
	(void)pthread_mutex_unlock(&recording->lock);
}

static bool write_fault(struct recording *recording, struct program_fault fault, bool is_essential)
{
	return !capture_add_entry(&recording->writer, "fault",
				  schema_write(&program_fault_schema, &fault), is_essential);
}

/* A full capture must not hide that there was one. Without its kernel's name, it always fits. */
void recording_add_fault(struct recording *recording, struct program_fault fault)
{
	if (!write_fault(recording, fault, false) && !recording->has_fault)
		(void)write_fault(recording, (struct program_fault){fault.process, fault.status},
				  true);
	recording->has_fault = true;
}
