/* What the doctor's answer does not cover. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/doctor/doctor.h"
#include "analysis/health/peer_rates.h"
#include "base/number.h"
#include "base/units.h"

/* Frees the names. */
static void add_gap(struct doctor *doctor, const char *before, text_list *names)
{
	char *text = NULL;

	LIST_EACH(char *const, name, *names)
		text_append(&text, "%s%s", text ? ", " : before, *name);
	if (text)
		texts_add(&doctor->not_covered, "%s", text);
	free(text);
	texts_free(names);
}

static void add_items(struct doctor *doctor, enum item_state state)
{
	static const char *const parts[ITEM_COUNT] = {
		[ITEM_HEALTH] = "some counters and sensors",
		[ITEM_MEMORY] = "part of the memory",
		[ITEM_ARITHMETIC] = "part of the arithmetic",
		[ITEM_LINKS] = "part of the links",
		[ITEM_LOAD] = "part of the time under load",
		[ITEM_COMPILER] = "some probes of the compiler",
		[ITEM_KERNEL] = "part of your code",
	};
	const char *const *words = state == ITEM_PARTIAL ? parts : item_kind_names;
	text_list names = {0};

	LIST_EACH(const struct item, item, doctor->checklist)
		if (item->state == state && (item->name != ITEM_KERNEL || doctor->kernel))
			texts_add(&names, "%s", words[item->name]);
	add_gap(doctor, "", &names);
}

static void add_skipped(struct doctor *doctor, const struct record *check)
{
	text_list names = {0};

	/* The checklist covers skipped links. */
	LIST_EACH(const struct gpu_record, gpu, check->gpus)
		LIST_EACH(const struct skip, skip, gpu->skipped)
			if (skip->name && !text_equal(skip->name, PEER_ROW))
				texts_add_once(&names, skip->name);
	add_gap(doctor, "", &names);
}

static void add_hardware_left_out(struct doctor *doctor, const struct record *check)
{
	uint64_t untested = 0;
	bool any_chosen = false;
	bool any_slice = false;
	bool speed_is_open = false;
	text_list untouched = {0};

	LIST_EACH(const struct gpu_record, gpu, check->gpus) {
		const uint64_t total = or_zero(gpu->memory.total_bytes);

		if (gpu->memory.tested_bytes > 0)
			untested += total - smaller(total, gpu->memory.tested_bytes);
		else if (check->gpus.count > 1)
			texts_add(&untouched, "%" PRIu64, gpu->index);
		any_chosen |= gpu->chosen;
		any_slice |= gpu->device.mig;
		speed_is_open |= notes_find(&gpu->remarks, CODE_LOW_RATE) != NULL;
	}
	add_gap(doctor, "GPU ", &untouched);
	if (untested > 0)
		texts_add(&doctor->not_covered, "%s of memory", size_label(untested).text);
	if (speed_is_open)
		texts_add(&doctor->not_covered, "the card's speed");
	if (any_slice)
		texts_add(&doctor->not_covered, "the card beyond its MIG slice");
	if (any_chosen || check->unseen_gpus.count > 0)
		texts_add(&doctor->not_covered, "any other GPU, and the links to it");
}

static void add_cpu_gap(text_list *gaps, const struct cpu_run *cpu)
{
	if (!cpu || cpu->blocks_run == 0)
		texts_add_once(gaps, "undefined behaviour in kernels that the CPU could not run");
	else if (!cpu_ran_whole_grid(cpu))
		texts_add_once(gaps, "blocks that the CPU did not run");
	if (cpu && cpu->unspecified > 0)
		texts_add_once(gaps, "outputs that PTX leaves unspecified");
}

static void add_cpu_gaps(struct doctor *doctor, const struct record *run)
{
	text_list gaps = {0};

	LIST_EACH(const struct gpu_record, gpu, run->gpus)
		for (uint64_t i = 0; gpu->probes && i < gpu->probes->kernels.count; i++) {
			const struct probe *probe = &gpu->probes->kernels.items[i];

			if (!outcome_is_benign(probe->finding))
				continue;
			if (probe->file)
				add_cpu_gap(&gaps, probe->cpu);
			LIST_EACH(const struct replayed_launch, launch, probe->launches)
				add_cpu_gap(&gaps, launch->cpu);
		}
	add_gap(doctor, "", &gaps);
}

void list_gaps(struct record *record)
{
	struct doctor *doctor = record->doctor;
	const struct record *load = subrun_of(record, STAGE_LOAD);

	add_items(doctor, ITEM_NOT_RUN);
	add_items(doctor, ITEM_PARTIAL);
	add_skipped(doctor, record->rounds.items);
	add_hardware_left_out(doctor, record->rounds.items);
	if (load && load->complete)
		texts_add(&doctor->not_covered, "faults that need more than %s of load",
			  time_label(shortest_load(load)).text);
	if (subrun_of(record, STAGE_KERNEL))
		add_cpu_gaps(doctor, subrun_of(record, STAGE_KERNEL));
	if (doctor->replays)
		texts_add(&doctor->not_covered,
			  "other inputs, launches that were not saved, and your host code");
	else
		texts_add(&doctor->not_covered, "%s",
			  doctor->kernel ? "other inputs, and the rest of your program"
					 : "your own code");
}
