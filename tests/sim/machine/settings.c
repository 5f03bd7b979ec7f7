#include "settings.h"

#include <dlfcn.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "field.h"

enum { MAX_FIELDS = 5 };
enum scope { MACHINE, GPU };

struct setting {
	const char *name;
	enum scope scope;
	enum fault_kind fault;
	size_t required; /* the fields after these may be left out */
	struct field fields[MAX_FIELDS];
};

static const char *const couplings[] = {"invert", "set", "clear", NULL};
static const char *const directions[] = {"both", "h2d", "d2h", NULL};
static const char *const remaps[] = {"none", "pending", "failed", NULL};
static const char *const throttles[] = {"none", "power", "thermal", "hardware", "brake", NULL};

/* clang-format off */
#define M(member) offsetof(struct settings, member)
#define G(member) offsetof(struct gpu_settings, member)
#define F(member) offsetof(struct fault, member)
#define NUMBER(at, least, most) {FIELD_NUMBER, at, least, most}
#define ANY(at) NUMBER(at, 0, INFINITY)
#define FLAG(at) NUMBER(at, 0, 1)
#define BIT(at) NUMBER(at, 0, 63)
#define WORD(at) {FIELD_WORD, at, 0, INFINITY}
#define REAL(at, least, most) {FIELD_REAL, at, least, most}
#define TIME(at) REAL(at, 0, 1e9)
#define CHOICE(at, words) {FIELD_CHOICE, at, 0, 0, words}
#define TEXT(type, member) {FIELD_TEXT, offsetof(type, member), 0, sizeof(((type *)0)->member)}
#define CELL WORD(F(address)), BIT(F(bit))
#define NTH NUMBER(F(n), 1, 1e18)
#define CODE NUMBER(F(code), 1, 999)

static const struct setting table[] = {
	{"gpus", MACHINE, NOT_A_FAULT, 1, {NUMBER(M(gpu_count), 0, MAX_GPUS)}},
	{"seed", MACHINE, NOT_A_FAULT, 1, {ANY(M(seed))}},
	{"host", MACHINE, NOT_A_FAULT, 1, {ANY(M(host))}},
	{"driver", MACHINE, NOT_A_FAULT, 1, {TEXT(struct settings, driver)}},
	{"init-error", MACHINE, NOT_A_FAULT, 1, {NUMBER(M(init_error), 0, 999)}},
	{"nvml", MACHINE, NOT_A_FAULT, 1, {FLAG(M(nvml))}},
	{"trace", MACHINE, NOT_A_FAULT, 1, {TEXT(struct settings, trace)}},

	{"mem", GPU, NOT_A_FAULT, 1, {NUMBER(G(memory_bytes), 4096, 0x1p40)}},
	{"held", GPU, NOT_A_FAULT, 1, {ANY(G(held_bytes))}},
	{"max-alloc", GPU, NOT_A_FAULT, 1, {ANY(G(max_alloc))}},
	{"l2", GPU, NOT_A_FAULT, 1, {NUMBER(G(l2_bytes), L2_SET_BYTES, 0x1p28)}},
	{"scatter", GPU, NOT_A_FAULT, 1, {ANY(G(scatter))}},
	{"sms", GPU, NOT_A_FAULT, 1, {NUMBER(G(sms), 1, 256)}},
	{"capability", GPU, NOT_A_FAULT, 2, {NUMBER(G(major), 3, 20), NUMBER(G(minor), 0, 9)}},
	{"name", GPU, NOT_A_FAULT, 1, {TEXT(struct gpu_settings, name)}},
	{"mig", GPU, NOT_A_FAULT, 1, {NUMBER(G(slices), 0, 7)}},
	{"ecc", GPU, NOT_A_FAULT, 1, {FLAG(G(ecc))}},
	{"integrated", GPU, NOT_A_FAULT, 1, {FLAG(G(integrated))}},
	{"display", GPU, NOT_A_FAULT, 1, {FLAG(G(display))}},
	{"exclusive", GPU, NOT_A_FAULT, 1, {FLAG(G(exclusive))}},
	{"lost", GPU, NOT_A_FAULT, 1, {FLAG(G(lost))}},
	{"lost-after", GPU, NOT_A_FAULT, 1, {TIME(G(lost_after))}},
	{"hidden", GPU, NOT_A_FAULT, 1, {FLAG(G(hidden))}},
	{"speed", GPU, NOT_A_FAULT, 1, {REAL(G(speed), 1e-9, 1e9)}},
	{"noise", GPU, NOT_A_FAULT, 1, {REAL(G(noise_percent), 0, 100)}},
	{"sag", GPU, NOT_A_FAULT, 1, {REAL(G(sag_percent), 0, 99), REAL(G(sag_seconds), 1e-3, 1e9)}},
	{"negative-time", GPU, NOT_A_FAULT, 1, {FLAG(G(negative_time))}},
	{"memory-clock", GPU, NOT_A_FAULT, 1, {NUMBER(G(memory_mhz), 1, 1e5)}},
	{"memory-offset", GPU, NOT_A_FAULT, 1, {REAL(G(memory_offset_mhz), -1e5, 1e5)}},
	{"link", GPU, NOT_A_FAULT, 2, {NUMBER(G(link_generation), 1, TOP_LINK_GENERATION),
				       NUMBER(G(link_width), 1, TOP_LINK_WIDTH)}},
	{"jobs", GPU, NOT_A_FAULT, 1, {NUMBER(G(jobs), 0, 1e4)}},
	{"job-after", GPU, NOT_A_FAULT, 1, {TIME(G(job_after))}},
	{"nvml-missing", GPU, NOT_A_FAULT, 1, {TEXT(struct gpu_settings, missing)}},
	{"ecc-corrected", GPU, NOT_A_FAULT, 1, {ANY(G(corrected))}},
	{"ecc-rate", GPU, NOT_A_FAULT, 1, {REAL(G(corrected_rate), 0, 1e9)}},
	{"ecc-uncorrected", GPU, NOT_A_FAULT, 1, {ANY(G(uncorrected))}},
	{"ecc-uncorrected-after", GPU, NOT_A_FAULT, 1, {TIME(G(uncorrected_after))}},
	{"remap", GPU, NOT_A_FAULT, 1, {CHOICE(G(remap), remaps)}},
	{"remapped", GPU, NOT_A_FAULT, 1, {NUMBER(G(remapped), 0, 1e6)}},
	{"retired", GPU, NOT_A_FAULT, 1, {NUMBER(G(retired), 0, 1e6)}},
	{"retire-pending", GPU, NOT_A_FAULT, 1, {FLAG(G(retire_pending))}},
	{"replays", GPU, NOT_A_FAULT, 1, {REAL(G(replay_rate), 0, 1e9)}},
	{"xid", GPU, NOT_A_FAULT, 1, {NUMBER(G(xid), 1, 999), TIME(G(xid_after))}},
	{"throttle", GPU, NOT_A_FAULT, 1, {CHOICE(G(throttle), throttles)}},
	{"temp", GPU, NOT_A_FAULT, 1, {NUMBER(G(celsius), 0, 200)}},

	{"stuck", GPU, FAULT_STUCK, 3, {CELL, FLAG(F(value))}},
	{"transition", GPU, FAULT_TRANSITION, 3, {CELL, FLAG(F(value))}},
	{"coupling", GPU, FAULT_COUPLING, 4,
	 {CELL, WORD(F(victim)), BIT(F(victim_bit)), CHOICE(F(variant), couplings)}},
	{"retention", GPU, FAULT_RETENTION, 4, {CELL, FLAG(F(value)), TIME(F(milliseconds))}},
	{"lost-write", GPU, FAULT_LOST_WRITE, 1, {WORD(F(address)), NTH}},
	{"upset", GPU, FAULT_UPSET, 3, {CELL, NTH}},
	{"alias", GPU, FAULT_ALIAS, 1, {NUMBER(F(bit), 3, 63)}},
	{"flaky", GPU, FAULT_FLAKY_READ, 1, {NTH}},
	{"flaky-write", GPU, FAULT_FLAKY_WRITE, 1, {NTH}},
	{"flaky-fill", GPU, FAULT_FLAKY_FILL, 1, {NTH}},
	{"cache-bit", GPU, FAULT_CACHE_BIT, 3, {CELL, FLAG(F(value))}},
	{"bad-sm", GPU, FAULT_BAD_SM, 2, {ANY(F(sm)), BIT(F(bit))}},
	{"bad-shared", GPU, FAULT_BAD_SHARED, 4, {ANY(F(sm)), CELL, FLAG(F(value))}},
	{"bad-engine", GPU, FAULT_BAD_ENGINE, 1, {NTH, BIT(F(bit))}},
	{"bad-link", GPU, FAULT_BAD_LINK, 1, {NTH, BIT(F(bit)), CHOICE(F(variant), directions)}},
	{"bad-host", GPU, FAULT_BAD_HOST, 2, {CELL}},
	{"miscompile", GPU, FAULT_MISCOMPILE, 2,
	 {{FIELD_LEVELS, F(levels)}, TEXT(struct fault, name), NTH, TEXT(struct fault, entry)}},
	{"hang", GPU, FAULT_HANG, 1, {NTH}},
	{"crash", GPU, FAULT_CRASH, 1, {NTH}},
	{"error", GPU, FAULT_ERROR, 2, {NTH, CODE}},
	{"skip", GPU, FAULT_SKIP, 1, {NTH}},
	{"cut", GPU, FAULT_CUT, 1, {NTH}},
	{"call-hang", GPU, FAULT_CALL_HANG, 1, {{FIELD_CALL}}},
	{"call-crash", GPU, FAULT_CALL_CRASH, 1, {{FIELD_CALL}}},
	{"call-error", GPU, FAULT_CALL_ERROR, 2, {{FIELD_CALL}, CODE}},
};
/* clang-format on */

static const struct gpu_settings healthy_gpu = {
	.memory_bytes = 8 * MIB,
	.max_alloc = UINT64_MAX,
	.l2_bytes = 32 * KIB,
	.sms = 4,
	.major = 8,
	.memory_mhz = TOP_MEMORY_MHZ,
	.link_generation = TOP_LINK_GENERATION,
	.link_width = TOP_LINK_WIDTH,
	.speed = 1,
	.sag_seconds = 2,
	.celsius = 45,
	.lost_after = INFINITY,
	.job_after = INFINITY,
	.uncorrected_after = INFINITY,
};

struct loader {
	struct settings *settings;
	uint64_t gpus_named; /* one more than the highest N/ prefix */
};

static bool parse_fields(const struct setting *setting, const char *values, void *object)
{
	char copy[sizeof(((struct settings *)0)->trace)];
	char *rest = copy;
	size_t next = 0;

	if (!print_to(copy, sizeof(copy), "%s", values))
		return false;
	if (setting->fields[1].type == FIELD_NONE)
		return field_parse(&setting->fields[0], copy, object);
	for (const char *text; (text = strsep(&rest, ":")); next++) {
		/* An optional field that does not fit the text was left out. */
		while (next < MAX_FIELDS && !field_parse(&setting->fields[next], text, object))
			if (next++ < setting->required)
				return false;
		if (next == MAX_FIELDS)
			return false;
	}
	return next >= setting->required;
}

static bool set_on_gpu(const struct setting *setting, const char *values, struct gpu_settings *gpu,
		       bool on_every_gpu)
{
	if (setting->fault == NOT_A_FAULT)
		return parse_fields(setting, values, gpu);
	if (gpu->fault_count == MAX_FAULTS)
		return false;
	struct fault *fault = &gpu->faults[gpu->fault_count++];
	*fault = (struct fault){
		.kind = setting->fault, .on_every_gpu = on_every_gpu, .bit = ANY_BIT};
	return parse_fields(setting, values, fault);
}

static const struct setting *find_setting(const char *text)
{
	const size_t length = strcspn(text, "=");

	for (size_t i = 0; i < COUNT(table) && text[length]; i++)
		if (strlen(table[i].name) == length && strncmp(table[i].name, text, length) == 0)
			return &table[i];
	return NULL;
}

/* Returns what is wrong with one [N/]NAME=VALUES, or NULL. */
static const char *apply(struct loader *loader, const char *text)
{
	const size_t digits = strspn(text, "0123456789");
	const bool prefixed = digits > 0 && text[digits] == '/';
	const uint64_t first = prefixed ? strtoull(text, NULL, 10) : 0;
	const uint64_t end = prefixed ? first + 1 : MAX_GPUS;
	const struct setting *setting = find_setting(prefixed ? text + digits + 1 : text);

	if (!setting)
		return "unknown setting";
	const char *values = strchr(text, '=') + 1;
	if (first >= MAX_GPUS || (prefixed && setting->scope == MACHINE))
		return "bad GPU prefix in";
	if (setting->scope == MACHINE)
		return parse_fields(setting, values, loader->settings) ? NULL : "bad value in";
	if (prefixed)
		loader->gpus_named = GREATER(loader->gpus_named, end);
	for (uint64_t i = first; i < end; i++)
		if (!set_on_gpu(setting, values, &loader->settings->gpus[i], !prefixed))
			return "bad value in";
	return NULL;
}

static bool apply_all(struct loader *loader, const char *text)
{
	const size_t size = strlen(text) + 1;
	char *copy = memcpy(allocate(size, 1), text, size);
	char *rest = copy;
	const char *problem = NULL;

	for (const char *word; !problem && (word = strsep(&rest, " \t\r\n"));)
		if (*word && (problem = apply(loader, word)))
			complain("%s '%s'", problem, word);
	free(copy);
	return !problem;
}

static bool apply_file(struct loader *loader)
{
	Dl_info library;
	char path[4096];
	const char *slash = dladdr(table, &library) ? strrchr(library.dli_fname, '/') : NULL;

	if (!slash || !print_to(path, sizeof(path), "%.*s/gpusim.conf",
				(int)(slash - library.dli_fname), library.dli_fname))
		return true;
	FILE *file = fopen(path, "re");
	if (!file) {
		if (errno == ENOENT)
			return true;
		complain("cannot read %s: %s", path, strerror(errno));
		return false;
	}
	char *line = NULL;
	size_t size = 0;
	bool good = true;
	while (good && getline(&line, &size, file) >= 0)
		good = apply_all(loader, line);
	free(line);
	return fclose(file) == 0 && good;
}

static const char *fault_name(enum fault_kind kind)
{
	const struct setting *setting = table;

	while (setting->fault != kind)
		setting++;
	return setting->name;
}

/* A fault in a part that does not exist would make a test pass for the wrong reason. */
static bool fault_fits(const struct gpu_settings *gpu, const struct fault *fault)
{
	uint64_t bytes = gpu->memory_bytes + RESERVED_BYTES;

	if (fault->kind == FAULT_CACHE_BIT)
		bytes = gpu->l2_bytes;
	else if (fault->kind == FAULT_BAD_SHARED)
		bytes = SHARED_PER_SM;
	else if (fault->kind == FAULT_BAD_HOST)
		bytes = UINT64_MAX;
	return fault->address < bytes && fault->victim < bytes && fault->sm < gpu->sms;
}

static bool all_name_functions(const char *list)
{
	for (size_t length; *list; list += length + (list[length] == ',')) {
		length = strcspn(list, ",");
		if (!names_any_function(list, length))
			return false;
	}
	return true;
}

/* Returns the name of a setting that does not suit the others, or NULL. */
static const char *misfit(const struct loader *loader)
{
	const struct settings *settings = loader->settings;

	if (loader->gpus_named > settings->gpu_count)
		return "gpus";
	if (settings->driver[strspn(settings->driver, "0123456789.")])
		return "driver";
	for (size_t i = 0; i < settings->gpu_count; i++) {
		const struct gpu_settings *gpu = &settings->gpus[i];

		if (gpu->held_bytes > gpu->memory_bytes)
			return "held";
		if (gpu->l2_bytes % L2_SET_BYTES)
			return "l2";
		if (strcmp(gpu->missing, "all") != 0 && !all_name_functions(gpu->missing))
			return "nvml-missing";
		for (size_t f = 0; f < gpu->fault_count; f++)
			if (!fault_fits(gpu, &gpu->faults[f]))
				return fault_name(gpu->faults[f].kind);
	}
	return NULL;
}

bool settings_load(struct settings *settings)
{
	struct loader loader = {.settings = settings};
	const char *text = getenv("GPUSIM");

	*settings = (struct settings){.gpu_count = 1, .nvml = 1, .driver = "580.65.06"};
	for (size_t i = 0; i < MAX_GPUS; i++)
		settings->gpus[i] = healthy_gpu;
	if (!apply_all(&loader, text ? text : "") || !apply_file(&loader))
		return false;
	for (struct gpu_settings *gpu = settings->gpus; gpu < settings->gpus + MAX_GPUS; gpu++)
		gpu->ecc |= gpu->corrected || gpu->uncorrected || gpu->corrected_rate > 0 ||
			    isfinite(gpu->uncorrected_after);
	const char *name = misfit(&loader);
	if (name)
		complain("'%s' does not fit the simulated machine", name);
	return !name;
}
