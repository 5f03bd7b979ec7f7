/* Builds the shell command that the advice gives for repeating a run on the failed GPU alone. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/cause/explain.h"

#define TO_REPEAT "To repeat this run: %s"

/* The length of a shell word, which may be quoted or escaped, with the space before it. */
static size_t word_length(const char *command)
{
	bool is_quoted = false;
	size_t length = 1;

	for (; command[length] && (is_quoted || command[length] != ' '); length++) {
		if (command[length] == '\'')
			is_quoted = !is_quoted;
		else if (command[length] == '\\' && !is_quoted && command[length + 1])
			length++;
	}
	return length;
}

/* --device options add up, so those in the command are removed. A program stays last. */
static char *on_device(const char *command, const char *device)
{
	static const char option[] = " --device ";
	char *repeat = NULL;

	while (*command && !text_starts(command, " -- ")) {
		size_t length = word_length(command);

		if (text_starts(command, option))
			length += word_length(command + length);
		else
			text_append(&repeat, "%.*s", (int)length, command);
		command += length;
	}
	text_append(&repeat, "%s%s%s", option, device, command);
	return repeat;
}

/* CUDA_VISIBLE_DEVICES changes the indexes, so the PCI address is preferred. */
static char *slot_of(const struct gpu_record *gpu)
{
	return gpu->pci ? text_copy(gpu->pci) : text_format("%" PRIu64, gpu->index);
}

void advise_repeat(const struct record *record, const struct gpu_record *gpu,
		   struct diagnosis *diagnosis)
{
	if (!record->repeat)
		return;

	char *slot = slot_of(gpu);

	diagnosis->repeat = on_device(record->repeat, text_or(gpu->uuid, slot));
	texts_add(&diagnosis->advice, TO_REPEAT, diagnosis->repeat);
	free(slot);
}

void repeat_without_uuid(const struct gpu_record *gpu, struct diagnosis *diagnosis)
{
	if (!diagnosis || !diagnosis->repeat || diagnosis->advice.count == 0 || !gpu->uuid ||
	    !strstr(diagnosis->repeat, gpu->uuid))
		return;

	char *slot = slot_of(gpu);
	char *repeat = on_device(diagnosis->repeat, slot);
	char **last = &diagnosis->advice.items[diagnosis->advice.count - 1];

	free(diagnosis->repeat);
	free(*last);
	diagnosis->repeat = repeat;
	*last = text_format(TO_REPEAT, repeat);
	free(slot);
}
