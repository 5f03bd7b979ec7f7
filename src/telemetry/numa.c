/* Pins the thread to the CPUs nearest a GPU, so that its host buffers are on that NUMA node. */
#include "telemetry/numa.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/units.h"

static bool add_range(char *range, cpu_set_t *cpus)
{
	char *dash = strchr(range, '-');
	uint64_t first;
	uint64_t last;

	if (dash)
		*dash = '\0';
	if (!parse_count(range, &first) || !parse_count(dash ? dash + 1 : range, &last))
		return false;
	for (uint64_t cpu = first; cpu <= last && cpu < CPU_SETSIZE; cpu++)
		CPU_SET(cpu, cpus);
	return first <= last;
}

bool numa_parse_cpus(const char *list, cpu_set_t *cpus)
{
	text_list ranges = {0};
	bool ok = texts_split(&ranges, list);

	CPU_ZERO(cpus);
	LIST_EACH(char *const, range, ranges)
		ok = ok && add_range(*range, cpus);
	texts_free(&ranges);
	return ok;
}

bool numa_move_near(const char *devices_folder, const char *pci)
{
	char *path = text_format("%s/%s/local_cpulist", devices_folder, text_or(pci, ""));
	char *list = file_first_line(path);
	cpu_set_t local;
	cpu_set_t allowed;
	const bool known = list && numa_parse_cpus(list, &local) &&
			   sched_getaffinity(0, sizeof(allowed), &allowed) == 0;

	free(list);
	free(path);
	if (!known)
		return false;
	CPU_AND(&local, &local, &allowed);
	return CPU_COUNT(&local) > 0 && sched_setaffinity(0, sizeof(local), &local) == 0;
}
