/* Runs made in memory from a real H100's benchmarks, and their comparison. */
#ifndef TESTS_UNIT_MADE_RUNS_H
#define TESTS_UNIT_MADE_RUNS_H

#include "record/record.h"
#include "support/noise.h"

typedef LIST_OF(struct record) run_list;

/* Not yet judged, and with one GPU. It lasts as long as the case. */
const struct record *model_run(void);

/* The same of a standard check. */
const struct record *model_check(void);

/* Adds a run of this host, whose GPUs are the model's under names of their own. */
struct record *add_run(run_list *runs, const struct record *model, uint64_t host, uint64_t gpus);
void runs_free(run_list *runs);

/* A factor below 1 makes it slower, in any unit. */
void scale_speed(struct result *result, double factor);
struct result *result_named(struct gpu_record *gpu, const char *name);
void remove_result(struct gpu_record *gpu, struct result *result);

/* Gives every rate the noise that sound cards show: `percent` for DRAM, and more for the rest. */
void add_noise(struct gpu_record *gpu, uint64_t *state, enum noise_kind kind, double percent);

/* Judges copies of the runs and compares them; as a fleet if `new` is NULL. Clear the result. */
struct record compare_runs(const run_list *old, const run_list *new);
enum verdict verdict_of(const run_list *old, const run_list *new);

#endif
