#include "telemetry/card.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"

enum { TEXT_SIZE = 128, MOST_PROCESSES = 256 };

static bool answered(struct card *card, nvml_status status)
{
	card->lost |= status == MONITOR_GPU_LOST;
	return status == MONITOR_OK;
}

#define ASK(card, function, ...) \
	answered(card, NVML_CALL((card)->nvml, function, (card)->device, __VA_ARGS__))

static char *ask_text(struct card *card, nvml_status (*get)(nvml_device, char *, unsigned int))
{
	char text[TEXT_SIZE + 1] = "";

	return get && answered(card, get(card->device, text, TEXT_SIZE)) && text[0]
		       ? text_copy(text)
		       : NULL;
}

static uint64_t ask_count(struct card *card, nvml_status (*get)(nvml_device, unsigned int *))
{
	unsigned int count;

	return get && answered(card, get(card->device, &count)) ? count : UNKNOWN;
}

static double ask_watts(struct card *card, nvml_status (*get)(nvml_device, unsigned int *))
{
	const uint64_t milliwatts = ask_count(card, get);

	return milliwatts == UNKNOWN ? NAN : (double)milliwatts / 1000;
}

static double ask_which(struct card *card,
			nvml_status (*get)(nvml_device, unsigned int, unsigned int *),
			unsigned int which)
{
	unsigned int value;

	return get && answered(card, get(card->device, which, &value)) ? (double)value : NAN;
}

static double ask_offset(struct card *card, nvml_status (*get)(nvml_device, int *))
{
	int mhz;

	return get && answered(card, get(card->device, &mhz)) ? (double)mhz : NAN;
}

static enum answer as_answer(uint64_t flag)
{
	if (flag == UNKNOWN)
		return ANSWER_UNKNOWN;
	return flag ? ANSWER_YES : ANSWER_NO;
}

void cards_list(const struct nvml *nvml, card_list *cards)
{
	unsigned int count;

	if (!NVML_GOT(nvml, device_count, &count))
		return;
	for (unsigned int index = 0; index < count; index++) {
		struct card *card = LIST_ADD(*cards);

		card->nvml = nvml;
		if (answered(card, NVML_CALL(nvml, device_get, index, &card->device)))
			card->uuid = ask_text(card, nvml->uuid);
	}
}

void cards_free(card_list *cards)
{
	LIST_EACH(struct card, card, *cards)
		free(card->uuid);
	free(cards->items);
}

/* NVML packs the vendor into the low half. */
static char *pci_id_text(unsigned int id)
{
	return text_format("%04x:%04x", id & 0xffff, id >> 16);
}

void card_describe(struct card *card, struct gpu_record *gpu)
{
	const struct nvml *nvml = card->nvml;
	struct board *board = &gpu->board;
	struct nvml_memory memory;
	struct nvml_pci pci;

	gpu->serial = ask_text(card, nvml->serial);
	board->part_number = ask_text(card, nvml->part_number);
	board->vbios = ask_text(card, nvml->vbios);
	if (ASK(card, pci, &pci)) {
		board->device_id = pci_id_text(pci.device_id);
		board->subsystem_id = pci_id_text(pci.subsystem_id);
	}
	board->display = as_answer(ask_count(card, nvml->display_active));
	board->power_limit_watts = ask_watts(card, nvml->power_limit);
	board->max_core_mhz = ask_which(card, nvml->max_clock, MONITOR_CORE_CLOCK);
	board->max_memory_mhz = ask_which(card, nvml->max_clock, MONITOR_MEMORY_CLOCK);
	board->core_offset_mhz = ask_offset(card, nvml->core_offset);
	board->memory_offset_mhz = ask_offset(card, nvml->memory_offset);
	board->max_link.generation = ask_count(card, nvml->max_link_generation);
	board->max_link.width = ask_count(card, nvml->max_link_width);
	if (ASK(card, memory, &memory))
		gpu->memory.free_bytes = memory.free;
}

static uint64_t ecc_count(struct card *card, unsigned int kind, unsigned int period)
{
	unsigned long long count;

	return ASK(card, ecc_errors, kind, period, &count) ? count : UNKNOWN;
}

static uint64_t retired_count(struct card *card, unsigned int cause)
{
	unsigned long long no_room;
	unsigned int count = 0;
	const nvml_status status =
		NVML_CALL(card->nvml, retired_pages, card->device, cause, &count, &no_room);

	return status == MONITOR_TOO_SMALL || answered(card, status) ? count : UNKNOWN;
}

void card_read_counters(struct card *card, struct counters *counters)
{
	unsigned int corrected;
	unsigned int uncorrected;
	unsigned int pending;
	unsigned int failed;

	*counters = (struct counters){
		.ecc_corrected = ecc_count(card, MONITOR_ECC_CORRECTED, MONITOR_ECC_SINCE_LOAD),
		.ecc_uncorrected = ecc_count(card, MONITOR_ECC_UNCORRECTED, MONITOR_ECC_SINCE_LOAD),
		.lifetime_ecc_corrected =
			ecc_count(card, MONITOR_ECC_CORRECTED, MONITOR_ECC_LIFETIME),
		.lifetime_ecc_uncorrected =
			ecc_count(card, MONITOR_ECC_UNCORRECTED, MONITOR_ECC_LIFETIME),
		.remapped_rows = UNKNOWN,
		.retired_pages = retired_count(card, MONITOR_RETIRED_CORRECTED),
		.retirement_pending = as_answer(ask_count(card, card->nvml->retirement_pending)),
		.link_replays = ask_count(card, card->nvml->link_replays),
	};
	if (counters->retired_pages != UNKNOWN)
		counters->retired_pages +=
			or_zero(retired_count(card, MONITOR_RETIRED_UNCORRECTED));
	if (ASK(card, remapped_rows, &corrected, &uncorrected, &pending, &failed)) {
		counters->remapped_rows = (uint64_t)corrected + uncorrected;
		counters->remap_pending = as_answer(pending);
		counters->remap_failed = as_answer(failed);
	}
}

static double memory_celsius(struct card *card)
{
	struct nvml_field field = {.id = MONITOR_MEMORY_SENSOR_FIELD};

	if (!ASK(card, fields, 1, &field) || field.status != MONITOR_OK)
		return NAN;

	const double celsius =
		field.type == MONITOR_VALUE_REAL ? field.value.real : field.value.narrow;

	/* Cards without the sensor answer 0. */
	return celsius > 0 ? celsius : NAN;
}

/* A program that also draws, such as a browser, belongs to the desktop and is no job. */
static uint64_t count_jobs(struct card *card)
{
	struct nvml_process computing[MOST_PROCESSES];
	struct nvml_process drawing[MOST_PROCESSES];
	unsigned int computing_count = MOST_PROCESSES;
	unsigned int drawing_count = MOST_PROCESSES;
	uint64_t jobs = 0;

	if (!ASK(card, compute_processes, &computing_count, computing))
		return UNKNOWN;
	if (computing_count == 0 || !ASK(card, graphics_processes, &drawing_count, drawing))
		drawing_count = 0;
	for (unsigned int i = 0; i < computing_count; i++) {
		bool draws = false;

		for (unsigned int j = 0; j < drawing_count; j++)
			draws |= drawing[j].pid == computing[i].pid;
		jobs += !draws;
	}
	return jobs;
}

void card_read_sensors(struct card *card, struct reading *reading)
{
	const struct nvml *nvml = card->nvml;
	unsigned long long reasons;

	*reading = (struct reading){
		.core_celsius = ask_which(card, nvml->temperature, MONITOR_CORE_SENSOR),
		.memory_celsius = memory_celsius(card),
		.watts = ask_watts(card, nvml->power),
		.core_mhz = ask_which(card, nvml->clock, MONITOR_CORE_CLOCK),
		.memory_mhz = ask_which(card, nvml->clock, MONITOR_MEMORY_CLOCK),
		.link = {ask_count(card, nvml->link_generation), ask_count(card, nvml->link_width)},
		.jobs = count_jobs(card),
	};
	if (!ASK(card, throttle_reasons, &reasons))
		return;
	reading->power_capped = as_answer(reasons & MONITOR_THROTTLE_POWER_CAP);
	reading->too_hot = as_answer(
		reasons & (MONITOR_THROTTLE_SOFT_THERMAL | MONITOR_THROTTLE_HARD_THERMAL));
	reading->hardware_slowdown =
		as_answer(reasons & (MONITOR_THROTTLE_HARDWARE | MONITOR_THROTTLE_POWER_BRAKE));
}
