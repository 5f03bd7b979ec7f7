/* Reads the host's description, and how much RAM is free within this process's cgroup limits. */
#include "telemetry/host.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/file.h"
#include "base/number.h"
#include "base/units.h"

/* The rest of the line that starts with the key, without separators and quotes, or NULL. */
static char *read_keyed_line(const char *path, const char *key)
{
	struct contents file;
	char *rest = NULL;
	char *value = NULL;

	if (!file_read(path, 4 * MIB, &file, &(struct error){0}))
		return NULL;
	for (char *line = strtok_r(file.bytes, "\n", &rest); line && !value;
	     line = strtok_r(NULL, "\n", &rest)) {
		if (!text_starts(line, key))
			continue;
		line += strlen(key);
		line += strspn(line, " \t:=\"");
		value = text_head(line, strcspn(line, "\""));
	}
	free(file.bytes);
	return value;
}

static char *two_lines(const char *first_path, const char *second_path)
{
	char *text = file_first_line(first_path);
	char *second = file_first_line(second_path);

	if (second)
		text_append(&text, "%s%s", text ? " " : "", second);
	free(second);
	return text;
}

void host_describe(struct host *host)
{
	struct utsname system;

	if (uname(&system) == 0) {
		host->name = text_copy(system.nodename);
		host->kernel =
			text_format("%s %s %s", system.sysname, system.release, system.machine);
	}
	host->os = read_keyed_line("/etc/os-release", "PRETTY_NAME");
	host->cpu = read_keyed_line("/proc/cpuinfo", "model name");
	host->motherboard =
		two_lines("/sys/class/dmi/id/board_vendor", "/sys/class/dmi/id/board_name");
	host->bios = two_lines("/sys/class/dmi/id/bios_version", "/sys/class/dmi/id/bios_date");
}

char *host_kernel_module(void)
{
	return file_first_line("/sys/module/nvidia/version");
}

bool host_is_wsl(void)
{
	return access("/dev/dxg", F_OK) == 0;
}

/* A count of bytes, or of kB where it says so. UNKNOWN if no line starts with the key. */
static uint64_t read_keyed_bytes(const char *folder, const char *name, const char *key)
{
	char *path = text_format("%s/%s", folder, name);
	char *value = read_keyed_line(path, key);
	uint64_t bytes;
	double kibibytes;

	if (!value || !parse_count(value, &bytes))
		bytes = value && parse_decimal(value, "kB", &kibibytes) ? (uint64_t)kibibytes * KIB
									: UNKNOWN;
	free(value);
	free(path);
	return bytes;
}

struct cgroup_names {
	const char *limit;
	const char *usage;
	const char *cache[2]; /* keys of memory.stat */
};

/* A cgroup's usage includes its page cache, which the kernel frees on demand. */
static uint64_t available_in(const char *folder, const struct cgroup_names *names)
{
	const uint64_t limit = read_keyed_bytes(folder, names->limit, "");
	uint64_t used = or_zero(read_keyed_bytes(folder, names->usage, ""));

	if (limit == UNKNOWN)
		return UNKNOWN;
	for (size_t i = 0; i < ARRAY_LENGTH(names->cache); i++)
		used -= smaller(used,
				or_zero(read_keyed_bytes(folder, "memory.stat", names->cache[i])));
	return limit - smaller(limit, used);
}

uint64_t cgroup_room(const char *root, const char *own)
{
	static const struct cgroup_names version_1 = {"memory.limit_in_bytes",
						      "memory.usage_in_bytes",
						      {"total_active_file", "total_inactive_file"}};
	static const struct cgroup_names version_2 = {
		"memory.max", "memory.current", {"active_file", "inactive_file"}};
	char *controller = text_format("%s/memory", root);
	char *folder = text_format("%s%s", root, own);
	uint64_t available = available_in(controller, &version_1);

	while (strlen(folder) >= strlen(root)) {
		available = smaller(available, available_in(folder, &version_2));
		*strrchr(folder, '/') = '\0';
	}
	free(folder);
	free(controller);
	return available;
}

uint64_t host_available_bytes(void)
{
	char *own = read_keyed_line("/proc/self/cgroup", "0:");
	const uint64_t available = cgroup_room("/sys/fs/cgroup", text_or(own, ""));

	free(own);
	return smaller(read_keyed_bytes("/proc", "meminfo", "MemAvailable"), available);
}

static uint64_t cache_in(const char *folder, const char *prefix)
{
	static const char *const lists[] = {"Active(file)", "Inactive(file)"};
	uint64_t cache = UNKNOWN;

	for (size_t i = 0; i < ARRAY_LENGTH(lists); i++) {
		char *key = text_format("%s%s", prefix, lists[i]);
		const uint64_t bytes = read_keyed_bytes(folder, "meminfo", key);

		cache = bytes == UNKNOWN ? cache : or_zero(cache) + bytes;
		free(key);
	}
	return cache;
}

uint64_t host_cache_bytes(uint64_t node)
{
	char *folder = text_format("/sys/devices/system/node/node%" PRIu64, node);
	char *prefix = text_format("Node %" PRIu64 " ", node);
	const uint64_t cache = cache_in(folder, prefix);

	free(prefix);
	free(folder);
	return cache == UNKNOWN ? cache_in("/proc", "") : cache;
}
