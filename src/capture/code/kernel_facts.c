#include "capture/code/kernel_facts.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* From libiberty, whose header each distribution puts somewhere else. */
char *cplus_demangle_v3(const char *mangled, int options);

/* Its own limit would refuse the names of CUTLASS's kernels. Ours bounds its stack as well. */
enum { DEMANGLE_LONG_NAMES = 1 << 18, LONGEST_DEMANGLED = 8192 };

const char *const kernel_use_names[7] = {
	"printf",
	"assert",
	"heap",
	"textures",
	"function-pointers",
	"device-runtime",
	"managed-variables",
};

uint32_t use_of_call(const char *function)
{
	static const struct {
		const char *name;
		uint32_t use;
	} calls[] = {
		{"vprintf", USES_PRINTF}, {"__assertfail", USES_ASSERT},
		{"malloc", USES_HEAP},	  {"__nv_aligned_device_malloc", USES_HEAP},
		{"free", USES_HEAP},
	};

	for (size_t i = 0; i < ARRAY_LENGTH(calls); i++)
		if (text_equal(function, calls[i].name))
			return calls[i].use;
	return text_starts(function, "__cudaCDP") || text_starts(function, "cudaLaunchDevice") ||
			       text_starts(function, "cudaGraph") ||
			       text_starts(function, "__cuda_syscall_cnp")
		       ? USES_DEVICE_RUNTIME
		       : 0;
}

void kernel_facts_free(struct kernel_facts *facts)
{
	free(facts->layout.items);
	texts_free(&facts->variables);
	*facts = (struct kernel_facts){0};
}

char *readable_name(const char *name)
{
	char *readable = strlen(name) <= LONGEST_DEMANGLED
				 ? cplus_demangle_v3(name, DEMANGLE_LONG_NAMES)
				 : NULL;

	return readable ? readable : text_copy(name);
}

bool kernel_name_matches(const text_list *patterns, const char *name)
{
	if (patterns->count == 0)
		return true;

	char *readable = readable_name(name);
	char *bare = text_head(readable, strcspn(readable, "<")); /* without template arguments */
	bool matches = false;

	LIST_EACH(char *const, pattern, *patterns)
		matches |= strstr(name, *pattern) || strstr(readable, *pattern) ||
			   fnmatch(*pattern, name, 0) == 0 || fnmatch(*pattern, readable, 0) == 0 ||
			   fnmatch(*pattern, bare, 0) == 0;
	free(bare);
	free(readable);
	return matches;
}
