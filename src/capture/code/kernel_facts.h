/* What a kernel's code says about how it can be launched and replayed. */
#ifndef CAPTURE_CODE_KERNEL_FACTS_H
#define CAPTURE_CODE_KERNEL_FACTS_H

#include "base/text.h"

/* Each is a bit. */
enum kernel_use {
	USES_PRINTF = 1 << 0, /* a replay prints too */
	USES_ASSERT = 1 << 1,
	USES_HEAP = 1 << 2,
	USES_TEXTURES = 1 << 3,
	USES_FUNCTION_POINTERS = 1 << 4, /* which may hold other values in another process */
	USES_DEVICE_RUNTIME = 1 << 5,
	USES_MANAGED_VARIABLES = 1 << 6, /* that is, its module has some */
};

extern const char *const kernel_use_names[7];

struct parameter_place {
	uint64_t offset, size;
};

typedef LIST_OF(struct parameter_place) parameter_layout;

struct kernel_facts {
	parameter_layout layout;
	uint32_t uses;
	text_list variables; /* all of the module's, in global and in constant memory */
};

/* What a call of this function, which the driver provides, amounts to; or 0. */
uint32_t use_of_call(const char *function);

void kernel_facts_free(struct kernel_facts *facts);

/* As in the source, without its parameters. A name that is not mangled stays as it is. */
char *readable_name(const char *name);

/* Whether the name, mangled or readable, holds or matches a pattern. No patterns match all. */
bool kernel_name_matches(const text_list *patterns, const char *name);

#endif
