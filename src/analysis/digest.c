#include "analysis/digest.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/verdict.h"
#include "base/number.h"

void digest_add_side(struct digest *digest, const char *label)
{
	struct side *side = schema_init(&side_schema, LIST_ADD(digest->comparison->sides));

	side->label = text_copy(label);
}

/* A side of thousands of hosts must not make a line of thousands of versions. */
enum { MOST_VERSION_LETTERS = 200, MOST_LIBRARIES = 16 };

static void add_version(char **versions, const char *version)
{
	text_list known = {0};

	if (*versions)
		(void)texts_split(&known, *versions);
	if (version && !texts_contain(&known, version) &&
	    strlen(text_or(*versions, "")) < MOST_VERSION_LETTERS)
		text_append(versions, "%s%s", *versions ? ", " : "", version);
	texts_free(&known);
}

static void describe_side(struct side *side, const struct record *run)
{
	side->runs++;
	add_version(&side->driver, run->driver.version);
	add_version(&side->kernel_module, run->driver.kernel_module);
	LIST_EACH(const struct gpu_record, gpu, run->gpus)
		LIST_EACH(char *const, path, gpu->libraries)
			if (side->libraries.count < MOST_LIBRARIES &&
			    !texts_contain(&side->libraries, *path))
				texts_add(&side->libraries, "%s", *path);
}

static struct sighting *add_sighting(struct digest *digest, const struct record *run,
				     const char *source)
{
	struct sighting *sighting = LIST_ADD(digest->sightings);

	sighting->side = digest->comparison->sides.count - 1;
	sighting->source = text_copy(source);
	sighting->host = text_copy(run->host.name);
	sighting->command = text_copy(run->command);
	sighting->tool_version = text_copy(run->tool_version);
	sighting->index = UNKNOWN;
	return sighting;
}

/* A later release may have codes that we do not know, and its failures must still fail. */
static void set_verdict(struct sighting *sighting, enum verdict verdict, enum code code,
			const char *reason)
{
	if (code == CODE_NONE && verdict == VERDICT_WARN)
		verdict = VERDICT_PASS;
	if (verdict == VERDICT_FAIL && code_verdict(code) != VERDICT_FAIL &&
	    code_verdict(code) != VERDICT_WARN)
		code = CODE_GPU_FAULT;
	if (verdict == VERDICT_INCONCLUSIVE && code_verdict(code) != VERDICT_INCONCLUSIVE)
		code = CODE_NO_PROOF;
	sighting->verdict = verdict;
	sighting->code = verdict == VERDICT_PASS ? CODE_NONE : code;
	if (verdict != VERDICT_PASS)
		sighting->reason = text_copy(text_or(reason, "no reason was recorded"));
}

static double known(uint64_t count)
{
	return count == UNKNOWN ? NAN : (double)count;
}

/* The lowest may be that of the idle moment before the work. */
static double highest_core_mhz(const struct health *health)
{
	double highest = NAN;

	LIST_EACH(const struct sample, sample, health->samples)
		highest = fmax(highest, sample->core_mhz.max);
	return highest;
}

static double jit_level(const struct record *run)
{
	static const char option[] = " --jit-opt ";
	const char *given = strstr(text_or(run->repeat, ""), option);

	/* The driver's own choice is the highest. */
	return given ? strtod(given + strlen(option), NULL) : 4;
}

static void read_conditions(double *conditions, const struct record *run,
			    const struct gpu_record *gpu)
{
	conditions[CONDITION_MEMORY_CLOCK] = gpu->health.load.memory_mhz;
	conditions[CONDITION_MEMORY_OFFSET] = gpu->board.memory_offset_mhz;
	conditions[CONDITION_CORE_CLOCK] = highest_core_mhz(&gpu->health);
	conditions[CONDITION_CORE_OFFSET] = gpu->board.core_offset_mhz;
	conditions[CONDITION_POWER_LIMIT] = gpu->board.power_limit_watts;
	conditions[CONDITION_ECC] =
		gpu->device.ecc == ANSWER_UNKNOWN ? NAN : (double)(gpu->device.ecc == ANSWER_YES);
	conditions[CONDITION_SIZE] =
		gpu->memory.tested_bytes > 0 ? (double)gpu->memory.tested_bytes : NAN;
	conditions[CONDITION_LINK_WIDTH] = known(gpu->health.load.link.width);
	conditions[CONDITION_JIT_LEVEL] = jit_level(run);
}

static void read_rates(struct sighting *sighting, const result_list *results)
{
	LIST_EACH(const struct result, result, *results) {
		const bool is_latency = !isnan(result->latency_ns.median);
		const double value = is_latency ? result->latency_ns.median : result->gbps.median;

		if (result->name && value > 0)
			*LIST_ADD(sighting->rates) = (struct rate){
				text_copy(result->name), is_latency ? UNIT_NANOSECONDS : UNIT_GBPS,
				!is_latency && result->reach == REACH_DRAM, value};
	}
}

static void add_gpu(struct sighting *sighting, const struct record *run,
		    const struct gpu_record *gpu)
{
	sighting->index = gpu->index;
	/* A GPU that would not describe itself is still one GPU of its host. */
	sighting->uuid = gpu->uuid ? text_copy(gpu->uuid)
				   : text_format("GPU %" PRIu64 " of %s", or_zero(gpu->index),
						 text_or(run->host.name, "a host"));
	sighting->model = text_copy(text_or(gpu->name, "unknown model"));
	sighting->vbios = text_copy(gpu->board.vbios);
	if (text_equal(run->command, "info") && gpu->verdict < VERDICT_INCONCLUSIVE)
		set_verdict(sighting, VERDICT_INCONCLUSIVE, CODE_NO_PROOF,
			    "the record is of info, which tests nothing");
	else
		set_verdict(sighting, gpu->verdict, gpu->code, gpu->reason);
	read_conditions(sighting->conditions, run, gpu);
	if (gpu->probes)
		schema_copy(&probes_schema, sighting->probes = schema_new(&probes_schema),
			    gpu->probes);
	else if (gpu->complete && !gpu_was_shared(gpu))
		read_rates(sighting, &gpu->results);
}

/* The run's own trouble, such as a missing GPU, which no GPU's verdict tells. */
static void add_trouble(struct digest *digest, const struct record *run, const char *source)
{
	bool is_told = run->verdict == VERDICT_PASS;

	LIST_EACH(const struct gpu_record, gpu, run->gpus)
		is_told |= gpu->code == run->code && gpu->verdict == run->verdict;
	if (!is_told)
		set_verdict(add_sighting(digest, run, source), run->verdict, run->code,
			    run->reason);
	LIST_EACH(const struct note, note, run->problems)
		if (code_verdict(note->code) == VERDICT_FAIL && note->code != run->code)
			set_verdict(add_sighting(digest, run, source), VERDICT_FAIL, note->code,
				    note->reason);
}

/* A copy of a run is no new sample: it would make the noise look smaller than it is. */
static bool is_copy(struct digest *digest, const struct record *run)
{
	char *key = text_format("%" PRIu64 " %s %s %" PRIx64 " %.9g %s",
				digest->comparison->sides.count, text_or(run->host.name, ""),
				text_or(run->started, ""), run->seed, run->seconds,
				text_or(code_names[run->code], ""));

	LIST_EACH(const struct gpu_record, gpu, run->gpus) {
		double sum = 0;

		LIST_EACH(const struct result, result, gpu->results)
			sum += fmax(result->gbps.median, 0);
		text_append(&key, " %s %.9g", text_or(gpu->uuid, ""), sum);
	}

	const bool is_first = name_index_is_first(&digest->runs, key);

	free(key);
	return !is_first;
}

static void note_origin(struct digest *digest, const struct record *run, const char *source)
{
	bool simulated = run->simulated;

	LIST_EACH(const struct gpu_record, gpu, run->gpus)
		simulated |= gpu->simulated;

	char **first = simulated || run->injected ? &digest->unreal_source : &digest->real_source;

	digest->simulated |= simulated;
	digest->injected |= run->injected;
	digest->strict |= run->verdict == VERDICT_FAIL && code_verdict(run->code) == VERDICT_WARN;
	if (!*first && run->gpus.count > 0)
		*first = text_copy(source);
}

void digest_add_run(struct digest *digest, const struct record *run, const char *source)
{
	struct comparison *comparison = digest->comparison;

	note_origin(digest, run, source);
	if (is_copy(digest, run)) {
		digest->copies++;
		return;
	}
	comparison->runs++;
	describe_side(&comparison->sides.items[comparison->sides.count - 1], run);
	add_trouble(digest, run, source);
	LIST_EACH(const struct gpu_record, gpu, run->gpus)
		add_gpu(add_sighting(digest, run, source), run, gpu);
}

void digest_add_record(struct digest *digest, const struct record *record, const char *source)
{
	const struct comparison *inner = record->comparison;
	uint64_t count = record->rounds.count;

	if (count == 0) {
		digest_add_run(digest, record, source);
		return;
	}
	if (inner && inner->sides.count > 1 && digest->comparison->kind != COMPARISON_FLEET) {
		count = smaller(count, inner->sides.items[0].runs);
		texts_add(&digest->comparison->remarks,
			  "%s holds runs of several drivers; only those of the first were used.",
			  source);
	}
	for (uint64_t i = 0; i < count; i++)
		digest_add_run(digest, &record->rounds.items[i], source);
}

static void sighting_free(struct sighting *sighting)
{
	char *const texts[] = {sighting->source,       sighting->host,	sighting->command,
			       sighting->tool_version, sighting->uuid,	sighting->model,
			       sighting->vbios,	       sighting->reason};

	for (size_t i = 0; i < ARRAY_LENGTH(texts); i++)
		free(texts[i]);
	LIST_EACH(struct rate, rate, sighting->rates)
		free(rate->name);
	free(sighting->rates.items);
	if (sighting->probes)
		schema_clear(&probes_schema, sighting->probes);
	free(sighting->probes);
}

void digest_free(struct digest *digest)
{
	LIST_EACH(struct sighting, sighting, digest->sightings)
		sighting_free(sighting);
	free(digest->sightings.items);
	name_index_free(&digest->runs);
	free(digest->real_source);
	free(digest->unreal_source);
}

struct comparison_finding *finding_add(struct comparison *comparison, const struct sighting *about,
				       enum code code, const char *format, ...)
{
	struct comparison_finding *finding =
		schema_init(&comparison_finding_schema, LIST_ADD(comparison->findings));
	va_list arguments;

	finding->code = code;
	va_start(arguments, format);
	finding->reason = text_format_list(format, arguments);
	va_end(arguments);
	if (about) {
		finding->host = text_copy(about->host);
		finding->index = about->index;
		finding->uuid = text_copy(about->uuid);
		finding->model = text_copy(about->model);
		finding->source = text_copy(about->source);
	}
	return finding;
}
