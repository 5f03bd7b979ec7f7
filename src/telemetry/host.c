#include "telemetry/host.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "base/number.h"
#include "base/units.h"

/* The rest of the line that starts with the key, without separators and quotes, or NULL. */
static char *value_in(const char *path, const char *key)
{
	struct error ignored = {0};
	struct contents file;
	char *rest = NULL;
	char *value = NULL;

	if (!file_read(path, 4 * MIB, &file, &ignored))
		return NULL;
	for (char *line = strtok_r(file.bytes, "\n", &rest); line && !value;
	     line = strtok_r(NULL, "\n", &rest)) {
		if (!text_starts(line, key))
			continue;
		line += strlen(key);
		line += strspn(line, " \t:=\"");
		value = text_format("%.*s", (int)strcspn(line, "\""), line);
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
	host->os = value_in("/etc/os-release", "PRETTY_NAME");
	host->cpu = value_in("/proc/cpuinfo", "model name");
	host->motherboard =
		two_lines("/sys/class/dmi/id/board_vendor", "/sys/class/dmi/id/board_name");
	host->bios = two_lines("/sys/class/dmi/id/bios_version", "/sys/class/dmi/id/bios_date");
}

char *host_kernel_module(void)
{
	return file_first_line("/sys/module/nvidia/version");
}

static uint64_t count_in(const char *folder, const char *name)
{
	char *path = text_format("%s/%s", folder, name);
	char *line = file_first_line(path);
	uint64_t count;

	if (!line || !parse_count(line, &count))
		count = UNKNOWN;
	free(line);
	free(path);
	return count;
}

static uint64_t room_in(const char *folder, const char *limit_name, const char *usage_name)
{
	const uint64_t limit = count_in(folder, limit_name);

	if (limit == UNKNOWN)
		return UNKNOWN;
	return limit - smaller(limit, or_zero(count_in(folder, usage_name)));
}

/* A limit may be set on this process's cgroup or on any above it. */
static uint64_t cgroup_room(void)
{
	static const char root[] = "/sys/fs/cgroup";
	char *own = value_in("/proc/self/cgroup", "0:");
	char *folder = text_format("%s%s", root, text_or(own, ""));
	uint64_t room =
		room_in(root, "memory/memory.limit_in_bytes", "memory/memory.usage_in_bytes");

	while (strlen(folder) >= strlen(root)) {
		room = smaller(room, room_in(folder, "memory.max", "memory.current"));
		*strrchr(folder, '/') = '\0';
	}
	free(folder);
	free(own);
	return room;
}

uint64_t host_available_bytes(void)
{
	char *line = value_in("/proc/meminfo", "MemAvailable");
	double kibibytes;
	const uint64_t available =
		line && parse_decimal(line, "kB", &kibibytes) ? (uint64_t)kibibytes * KIB : UNKNOWN;

	free(line);
	return smaller(available, cgroup_room());
}
