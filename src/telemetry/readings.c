/* Reads a card's description, error counters and sensors through NVML into the record. */
#include "telemetry/readings.h"

#include <math.h>

#include "base/number.h"
#include "telemetry/host.h"
#include "telemetry/nvlink.h"
#include "telemetry/processes.h"

static uint64_t ask_count(struct card *card, nvml_status (*get)(nvml_device, unsigned int *))
{
	unsigned int count;

	return get && card_answered(card, get(card->device, &count)) ? count : UNKNOWN;
}

static double ask_watts(struct card *card, nvml_status (*get)(nvml_device, unsigned int *))
{
	const uint64_t milliwatts = ask_count(card, get);

	return milliwatts == UNKNOWN ? NAN : (double)milliwatts / 1000;
}

static double ask_by_selector(struct card *card,
			      nvml_status (*get)(nvml_device, unsigned int, unsigned int *),
			      unsigned int which)
{
	unsigned int value;

	return get && card_answered(card, get(card->device, which, &value)) ? (double)value : NAN;
}

static double ask_offset(struct card *card, nvml_status (*get)(nvml_device, int *))
{
	int mhz;

	return get && card_answered(card, get(card->device, &mhz)) ? (double)mhz : NAN;
}

static double ask_field(struct card *card, unsigned int id)
{
	struct nvml_field field = {.id = id};

	if (!CARD_ASK(card, fields, 1, &field) || field.status != MONITOR_OK)
		return NAN;
	return field.type == MONITOR_VALUE_REAL ? field.value.real : field.value.narrow;
}

static enum answer as_answer(uint64_t flag)
{
	if (flag == UNKNOWN)
		return ANSWER_UNKNOWN;
	return answer_of(flag);
}

/* NVML packs the vendor into the low half. */
static char *pci_id_text(unsigned int id)
{
	return text_format("%04x:%04x", id & 0xffff, id >> 16);
}

/* Some cards answer 0, and newer ones may come to give a margin in place of a temperature. */
static double ask_temperature_limit(struct card *card, unsigned int which)
{
	const double celsius = ask_by_selector(card, card->nvml->temperature_limit, which);

	return celsius >= 60 && celsius <= 130 ? celsius : NAN;
}

static bool is_vgpu(struct card *card)
{
	return ask_count(card, card->nvml->virtualization) == MONITOR_MODE_VGPU;
}

static void describe_platform(struct card *card, struct board *board)
{
	unsigned int model;
	unsigned int next_model;

	board->vgpu = is_vgpu(card);
	board->paged = host_is_wsl() || (CARD_ASK(card, driver_model, &model, &next_model) &&
					 model == MONITOR_MODEL_WDDM);
	board->numa_node = ask_count(card, card->nvml->numa_node);
	/* A card whose memory is no NUMA node may answer -1. */
	if (board->numa_node > INT32_MAX)
		board->numa_node = UNKNOWN;
}

enum answer card_inforom_is_damaged(struct card *card)
{
	if (card_answered(card, NVML_CALL(card->nvml, validate_inforom, card->device)))
		return ANSWER_NO;
	return card->status == MONITOR_BAD_INFOROM ? ANSWER_YES : ANSWER_UNKNOWN;
}

void card_describe(struct card *card, struct gpu_record *gpu)
{
	const struct nvml *nvml = card->nvml;
	struct board *board = &gpu->board;
	struct nvml_pci pci;

	gpu->serial = card_ask_text(card, nvml->serial);
	board->part_number = card_ask_text(card, nvml->part_number);
	board->vbios = card_ask_text(card, nvml->vbios);
	if (CARD_ASK(card, pci, &pci)) {
		board->device_id = pci_id_text(pci.device_id);
		board->subsystem_id = pci_id_text(pci.subsystem_id);
	}
	board->display = as_answer(ask_count(card, nvml->display_active));
	board->power_limit_watts = ask_watts(card, nvml->power_limit);
	board->default_power_limit_watts = ask_watts(card, nvml->default_power_limit);
	board->max_core_mhz = ask_by_selector(card, nvml->max_clock, MONITOR_CORE_CLOCK);
	board->max_memory_mhz = ask_by_selector(card, nvml->max_clock, MONITOR_MEMORY_CLOCK);
	board->core_offset_mhz = ask_offset(card, nvml->core_offset);
	board->memory_offset_mhz = ask_offset(card, nvml->memory_offset);
	board->max_link.generation = ask_count(card, nvml->max_link_generation);
	board->max_link.width = ask_count(card, nvml->max_link_width);
	board->core_limit_celsius = fmin(ask_temperature_limit(card, MONITOR_LIMIT_CORE),
					 ask_temperature_limit(card, MONITOR_LIMIT_SLOWDOWN));
	board->memory_limit_celsius = ask_temperature_limit(card, MONITOR_LIMIT_MEMORY);
	describe_platform(card, board);
	card_describe_nvlinks(card, &board->nvlinks);
	card_read_memory(card, board->numa_node, &gpu->memory);
}

static uint64_t ecc_count(struct card *card, unsigned int kind, unsigned int period)
{
	unsigned long long count;

	return CARD_ASK(card, ecc_errors, kind, period, &count) ? count : UNKNOWN;
}

static uint64_t retired_count(struct card *card, unsigned int cause)
{
	unsigned long long unused_page;
	unsigned int count = 0;
	const nvml_status status =
		NVML_CALL(card->nvml, retired_pages, card->device, cause, &count, &unused_page);

	return status == MONITOR_TOO_SMALL || card_answered(card, status) ? count : UNKNOWN;
}

static enum recovery ask_recovery(struct card *card)
{
	const double action = ask_field(card, MONITOR_RECOVERY_FIELD);

	if (action == MONITOR_RECOVERY_REBOOT)
		return RECOVERY_REBOOT;
	if (action == MONITOR_RECOVERY_DRAIN)
		return RECOVERY_DRAIN;
	if (action == MONITOR_RECOVERY_RESET || action == MONITOR_RECOVERY_DRAIN_AND_RESET ||
	    card->needs_reset)
		return RECOVERY_RESET;
	if (action == MONITOR_RECOVERY_IMEX)
		return RECOVERY_IMEX;
	if (action > MONITOR_RECOVERY_NONE)
		return RECOVERY_OTHER;
	return isnan(action) ? RECOVERY_UNKNOWN : RECOVERY_NONE;
}

static void read_repairs(struct card *card, struct counters *counters)
{
	struct nvml_repairs repairs = {MONITOR_VERSION(nvml_repairs, 1U)};
	struct nvml_sram sram = {MONITOR_VERSION(nvml_sram, 1U)};
	struct nvml_unrepairable unrepairable;

	if (CARD_ASK(card, repairs, &repairs))
		counters->repair_pending = as_answer(repairs.channel_pending | repairs.tpc_pending);
	if (CARD_ASK(card, unrepairable, &unrepairable))
		counters->unrepairable = as_answer(unrepairable.flag);
	if (CARD_ASK(card, sram, &sram))
		counters->sram_worn_out = as_answer(sram.threshold_exceeded);
	counters->recovery = ask_recovery(card);
}

/* A whole card may list licences too, but it computes at full speed without one. */
static enum answer ask_licensed(struct card *card)
{
	struct nvml_features features = {0};
	enum answer licensed = ANSWER_UNKNOWN;

	if (!is_vgpu(card) || !CARD_ASK(card, features, &features) || !features.can_be_licensed)
		return ANSWER_UNKNOWN;
	for (uint64_t i = 0; i < smaller(features.count, ARRAY_LENGTH(features.items)); i++) {
		if (features.items[i].licensed)
			return ANSWER_YES;
		if (features.items[i].enabled)
			licensed = ANSWER_NO;
	}
	return licensed;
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
		.uncorrectable_rows = UNKNOWN,
		.retired_pages = retired_count(card, MONITOR_RETIRED_CORRECTED),
		.retirement_pending = as_answer(ask_count(card, card->nvml->retirement_pending)),
		.link_replays = ask_count(card, card->nvml->link_replays),
		.licensed = ask_licensed(card),
	};
	if (counters->retired_pages != UNKNOWN)
		counters->retired_pages +=
			or_zero(retired_count(card, MONITOR_RETIRED_UNCORRECTED));
	if (CARD_ASK(card, remapped_rows, &corrected, &uncorrected, &pending, &failed)) {
		counters->remapped_rows = (uint64_t)corrected + uncorrected;
		counters->uncorrectable_rows = uncorrected;
		counters->remap_pending = as_answer(pending);
		counters->remap_failed = as_answer(failed);
	}
	read_repairs(card, counters);
	card_count_nvlink_errors(card, counters);
}

static double memory_celsius(struct card *card)
{
	const double celsius = ask_field(card, MONITOR_MEMORY_SENSOR_FIELD);

	/* Cards without the sensor answer 0. */
	return celsius > 0 ? celsius : NAN;
}

/* A dead GPU is as likely to answer everything with an unknown error as to be called lost. */
static void check_if_lost(struct card *card, const struct reading *reading)
{
	const bool has_sensors = !isnan(reading->core_celsius) || !isnan(reading->watts) ||
				 !isnan(reading->core_mhz) || !isnan(reading->memory_mhz);

	card->lost |= card->had_sensors && !has_sensors && card->status == MONITOR_UNKNOWN;
	card->had_sensors |= has_sensors;
}

void card_read_sensors(struct card *card, struct reading *reading)
{
	const struct nvml *nvml = card->nvml;
	unsigned long long reasons;

	*reading = (struct reading){
		.core_celsius = ask_by_selector(card, nvml->temperature, MONITOR_CORE_SENSOR),
		.memory_celsius = memory_celsius(card),
		.watts = ask_watts(card, nvml->power),
		.core_mhz = ask_by_selector(card, nvml->clock, MONITOR_CORE_CLOCK),
		.memory_mhz = ask_by_selector(card, nvml->clock, MONITOR_MEMORY_CLOCK),
		.link = {ask_count(card, nvml->link_generation), ask_count(card, nvml->link_width)},
		.jobs = card_count_jobs(card),
	};
	if (!CARD_ASK(card, throttle_reasons, &reasons)) {
		check_if_lost(card, reading);
		return;
	}
	card->had_sensors = true;
	reading->power_capped = as_answer(reasons & MONITOR_THROTTLE_POWER_CAP);
	reading->too_hot = as_answer(
		reasons & (MONITOR_THROTTLE_SOFT_THERMAL | MONITOR_THROTTLE_HARD_THERMAL));
	reading->hardware_slowdown =
		as_answer(reasons & (MONITOR_THROTTLE_HARDWARE | MONITOR_THROTTLE_POWER_BRAKE));
}
