/* Reduces one GPU's record of one run to a summary: identity, readings, rates and tests. */
#include "compare/summary.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "analysis/health/peer_rates.h"
#include "analysis/health/speed.h"
#include "analysis/verdict.h"
#include "base/alloc.h"
#include "base/number.h"
#include "record/comparison.h"

/* Between processes, the time of one launch moves by less than this with the same driver. */
#define LAUNCH_JITTER_SECONDS 8e-6

/* Two timings of the same work that lie further apart than this show that one was held up. */
#define HELD_UP_RATIO 1.1

/* Takes over the text. */
static const char *keep_and_free(struct name_index *texts, char *text)
{
	const char *kept = name_index_keep(texts, text);

	free(text);
	return kept;
}

static bool names_devices(const text_list *argv)
{
	for (uint64_t i = 1; i < argv->count; i++) {
		const char *word = argv->items[i];
		const size_t length = text_starts(word, "--device") ? strlen("--device")
				      : text_starts(word, "-d")	    ? strlen("-d")
								    : 0;
		const char *value = word[length] || i + 1 == argv->count
					    ? word + length + (word[length] == '=')
					    : argv->items[i + 1];

		if (length > 0 && strcasecmp(value, "all") != 0)
			return true;
	}
	return false;
}

/* GPUs that CUDA_VISIBLE_DEVICES hid are listed as unseen, and nothing is said of them. */
static bool hid_gpus(const struct record *run)
{
	return run->unseen_gpus.count > 0 && !notes_find(&run->warnings, CODE_UNSEEN) &&
	       !notes_find(&run->problems, CODE_MISSING);
}

void summarise_run(struct summary *summary, struct name_index *texts, const struct record *run,
		   const char *source)
{
	summary->source = name_index_keep(texts, source);
	summary->host = name_index_keep(texts, run->host.name);
	summary->started = name_index_keep(texts, text_or(run->started, ""));
	summary->command = name_index_keep(texts, run->command);
	summary->work =
		keep_and_free(texts, text_format("%s%s%s", run->command, run->level ? " " : "",
						 text_or(run->level, "")));
	summary->tool_version = name_index_keep(texts, run->tool_version);
	summary->driver = name_index_keep(texts, run->driver.version);
	/* The later sub-runs of doctor leave out the GPUs that have failed. */
	summary->is_narrowed =
		names_devices(&run->argv) || hid_gpus(run) || run->stage > STAGE_CHECK;
	summary->index = UNKNOWN;
}

static void read_conditions(double *conditions, const struct record *run,
			    const struct gpu_record *gpu)
{
	for (enum condition i = 0; i < CONDITION_JIT_LEVEL; i++)
		conditions[i] = metric_table[i].read(gpu);
	conditions[CONDITION_JIT_LEVEL] =
		run->jit_level == UNKNOWN ? DEFAULT_JIT_LEVEL : (double)run->jit_level;
}

/* The median of two samples is their mean, which does not set a disturbed one aside. */
static double rate_of(const struct result *result, enum bottleneck bottleneck)
{
	const struct spread spread = result_spread(result);
	const bool was_held_up = result->samples == 2 && spread.max > HELD_UP_RATIO * spread.min;

	return was_held_up && !(result->flags & RESULT_BENCHMARK) && bottleneck != BOTTLENECK_MEMORY
		       ? spread.max
		       : spread.median;
}

static void add_rate(struct summary *summary, double value, struct rate rate)
{
	*LIST_ADD(summary->rates) = rate;
	summary->rate_values =
		reallocate(summary->rate_values, summary->rates.count, sizeof(value));
	summary->rate_values[summary->rates.count - 1] = value;
}

static void read_rates(struct summary *summary, struct name_index *texts, const struct record *run,
		       const struct gpu_record *gpu)
{
	LIST_EACH(const struct result, result, gpu->results) {
		const enum bottleneck bottleneck = bottleneck_of(run, gpu, result);
		const double value = rate_of(result, bottleneck);

		if (result->name && value > 0 && !is_cramped_product(gpu, result))
			add_rate(summary, value,
				 (struct rate){
					 .name = name_index_keep(texts, result->name),
					 .unit = result->unit,
					 .reach = result->reach,
					 .bottleneck = bottleneck,
					 .flags = result->flags,
				 });
	}
}

static char *hashes_of_timed_launches(const struct probe *kernel)
{
	char *hashes = NULL;

	LIST_EACH(const struct replayed_launch, launch, kernel->launches)
		if (!isnan(launch->seconds))
			text_append(&hashes, "%s ", text_or(launch->input_hash, ""));
	return hashes;
}

static void read_kernel_time(struct summary *summary, struct name_index *texts,
			     const struct probe *kernel)
{
	const double seconds = captured_seconds(kernel);
	const double launches = (double)kernel->launches.count;
	const double jitter = LAUNCH_JITTER_SECONDS * launches;

	if (!(seconds > 0))
		return;

	char *name = text_format(CAPTURED_KERNEL_ROW "%" PRIu64 " %s", kernel->number,
				 probe_title(kernel).text);

	add_rate(summary, seconds * 1e9,
		 (struct rate){
			 .name = keep_and_free(texts, name),
			 .unit = UNIT_NANOSECONDS,
			 .bottleneck = seconds < BRIEF_SECONDS * launches ? BOTTLENECK_HOST
									  : BOTTLENECK_CORE,
			 .flags = RESULT_BENCHMARK,
			 .jitter_percent = 100 * jitter / (seconds + jitter),
			 .inputs = keep_and_free(texts, hashes_of_timed_launches(kernel)),
		 });
}

static void read_peers(struct summary *summary, struct name_index *texts, const struct record *run,
		       const struct gpu_record *gpu)
{
	LIST_EACH(const struct gpu_record, other, run->gpus) {
		if (other == gpu || !other->uuid)
			continue;

		/* The pool compares bytes, so the padding must stay zero. */
		struct peer *peer = LIST_ADD(summary->peers);

		peer->uuid = name_index_keep(texts, other->uuid);
		peer->has_access =
			path_between(&run->topology, gpu->index, other->index).peer_access;
	}
}

static void read_slowest_link(struct summary *summary, struct name_index *texts,
			      const struct record *run, const struct gpu_record *gpu)
{
	const struct peer_link *link = extreme_link(run, gpu, SLOWEST_LINK);
	const struct gpu_record *receiver = link ? gpu_with_index(run, link->to) : NULL;

	if (!receiver)
		return;
	summary->slowest_peer = name_index_keep(texts, receiver->uuid);
	summary->peer_work = keep_and_free(
		texts, text_format("%s of %" PRIu64 " GPUs", run->command, run->gpus.count));
}

static void identify(struct summary *summary, struct name_index *texts,
		     const struct gpu_record *gpu)
{
	summary->index = gpu->index;
	/* A GPU that would not describe itself is still one GPU of its host. */
	summary->uuid =
		gpu->uuid ? name_index_keep(texts, gpu->uuid)
			  : keep_and_free(texts,
					  text_format("GPU %" PRIu64 " of %s", or_zero(gpu->index),
						      text_or(summary->host, "a host")));
	summary->model = name_index_keep(texts, text_or(gpu->name, UNKNOWN_MODEL));
	summary->serial = name_index_keep(texts, gpu->serial);
	summary->pci = name_index_keep(texts, gpu->pci);
	summary->vbios = name_index_keep(texts, gpu->board.vbios);
	summary->is_slice = gpu->device.mig;
	if (!gpu->device.mig && !gpu->board.vgpu)
		summary->device_id = name_index_keep(texts, gpu->board.device_id);
}

void summarise_gpu(struct summary *summary, struct name_index *texts, struct array_pool *lists,
		   const struct record *run, const struct gpu_record *gpu)
{
	identify(summary, texts, gpu);
	summarise_symptoms(summary, texts, run, gpu);
	read_peers(summary, texts, run, gpu);
	read_slowest_link(summary, texts, run, gpu);
	read_conditions(summary->conditions, run, gpu);
	summary->is_complete = gpu->complete;
	summary->ran_probes = gpu->probes != NULL;
	summary->ran_arithmetic = gpu_ran_arithmetic(gpu);
	/* A user's kernel is timed, so its runs are kept apart from the built-in probes. */
	if (user_kernel_of(gpu))
		summary->command = "probe --ptx";
	if (program_of_gpu(gpu))
		summary->command = "probe --replay";
	if (program_of_gpu(gpu) && gpu->complete && !gpu_was_shared(gpu))
		LIST_EACH(const struct probe, kernel, gpu->probes->kernels)
			read_kernel_time(summary, texts, kernel);
	if ((!gpu->probes || user_kernel_of(gpu)) && gpu->complete && !gpu_was_shared(gpu))
		read_rates(summary, texts, run, gpu);
	LIST_EACH(const struct result, test, gpu->tests)
		if (test->name)
			*LIST_ADD(summary->tests) = name_index_keep(texts, test->name);
	LIST_EACH(const struct skip, skip, gpu->skipped)
		*LIST_ADD(summary->skipped) = (struct omission){
			name_index_keep(texts, skip->name), name_index_keep(texts, skip->reason)};
	POOL_LIST(lists, summary->rates);
	POOL_LIST(lists, summary->tests);
	POOL_LIST(lists, summary->skipped);
	POOL_LIST(lists, summary->peers);
}

void summary_free(struct summary *summary)
{
	free(summary->symptoms.items);
	free(summary->rate_values);
	free(summary->limits.items);
	schema_free(&probes_schema, summary->probes);
	schema_free_list(&known_bug_schema, &summary->known_bugs);
	schema_free(&fuzz_schema, summary->fuzz);
}

double summary_coverage(const struct summary *summary)
{
	const double tested = summary->conditions[CONDITION_TESTED_BYTES];

	return tested > 0 ? tested / fmax(summary->conditions[CONDITION_MEMORY_BYTES], tested) : 0;
}

bool summary_has_test(const struct summary *summary, const char *name)
{
	LIST_EACH(const char *const, test, summary->tests)
		if (text_equal(*test, name))
			return true;
	return false;
}

const struct rate *summary_rate(const struct summary *summary, const char *name)
{
	LIST_EACH(const struct rate, rate, summary->rates)
		if (text_equal(rate->name, name))
			return rate;
	return NULL;
}

const char *summary_skip_reason(const struct summary *summary, const char *name)
{
	LIST_EACH(const struct omission, skip, summary->skipped)
		if (text_equal(skip->name, name))
			return text_or(skip->reason, "no reason was recorded");
	return NULL;
}
