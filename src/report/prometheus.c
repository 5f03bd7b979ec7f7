/*
 * Metrics for node_exporter's textfile collector, in base units. Every series names its command,
 * so that the files of several commands can share a folder. The names are promised to dashboards.
 */
#include <math.h>
#include <stdlib.h>

#include "analysis/health/counters.h"
#include "analysis/health/pcie.h"
#include "base/alloc.h"
#include "report/metrics.h"
#include "report/wording.h"
#include "report/writers.h"

static void add_verdict(const struct subject *subject, const char *name, enum verdict verdict,
			enum code code)
{
	gauge(PART_OF(subject, "verdict", verdict_word(verdict), "code", code_word(verdict, code)),
	      name, "Always 1; the labels are the verdict and its code.", 1);
}

static void add_warnings(const struct subject *subject, const char *name, const note_list *warnings)
{
	LIST_EACH(const struct note, note, *warnings)
		gauge(PART_OF(subject, "code", code_word(VERDICT_WARN, note->code)), name,
		      "Always 1; a series for each warning's code.", 1);
}

static void add_remarks(const struct subject *subject, const char *name, const note_list *remarks)
{
	LIST_EACH(const struct note, note, *remarks)
		gauge(PART_OF(subject, "code", code_names[note->code]), name,
		      "Always 1; a series for each kind of remark, which changes no verdict.", 1);
}

static void add_limit(const struct subject *subject, const struct limit *limit)
{
	gauge(PART_OF(subject, "outcome", limit_outcome_names[limit->outcome]), "gpu_limit",
	      "Always 1; the labels are a required limit and its outcome.", 1);
	gauge(subject, "gpu_limit_measured", "What was measured, in the limit's own unit.",
	      limit->measured);
}

static void add_result(const struct subject *gpu, const struct result *result)
{
	const struct unit_info *unit = &unit_table[result->unit];
	char *name = text_format("gpu_%s_%s", unit->quantity, unit->base_unit);
	char *help = text_format("Median %s.",
				 result->unit == UNIT_GBPS
					 ? "rate; a copy counts bytes read plus bytes written"
					 : unit->quantity);

	gauge(PART_OF(gpu, "result", result->name, "reach", reach_names[result->reach]), name, help,
	      result_spread(result).median * unit->in_base_units);
	free(help);
	free(name);
}

static void add_nvlink_errors(const struct subject *gpu, const char *kind, uint64_t before,
			      uint64_t after)
{
	gauge(PART_OF(gpu, "kind", kind), "gpu_nvlink_errors", "NVLink errors during the run.",
	      real_of(known_growth(before, after)));
}

static void add_link(const struct subject *subject, const struct gpu_record *gpu)
{
	const struct health *health = &gpu->health;

	gauge(subject, "gpu_link_generation", "PCIe generation under load.",
	      real_of(pcie_generation(gpu)));
	gauge(subject, "gpu_link_width", "PCIe lanes under load.",
	      real_of(health->load.link.width));
	gauge(subject, "gpu_link_max_generation", "The best that the card and its slot allow.",
	      real_of(gpu->board.max_link.generation));
	gauge(subject, "gpu_link_max_width", "The most lanes that the card allows.",
	      real_of(gpu->board.max_link.width));
	gauge(subject, "gpu_link_replays", "PCIe replays during the run.",
	      real_of(known_growth(health->before.link_replays, health->after.link_replays)));
	gauge(subject, "gpu_nvlinks_up", "NVLinks that were up throughout.",
	      real_of(worst_counters(health).nvlinks_up));
	gauge(subject, "gpu_nvlinks", "NVLinks that the card has.",
	      real_of(gpu->board.nvlinks.count));
	add_nvlink_errors(subject, "crc", health->before.nvlink_crc_errors,
			  health->after.nvlink_crc_errors);
	add_nvlink_errors(subject, "replay", health->before.nvlink_replays,
			  health->after.nvlink_replays);
	add_nvlink_errors(subject, "recovery", health->before.nvlink_recoveries,
			  health->after.nvlink_recoveries);
}

static void add_clocks(const struct subject *subject, const struct gpu_record *gpu)
{
	static const char name[] = "gpu_throttled_seconds";
	static const char help[] = "Time under load for which the card was slowed, by reason.";
	const struct load *load = &gpu->health.load;

	gauge(subject, "gpu_memory_clock_hertz", "Memory clock under load.",
	      load->memory_mhz * 1e6);
	gauge(subject, "gpu_core_clock_hertz", "Highest core clock under load.",
	      load->core_mhz * 1e6);
	gauge(subject, "gpu_min_core_clock_hertz", "Lowest core clock under load.",
	      load->min_core_mhz * 1e6);
	gauge(subject, "gpu_top_memory_clock_hertz", "The memory clock that the card is rated for.",
	      gpu->board.max_memory_mhz * 1e6);
	gauge(subject, "gpu_top_core_clock_hertz", "The core clock that the card is rated for.",
	      gpu->board.max_core_mhz * 1e6);
	gauge(subject, "gpu_power_limit_watts", "The power limit in force.",
	      gpu->board.power_limit_watts);
	gauge(PART_OF(subject, "reason", "power"), name, help, load->power_capped_seconds);
	gauge(PART_OF(subject, "reason", "thermal"), name, help, load->too_hot_seconds);
	gauge(PART_OF(subject, "reason", "hardware"), name, help, load->hardware_slowdown_seconds);
}

static void add_xids(const struct subject *gpu, const struct health *health)
{
	double total = health->xids_watched == ANSWER_YES || health->xids.count > 0 ? 0 : NAN;

	LIST_EACH(const struct xid, xid, health->xids) {
		const struct label code = count_label(xid->code);

		gauge(PART_OF(gpu, "xid", code.text), "gpu_xid_events",
		      "How often the driver reported this Xid during the run.",
		      real_of(xid->count));
		total += real_of(xid->count);
	}
	gauge(gpu, "gpu_xids", "All Xid events during the run.", total);
}

static void add_health(const struct subject *gpu, const struct health *health)
{
	const struct load *load = &health->load;

	gauge(gpu, "gpu_max_core_temperature_celsius", "Hottest reading of the core under load.",
	      load->max_core_celsius);
	gauge(gpu, "gpu_max_memory_temperature_celsius",
	      "Hottest reading of the memory under load.", load->max_memory_celsius);
	gauge(gpu, "gpu_max_power_watts", "Highest power under load.", load->max_watts);
	gauge(gpu, "gpu_ecc_corrected_errors", "Errors that ECC corrected during the run.",
	      real_of(corrected_during(health)));
	gauge(gpu, "gpu_ecc_uncorrected_errors",
	      "Errors that ECC could not correct during the run.",
	      real_of(uncorrected_during(health)));
	gauge(gpu, "gpu_lifetime_ecc_corrected_errors",
	      "Errors that ECC has corrected in the card's life.",
	      real_of(worst_counters(health).lifetime_ecc_corrected));
	gauge(gpu, "gpu_lifetime_ecc_uncorrected_errors",
	      "Errors that ECC could not correct in the card's life.",
	      real_of(worst_counters(health).lifetime_ecc_uncorrected));
	gauge(gpu, "gpu_remapped_rows", "Rows of memory that the card has replaced in its life.",
	      real_of(health->after.remapped_rows));
	gauge(gpu, "gpu_retired_pages", "Pages of memory that the card has retired in its life.",
	      real_of(health->after.retired_pages));
	add_xids(gpu, health);
}

static void add_miscompiles(const struct subject *subject, const struct gpu_record *gpu)
{
	LIST_EACH(const struct known_bug, bug, gpu->known_bugs)
		gauge(PART_OF(subject, "family", bug->name, "compiler",
			      compiler_names[bug->compiler], "state", bug_state_names[bug->state]),
		      "gpu_known_bug", "Always 1; the labels are a known miscompile and its state.",
		      1);
	if (!gpu->fuzz)
		return;
	gauge(subject, "gpu_fuzz_programs", "Random programs that were compiled and checked.",
	      real_of(gpu->fuzz->programs));
	gauge(subject, "gpu_fuzz_wrong_programs", "Those that went wrong, whatever the cause.",
	      real_of(gpu->fuzz->wrong));
	LIST_EACH(const struct fuzz_finding, finding, gpu->fuzz->findings)
		if (!finding->unconfirmed)
			gauge(PART_OF(subject, "family", finding->family, "known",
				      finding->known ? "true" : "false"),
			      "gpu_fuzz_family_programs",
			      "Those that one family of miscompiles spoiled.",
			      real_of(finding->hits));
}

static void add_gpu(const struct subject *subject, const struct gpu_record *gpu)
{
	gauge(PART_OF(subject, "name", gpu->name, "pci", gpu->pci, "serial", gpu->serial, "vbios",
		      gpu->board.vbios),
	      "gpu_info", "Always 1; the labels describe the GPU.", 1);
	add_verdict(subject, "gpu_verdict", gpu->verdict, gpu->code);
	add_warnings(subject, "gpu_warning", &gpu->warnings);
	add_remarks(subject, "gpu_remark", &gpu->remarks);
	if (gpu->diagnosis)
		gauge(PART_OF(subject, "cause", cause_names[gpu->diagnosis->cause]), "gpu_cause",
		      "Always 1; the label is the cause of wrong data.", 1);
	gauge(subject, "gpu_bad_words", "Wrong reads of 64-bit words.", real_of(wrong_words(gpu)));
	gauge(subject, "gpu_memory_bytes", "All of the GPU's memory.",
	      real_of(gpu->memory.total_bytes));
	gauge(subject, "gpu_tested_bytes", "Memory under test.", real_of(gpu->memory.tested_bytes));
	gauge(subject, "gpu_peak_bandwidth_bytes_per_second", "What the memory bus could carry.",
	      gpu->peak_gbps * 1e9);
	LIST_EACH(const struct result, result, gpu->results)
		add_result(subject, result);
	LIST_EACH(const struct result, test, gpu->tests)
		if (!result_is_of_memory(test))
			add_result(subject, test);
	add_health(subject, &gpu->health);
	add_link(subject, gpu);
	add_clocks(subject, gpu);
	LIST_EACH(const struct limit, limit, gpu->limits)
		add_limit(PART_OF(subject, "limit", limit->text), limit);
	if (gpu->probes)
		LIST_EACH(const struct probe, probe, gpu->probes->kernels)
			/* Captured kernels may share a name, and the first is the worst. */
			if (probes_find(gpu->probes, probe->name) == probe)
				gauge(PART_OF(subject, "probe", probe->name, "finding",
					      probe_outcome_names[probe->finding]),
				      "gpu_probe",
				      "Always 1; the labels are a probe and its finding.", 1);
	add_miscompiles(subject, gpu);
	LIST_EACH(const struct skip, skip, gpu->skipped)
		gauge(PART_OF(subject, "test", skip->name), "gpu_skipped",
		      "Always 1; the label is a test that did not apply.", 1);
}

static void add_peer_link(const struct subject *run, const struct peer_link *link)
{
	const struct label from = count_label(link->from);
	const struct label to = count_label(link->to);
	const struct subject *subject =
		PART_OF(run, "from", from.text, "to", to.text, "result", method_names[link->name]);

	gauge(subject, "peer_bandwidth_bytes_per_second", "Median rate from one GPU to another.",
	      link->gbps.median * 1e9);
	gauge(subject, "peer_peak_bandwidth_bytes_per_second", "What their link could carry.",
	      link->peak_gbps * 1e9);
	gauge(subject, "peer_latency_seconds", "Median time of a load from another GPU.",
	      link->latency_ns.median * 1e-9);
	gauge(subject, "peer_bad_words", "64-bit words that arrived wrong.",
	      real_of(link->bad_words));
	gauge(subject, "peer_direct", "0 if the data was staged through the host.", link->direct);
}

static void add_change(const struct subject *subject, const struct change *change)
{
	gauge(subject, "speed_change_ratio", "New against old; below zero is slower.",
	      change->percent / 100);
	gauge(subject, "speed_change_low_ratio", "The low end of its confidence interval.",
	      change->low_percent / 100);
	gauge(subject, "speed_change_high_ratio", "The high end of its confidence interval.",
	      change->high_percent / 100);
	gauge(subject, "regression", "1 if slower by more than the threshold.", change->regression);
}

/* The evidence is a code, since a reason would make a new series every day. */
static void add_actions(const struct subject *run, const struct comparison *fleet)
{
	LIST_EACH(const struct fleet_action, row, fleet->actions) {
		const struct label index = count_label(row->index);

		gauge(PART_OF(PART_OF(run, "action", action_names[row->action], "host", row->host,
				      "gpu", row->index == UNKNOWN ? NULL : index.text, "pci",
				      row->pci),
			      "uuid", row->uuid, "serial", row->serial, "code",
			      code_names[row->code]),
		      "fleet_action", "Always 1; the labels say what to do about a card or host.",
		      1);
	}
	for (enum action action = ACTION_NONE + 1; action < ACTION_COUNT; action++)
		gauge(PART_OF(run, "action", action_names[action]), "fleet_actions",
		      "Cards and hosts that need this action.",
		      real_of(comparison_count_actions(fleet, action)));
}

static void add_comparison(const struct subject *run, const struct comparison *comparison)
{
	LIST_EACH(const struct pair, pair, comparison->pairs)
		LIST_EACH(const struct change, change, pair->changes)
			add_change(PART_OF(run, "side", side_label(comparison, pair->side), "model",
					   pair->model, "uuid", pair->new_uuid, "result",
					   change->name),
				   change);
	LIST_EACH(const struct model_group, model, comparison->models)
		for (enum card_state state = 0; state < CARD_UNKNOWN; state++)
			gauge(PART_OF(run, "model", model->model, "state", card_state_names[state]),
			      "fleet_gpus", "GPUs of a model, by state.",
			      real_of(model_count(model, state)));
	LIST_EACH(const struct comparison_finding, finding, comparison->findings)
		gauge(PART_OF(run, "host", finding->host, "uuid", finding->uuid, "code",
			      code_names[finding->code]),
		      "finding", "Always 1; the labels say what a comparison found, and where.", 1);
}

static void add_doctor(const struct subject *run, const struct doctor *doctor)
{
	if (doctor->culprit != CULPRIT_NONE)
		gauge(PART_OF(run, "culprit", culprit_names[doctor->culprit], "certain",
			      doctor->certain ? "yes" : "no"),
		      "doctor_culprit", "Always 1; the labels say what is at fault.", 1);
	LIST_EACH(const struct item, item, doctor->checklist)
		gauge(PART_OF(run, "item", item_kind_names[item->name], "state",
			      item_state_names[item->state]),
		      "doctor_item",
		      "Always 1; the labels are an item of the checklist and its state.", 1);
}

void write_prometheus(struct page *page, const struct record *record)
{
	const struct subject *run =
		&(struct subject){allocated(json_object()), NULL, {"command", record->command}};

	if (fleet_of(record))
		add_actions(run, record->comparison);
	gauge(run, "last_run_timestamp_seconds", "When the run ended, whatever its verdict.",
	      floor(timestamp_seconds(record->started) + fmax(record->seconds, 0)));
	gauge(run, "run_duration_seconds", "How long the run took.", record->seconds);
	gauge(PART_OF(run, "version", record->tool_version, "driver", record->driver.version,
		      "level", record->level),
	      "run_info", "Always 1; the labels describe the run.", 1);
	add_verdict(run, "run_verdict", record->verdict, record->code);
	gauge(run, "run_exit_status", "0 for pass or warn, 1 for fail, 2 for inconclusive.",
	      verdict_exit_status(record->verdict));
	add_warnings(run, "run_warning", &record->warnings);
	add_remarks(run, "run_remark", &record->remarks);
	gauge(run, "run_complete", "1 if all that was asked for ran.", record->complete);
	gauge(run, "run_simulated", "1 if a GPU was simulated.", record->simulated);
	gauge(run, "run_injected", "1 if the run made faults on purpose.", record->injected);
	gauge(run, "run_gpus", "GPUs in the run.", real_of(record->gpus.count));
	LIST_EACH(const struct gpu_record, gpu, record->gpus) {
		const struct label index = count_label(gpu->index);

		add_gpu(PART_OF(run, "gpu", index.text, "uuid", gpu->uuid), gpu);
	}
	LIST_EACH(const struct peer_link, link, record->links)
		add_peer_link(run, link);
	if (record->comparison)
		add_comparison(run, record->comparison);
	if (record->doctor)
		add_doctor(run, record->doctor);
	metrics_write(page, run->families);
}
