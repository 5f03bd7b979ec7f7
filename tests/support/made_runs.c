#include "support/made_runs.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/verdict.h"
#include "compare/compare.h"
#include "record/load.h"
#include "support/suite.h"

static void release_model(void *model)
{
	schema_clear(&record_schema, model);
}

static const struct record *load_model(const char *path)
{
	struct record *model = keep(schema_new(&record_schema));

	ck_assert(record_load(source_path(path), model, &(struct error){0}));
	at_case_end(release_model, model);
	/* Every run is copied several times, and the samples are most of a record. */
	model->gpus.items[0].health.samples.count = 1;
	/* So that noise makes no rate implausible. */
	LIST_EACH(struct result, result, model->gpus.items[0].results) {
		result->peak_gbps = NAN;
		if (result->reach == REACH_LINK)
			scale_speed(result, 0.7);
	}
	model->gpus.items[0].peak_gbps = NAN;
	return model;
}

const struct record *model_run(void)
{
	return load_model("tests/data/bench.json");
}

const struct record *model_check(void)
{
	return load_model("tests/data/h100-standard.json");
}

static void set_made(char **slot, char *text)
{
	free(*slot);
	*slot = text;
}

struct record *add_run(run_list *runs, const struct record *model, uint64_t host, uint64_t gpus)
{
	struct record *run = schema_init(&record_schema, LIST_ADD(*runs));

	schema_copy(&record_schema, run, model);
	run->seed = runs->count;
	set_made(&run->host.name, text_format("node%" PRIu64, host));
	set_made(&run->started, text_format("2026-01-01T%06" PRIu64, runs->count));
	while (run->gpus.count < gpus)
		schema_copy(&gpu_record_schema,
			    schema_init(&gpu_record_schema, LIST_ADD(run->gpus)),
			    model->gpus.items);
	LIST_EACH(struct gpu_record, gpu, run->gpus) {
		gpu->index = (uint64_t)(gpu - run->gpus.items);
		set_made(&gpu->uuid, text_format("GPU-%08" PRIx64 "-%" PRIu64, host, gpu->index));
		set_made(&gpu->pci, text_format("0000:%02" PRIx64 ":00.0", gpu->index));
	}
	return run;
}

void runs_free(run_list *runs)
{
	LIST_EACH(struct record, run, *runs)
		schema_clear(&record_schema, run);
	free(runs->items);
	*runs = (run_list){0};
}

void scale_speed(struct result *result, double factor)
{
	const double median = result_spread(result).median *
			      (unit_table[result->unit].lower_is_better ? 1 / factor : factor);

	result_set_spread(result, (struct spread){median, median, median});
}

struct result *result_named(struct gpu_record *gpu, const char *name)
{
	const struct result *result = result_find(&gpu->results, name);

	ck_assert_msg(result, "no %s", name);
	return &gpu->results.items[result - gpu->results.items];
}

void remove_result(struct gpu_record *gpu, struct result *result)
{
	schema_clear(&result_schema, result);
	*result = gpu->results.items[--gpu->results.count];
}

void add_noise(struct gpu_record *gpu, uint64_t *state, enum noise_kind kind, double percent)
{
	static const double times[] = {
		[BOTTLENECK_MEMORY] = 1, [BOTTLENECK_CORE] = 4,	  [BOTTLENECK_HOST] = 16,
		[BOTTLENECK_CACHE] = 4,	 [BOTTLENECK_NVLINK] = 4, [BOTTLENECK_PCIE] = 8};
	const struct record alone = {.gpus = {gpu, 1}};

	LIST_EACH(struct result, result, gpu->results)
		scale_speed(result,
			    draw_noise(state, kind,
				       percent * times[bottleneck_of(&alone, gpu, result)]));
}

static const struct policy policy = {.min_gbps = NAN, .min_percent = NAN};

static void take_in(struct run_set *run_set, const run_list *runs, const char *label)
{
	run_set_add_side(run_set, label);
	LIST_EACH(const struct record, run, *runs) {
		struct record judged;

		schema_copy(&record_schema, schema_init(&record_schema, &judged), run);
		judge_record(&judged, &policy);
		run_set_add_run(run_set, &judged, label);
		schema_clear(&record_schema, &judged);
	}
}

struct record compare_runs(const run_list *old, const run_list *new)
{
	struct record record;

	schema_init(&record_schema, &record);

	struct run_set run_set = {record.comparison = schema_new(&comparison_schema)};

	record.complete = true;
	record.comparison->kind = new ? COMPARISON_RECORDS : COMPARISON_FLEET;
	record.comparison->threshold_percent = 1;
	take_in(&run_set, old, "old");
	if (new)
		take_in(&run_set, new, "new");
	compare_run_set(&run_set, &(text_list){0});
	run_set_free(&run_set);
	judge_record(&record, &policy);
	return record;
}

enum verdict verdict_of(const run_list *old, const run_list *new)
{
	struct record record = compare_runs(old, new);
	const enum verdict verdict = record.verdict;

	schema_clear(&record_schema, &record);
	return verdict;
}
