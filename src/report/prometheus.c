/*
 * Metrics for node_exporter's textfile collector, in base units. Every series names its command,
 * so that the files of several commands can share a folder. The names are promised to dashboards.
 */
#include <math.h>
#include <stdlib.h>

#include "base/units.h"
#include "report/format.h"
#include "report/metrics.h"
#include "report/wording.h"

/* The series of one subject: a run, a GPU, a result. */
struct subject {
	struct metrics *metrics;
	char *labels;
};

static void add(struct subject subject, const char *name, const char *help, double value)
{
	metrics_add(subject.metrics, (struct metric){name, help}, subject.labels, value);
}

/* Frees the labels. */
static void add_labelled(struct subject subject, const char *name, const char *help, char *labels,
			 double value)
{
	add((struct subject){subject.metrics, labels}, name, help, value);
	free(labels);
}

static void add_verdict(struct subject subject, const char *name, enum verdict verdict,
			enum code code)
{
	add_labelled(subject, name, "Always 1; the labels are the verdict and its code.",
		     labels_with(subject.labels, "verdict", verdict_word(verdict), "code",
				 code_word(verdict, code), NULL),
		     1);
}

static void add_warnings(struct subject subject, const char *name, const note_list *warnings)
{
	LIST_EACH(const struct note, note, *warnings)
		add_labelled(subject, name, "Always 1; a series for each warning's code.",
			     labels_with(subject.labels, "code",
					 code_word(VERDICT_WARN, note->code), NULL),
			     1);
}

static void add_result(struct subject gpu, const struct result *result)
{
	const struct subject subject = {gpu.metrics,
					labels_with(gpu.labels, "result", result->name, "reach",
						    reach_names[result->reach], NULL)};

	add(subject, "gpu_bandwidth_bytes_per_second",
	    "Median rate; a copy counts bytes read plus bytes written.", result->gbps.median * 1e9);
	add(subject, "gpu_latency_seconds", "Median latency.", result->latency_ns.median / 1e9);
	free(subject.labels);
}

static double increase(uint64_t before, uint64_t after)
{
	return real_of(after) - real_of(before);
}

static void add_health(struct subject gpu, const struct health *health)
{
	const struct load *load = &health->load;

	add(gpu, "gpu_max_core_temperature_celsius", "Hottest reading of the core under load.",
	    load->max_core_celsius);
	add(gpu, "gpu_max_memory_temperature_celsius", "Hottest reading of the memory under load.",
	    load->max_memory_celsius);
	add(gpu, "gpu_max_power_watts", "Highest power under load.", load->max_watts);
	add(gpu, "gpu_memory_clock_hertz", "Memory clock under load.", load->memory_mhz * 1e6);
	add(gpu, "gpu_ecc_corrected_errors", "Errors that ECC corrected during the run.",
	    increase(health->before.ecc_corrected, health->after.ecc_corrected));
	add(gpu, "gpu_ecc_uncorrected_errors", "Errors that ECC could not correct during the run.",
	    increase(health->before.ecc_uncorrected, health->after.ecc_uncorrected));
	add(gpu, "gpu_remapped_rows", "Rows of memory that the card has replaced in its life.",
	    real_of(health->after.remapped_rows));
}

static void add_gpu(struct subject run, const struct gpu_record *gpu)
{
	const struct subject subject = {run.metrics,
					labels_with(run.labels, "gpu", count_label(gpu->index).text,
						    "uuid", gpu->uuid, NULL)};

	add_labelled(subject, "gpu_info", "Always 1; the labels describe the GPU.",
		     labels_with(subject.labels, "name", gpu->name, "pci", gpu->pci, "serial",
				 gpu->serial, "vbios", gpu->board.vbios, NULL),
		     1);
	add_verdict(subject, "gpu_verdict", gpu->verdict, gpu->code);
	add_warnings(subject, "gpu_warning", &gpu->warnings);
	if (gpu->diagnosis)
		add_labelled(subject, "gpu_cause",
			     "Always 1; the label is the cause of wrong data.",
			     labels_with(subject.labels, "cause",
					 cause_names[gpu->diagnosis->cause], NULL),
			     1);
	add(subject, "gpu_bad_words", "Wrong reads of 64-bit words.",
	    real_of(gpu->faults.bad_words));
	add(subject, "gpu_memory_bytes", "All of the GPU's memory.",
	    real_of(gpu->memory.total_bytes));
	add(subject, "gpu_tested_bytes", "Memory under test.", real_of(gpu->memory.tested_bytes));
	add(subject, "gpu_peak_bandwidth_bytes_per_second", "What the memory bus could carry.",
	    gpu->peak_gbps * 1e9);
	LIST_EACH(const struct result, result, gpu->results)
		add_result(subject, result);
	add_health(subject, &gpu->health);
	if (gpu->probes)
		LIST_EACH(const struct probe, probe, gpu->probes->kernels)
			add_labelled(subject, "gpu_probe",
				     "Always 1; the labels are a probe and its finding.",
				     labels_with(subject.labels, "probe", probe->name, "finding",
						 probe_finding_names[probe->finding], NULL),
				     1);
	free(subject.labels);
}

static void add_change(struct subject run, const struct comparison *comparison,
		       const struct pair *pair, const struct change *change)
{
	const struct subject subject = {
		run.metrics,
		labels_with(run.labels, "side", side_label(comparison, pair->side), "model",
			    pair->model, "uuid", pair->new_uuid, "result", change->name, NULL)};

	add(subject, "speed_change_ratio", "New against old; below zero is slower.",
	    change->percent / 100);
	add(subject, "speed_change_low_ratio", "The low end of its confidence interval.",
	    change->low_percent / 100);
	add(subject, "speed_change_high_ratio", "The high end of its confidence interval.",
	    change->high_percent / 100);
	add(subject, "regression", "1 if slower by more than the threshold.", change->regression);
	free(subject.labels);
}

static void add_fleet_count(struct subject run, const char *model, const char *state, uint64_t gpus)
{
	add_labelled(run, "fleet_gpus", "GPUs of a model, by state.",
		     labels_with(run.labels, "model", model, "state", state, NULL), real_of(gpus));
}

static void add_comparison(struct subject run, const struct comparison *comparison)
{
	LIST_EACH(const struct pair, pair, comparison->pairs)
		LIST_EACH(const struct change, change, pair->changes)
			add_change(run, comparison, pair, change);
	LIST_EACH(const struct model_group, model, comparison->models) {
		add_fleet_count(run, model->model, "passed", model->passed);
		add_fleet_count(run, model->model, "failed", model->failed);
		add_fleet_count(run, model->model, "slow", model->slow);
		add_fleet_count(run, model->model, "untested", model->untested);
	}
	LIST_EACH(const struct comparison_finding, finding, comparison->findings)
		add_labelled(run, "finding",
			     "Always 1; the labels say what a comparison found, and where.",
			     labels_with(run.labels, "host", finding->host, "uuid", finding->uuid,
					 "code", code_names[finding->code], NULL),
			     1);
}

static void write_prometheus(struct page *page, const struct record *record)
{
	struct metrics metrics;
	const struct subject run = {&metrics, labels_with("", "command", record->command, NULL)};

	metrics_open(&metrics);
	add(run, "last_run_timestamp_seconds", "When the run ended, whatever its verdict.",
	    floor(run_start_time(record) + fmax(record->seconds, 0)));
	add(run, "run_duration_seconds", "How long the run took.", record->seconds);
	add_labelled(run, "run_info", "Always 1; the labels describe the run.",
		     labels_with(run.labels, "version", record->tool_version, "driver",
				 record->driver.version, "level", record->level, NULL),
		     1);
	add_verdict(run, "run_verdict", record->verdict, record->code);
	add(run, "run_exit_status", "0 for pass or warn, 1 for fail, 2 for inconclusive.",
	    verdict_exit_status(record->verdict));
	add_warnings(run, "run_warning", &record->warnings);
	add(run, "run_complete", "1 if all that was asked for ran.", record->complete);
	add(run, "run_simulated", "1 if a GPU was simulated.", run_is_simulated(record));
	add(run, "run_injected", "1 if the run made faults on purpose.", record->injected);
	add(run, "run_gpus", "GPUs in the run.", real_of(record->gpus.count));
	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		add_gpu(run, gpu);
	if (record->comparison)
		add_comparison(run, record->comparison);
	metrics_close(&metrics, page);
	free(run.labels);
}

const struct format format_prometheus = {"prometheus", ".prom", write_prometheus};
