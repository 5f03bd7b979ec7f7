/* The settings of the machine, its cards and their health. */
#include <string.h>

#include "table.h"

static const char *const remaps[] = {"none", "pending", "failed", NULL};
static const char *const repairs[] = {"none", "channel", "tpc", NULL};
static const char *const spares[] = {"none", "rows", "pages", "both", NULL};
/* In NVML's order. */
static const char *const recoveries[] = {"none",	"reset", "reboot",  "drain",
					 "drain-reset", "imex",	 "unknown", NULL};
static const char *const peers[] = {"auto", "nvlink", "bridge", "pcie", "none", NULL};
static const char *const nvlink_errors[] = {"crc", "replay", "recovery", NULL};
static const char *const fabrics[] = {
	"ready",       "degraded",	 "starting",	   "failed",	    "unhealthy",
	"not-started", "route-recovery", "access-timeout", "misconfigured", "unsupported",
	NULL};
static const char *const licences[] = {"held", "none", NULL};
static const char *const inforoms[] = {"sound", "corrupt", NULL};
static const char *const throttles[] = {"none", "power", "thermal", "hardware", "brake", NULL};

/* clang-format off */
static const struct setting rows[] = {
	{"gpus", MACHINE, NOT_A_FAULT, 1, {NUMBER(M(gpu_count), 0, MAX_GPUS)}},
	{"seed", MACHINE, NOT_A_FAULT, 1, {ANY(M(seed))}},
	{"host", MACHINE, NOT_A_FAULT, 1, {ANY(M(host))}},
	{"driver", MACHINE, NOT_A_FAULT, 1, {TEXT(struct settings, driver)}},
	{"init-error", MACHINE, NOT_A_FAULT, 1, {NUMBER(M(init_error), 0, 999)}},
	{"nvml", MACHINE, NOT_A_FAULT, 1, {FLAG(M(nvml))}},
	{"trace", MACHINE, NOT_A_FAULT, 1, {TEXT(struct settings, trace)}},
	{"times", MACHINE, NOT_A_FAULT, 1, {TEXT(struct settings, times)}},

	{"card", GPU, NOT_A_FAULT, 1, {CHOICE(G(profile), profile_names)}},
	{"bus", GPU, NOT_A_FAULT, 2, {NUMBER(G(bus_bits), 8, 1e5), NUMBER(G(top_memory_mhz), 1, 1e5)}},
	{"efficiency", GPU, NOT_A_FAULT, 1, {REAL(G(efficiency_percent), 1, 100)}},
	{"reserved", GPU, NOT_A_FAULT, 1, {REAL(G(reserved_percent), 0, 100)}},
	{"page-cache", GPU, NOT_A_FAULT, 1, {REAL(G(cache_percent), 0, 100)}},
	{"numa-node", GPU, NOT_A_FAULT, 1, {NUMBER(G(numa_node), 0, 1e6)}},
	{"container", GPU, NOT_A_FAULT, 1, {FLAG(G(container))}},
	{"wsl", GPU, NOT_A_FAULT, 1, {FLAG(G(wsl))}},
	{"vgpu", GPU, NOT_A_FAULT, 1, {FLAG(G(vgpu))}},
	{"licence", GPU, NOT_A_FAULT, 1, {CHOICE(G(licence), licences)}},
	{"inforom", GPU, NOT_A_FAULT, 1, {CHOICE(G(bad_inforom), inforoms)}},
	{"pid-0", GPU, NOT_A_FAULT, 1, {FLAG(G(lists_pid_0))}},
	{"used-shown", GPU, NOT_A_FAULT, 1, {ANY(G(shown_used_bytes))}},
	{"mem", GPU, NOT_A_FAULT, 1, {NUMBER(G(memory_bytes), 4096, 0x1p40)}},
	{"held", GPU, NOT_A_FAULT, 1, {ANY(G(held_bytes))}},
	{"max-alloc", GPU, NOT_A_FAULT, 1, {ANY(G(max_alloc))}},
	{"shared", GPU, NOT_A_FAULT, 1, {NUMBER(G(shared_bytes), SHARED_PER_BLOCK, 0x1p18)}},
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
	{"lost-after", GPU, NOT_A_FAULT, 1, {TIME(G(lost_after)), NUMBER(G(lost_status), 1, 999)}},
	{"hidden", GPU, NOT_A_FAULT, 1, {FLAG(G(hidden))}},
	{"speed", GPU, NOT_A_FAULT, 1, {REAL(G(speed), 1e-9, 1e9)}},
	{"noise", GPU, NOT_A_FAULT, 1, {REAL(G(noise_percent), 0, 100)}},
	{"sag", GPU, NOT_A_FAULT, 1, {REAL(G(sag_percent), 0, 99), REAL(G(sag_seconds), 1e-3, 1e9)}},
	{"negative-time", GPU, NOT_A_FAULT, 1, {FLAG(G(negative_time))}},
	{"core-clock", GPU, NOT_A_FAULT, 1, {NUMBER(G(core_mhz), 1, 1e5)}},
	{"slow-fp64", GPU, NOT_A_FAULT, 1, {NUMBER(G(fp64_slowdown), 1, 1e3)}},
	{"memory-clock", GPU, NOT_A_FAULT, 1, {NUMBER(G(memory_mhz), 1, 1e5)}},
	{"memory-offset", GPU, NOT_A_FAULT, 1, {REAL(G(memory_offset_mhz), -1e5, 1e5)}},
	{"link", GPU, NOT_A_FAULT, 2, {NUMBER(G(link_generation), 1, TOP_LINK_GENERATION),
				       NUMBER(G(link_width), 1, TOP_LINK_WIDTH)}},
	{"link-max", GPU, NOT_A_FAULT, 2, {NUMBER(G(top_link_generation), 1, TOP_LINK_GENERATION),
					   NUMBER(G(top_link_width), 1, TOP_LINK_WIDTH)}},
	{"link-shown", GPU, NOT_A_FAULT, 1, {NUMBER(G(shown_link_generation), 0, TOP_LINK_GENERATION)}},
	{"nvlinks", GPU, NOT_A_FAULT, 1, {NUMBER(G(nvlinks), 0, MAX_NVLINKS)}},
	{"nvlink-down", GPU, NOT_A_FAULT, 1, {NUMBER(G(nvlinks_down), 0, MAX_NVLINKS)}},
	{"nvlink-asleep", GPU, NOT_A_FAULT, 1, {NUMBER(G(nvlinks_asleep), 0, 1)}},
	{"nvlink-lost-after", GPU, NOT_A_FAULT, 1, {TIME(G(nvlink_lost_after))}},
	{"nvlink-speed", GPU, NOT_A_FAULT, 1, {NUMBER(G(nvlink_mbps), 1, 1e6)}},
	{"nvlink-errors", GPU, NOT_A_FAULT, 1, {REAL(G(nvlink_error_rate), 0, 1e9),
						CHOICE(G(nvlink_error), nvlink_errors)}},
	{"peers", GPU, NOT_A_FAULT, 1, {CHOICE(G(peers), peers)}},
	{"peers-refused", GPU, NOT_A_FAULT, 1, {FLAG(G(refuses_peers))}},
	{"nvlink-slow", GPU, NOT_A_FAULT, 1, {NUMBER(G(slow_nvlinks), 0, MAX_NVLINKS)}},
	{"fabric", GPU, NOT_A_FAULT, 1, {CHOICE(G(fabric), fabrics)}},
	{"mps", GPU, NOT_A_FAULT, 1, {NUMBER(G(mps_clients), 0, 48)}},
	{"jobs", GPU, NOT_A_FAULT, 1, {NUMBER(G(jobs), 0, 1e4)}},
	{"job-after", GPU, NOT_A_FAULT, 1, {TIME(G(job_after))}},
	{"nvml-missing", GPU, NOT_A_FAULT, 1, {TEXT(struct gpu_settings, missing)}},
	{"ecc-corrected", GPU, NOT_A_FAULT, 1, {ANY(G(corrected))}},
	{"ecc-rate", GPU, NOT_A_FAULT, 1, {REAL(G(corrected_rate), 0, 1e9)}},
	{"ecc-uncorrected", GPU, NOT_A_FAULT, 1, {ANY(G(uncorrected))}},
	{"ecc-uncorrected-after", GPU, NOT_A_FAULT, 1, {TIME(G(uncorrected_after))}},
	{"ecc-history", GPU, NOT_A_FAULT, 1, {ANY(G(old_uncorrected))}},
	{"spares", GPU, NOT_A_FAULT, 1, {CHOICE(G(spares), spares)}},
	{"recovery", GPU, NOT_A_FAULT, 1, {CHOICE(G(recovery), recoveries)}},
	{"repair-pending", GPU, NOT_A_FAULT, 1, {CHOICE(G(repair), repairs)}},
	{"unrepairable", GPU, NOT_A_FAULT, 1, {FLAG(G(unrepairable))}},
	{"sram-threshold", GPU, NOT_A_FAULT, 1, {FLAG(G(worn_sram))}},
	{"remap", GPU, NOT_A_FAULT, 1, {CHOICE(G(remap), remaps)}},
	{"remapped", GPU, NOT_A_FAULT, 1, {NUMBER(G(remapped), 0, 1e6), NUMBER(G(uncorrectable_rows), 0, 1e6)}},
	{"retired", GPU, NOT_A_FAULT, 1, {NUMBER(G(retired), 0, 1e6)}},
	{"retire-pending", GPU, NOT_A_FAULT, 1, {FLAG(G(retire_pending))}},
	{"replays", GPU, NOT_A_FAULT, 1, {REAL(G(replay_rate), 0, 1e9)}},
	{"xid", GPU, NOT_A_FAULT, 1, {NUMBER(G(xid), 1, 999), TIME(G(xid_after))}},
	{"throttle", GPU, NOT_A_FAULT, 1, {CHOICE(G(throttle), throttles)}},
	{"temp", GPU, NOT_A_FAULT, 1, {NUMBER(G(celsius), 0, 200)}},
	{"temp-limit", GPU, NOT_A_FAULT, 2, {NUMBER(G(core_limit), 0, 200), NUMBER(G(memory_limit), 0, 200)}},
	{"default-power-limit", GPU, NOT_A_FAULT, 1, {NUMBER(G(default_power_limit_watts), 0, 1e4)}},
	{"power-limit", GPU, NOT_A_FAULT, 1, {NUMBER(G(power_limit_watts), 0, 1e4)}},
};
/* clang-format on */

const struct setting_table card_table = {rows, COUNT(rows)};

static const struct gpu_settings healthy_gpu = {
	.memory_bytes = 8 * MIB,
	.max_alloc = UINT64_MAX,
	.l2_bytes = 32 * KIB,
	.shared_bytes = 16 * KIB,
	.sms = 4,
	.major = 8,
	.bus_bits = PLAIN_BUS_BITS,
	.top_memory_mhz = PLAIN_MEMORY_MHZ,
	.efficiency_percent = 93,
	.top_link_generation = 4,
	.top_link_width = 16,
	.core_mhz = CORE_MHZ,
	.fp64_slowdown = 1,
	.power_limit_watts = 250,
	.default_power_limit_watts = NOT_SET,
	.core_limit = 93,
	.memory_limit = 100,
	.spares = SPARES_BOTH,
	.numa_node = NOT_SET,
	.mps_clients = NOT_SET,
	.speed = 1,
	.sag_seconds = 2,
	.celsius = 45,
	.nvlink_mbps = 2000,
	.nvlink_lost_after = INFINITY,
	.lost_after = INFINITY,
	.job_after = INFINITY,
	.uncorrected_after = INFINITY,
};

void settings_preset(struct settings *settings)
{
	*settings = (struct settings){.gpu_count = 1, .nvml = 1, .driver = "580.65.06"};
	for (size_t i = 0; i < MAX_GPUS; i++)
		settings->gpus[i] = healthy_gpu;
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

uint64_t page_cache_bytes(const struct gpu_settings *gpu, uint64_t free_bytes)
{
	return (uint64_t)((double)free_bytes * gpu->cache_percent / 100);
}

static void complete_links(struct gpu_settings *gpu)
{
	const bool needs_nvlinks = gpu->peers == PEERS_NVLINK || gpu->peers == PEERS_BRIDGE ||
				   gpu->nvlinks_down || gpu->nvlink_error_rate > 0 ||
				   isfinite(gpu->nvlink_lost_after) || gpu->fabric;

	if (needs_nvlinks && !gpu->nvlinks)
		gpu->nvlinks = MAX_NVLINKS;
	if (gpu->peers == PEERS_UNSET)
		gpu->peers = gpu->nvlinks ? PEERS_NVLINK : PEERS_PCIE;
}

/* A setting of a card's health holds, whatever the card could otherwise report. */
static void complete_gpu(struct gpu_settings *gpu)
{
	gpu->ecc |= gpu->corrected || gpu->uncorrected || gpu->old_uncorrected ||
		    gpu->corrected_rate > 0 || isfinite(gpu->uncorrected_after);
	gpu->vgpu |= gpu->licence == LICENCE_NONE;
	if ((gpu->slices || gpu->vgpu) && gpu->spares == SPARES_ROWS)
		gpu->spares = SPARES_NONE;
	gpu->spares |= gpu->remap || gpu->remapped || gpu->uncorrectable_rows ? SPARES_ROWS : 0;
	gpu->spares |= gpu->retired || gpu->retire_pending ? SPARES_PAGES : 0;
	complete_links(gpu);
	gpu->memory_mhz = gpu->memory_mhz ? gpu->memory_mhz : gpu->top_memory_mhz;
	if (gpu->default_power_limit_watts == NOT_SET)
		gpu->default_power_limit_watts = gpu->power_limit_watts;
	if (!gpu->link_generation) {
		gpu->link_generation = gpu->top_link_generation;
		gpu->link_width = gpu->top_link_width;
	}
	gpu->top_link_generation = GREATER(gpu->top_link_generation, gpu->link_generation);
	gpu->top_link_width = GREATER(gpu->top_link_width, gpu->link_width);
	if (gpu->wsl && gpu->held_bytes <= gpu->memory_bytes) {
		gpu->unseen_bytes = gpu->held_bytes;
		gpu->held_bytes = 0;
	}
}

const char *settings_complete(struct settings *settings)
{
	for (size_t i = 0; i < MAX_GPUS; i++)
		complete_gpu(&settings->gpus[i]);
	if (settings->driver[strspn(settings->driver, "0123456789.")])
		return "driver";
	for (size_t i = 0; i < settings->gpu_count; i++) {
		const struct gpu_settings *gpu = &settings->gpus[i];

		if (gpu->held_bytes > gpu->memory_bytes)
			return "held";
		if (gpu->nvlinks_down > gpu->nvlinks)
			return "nvlink-down";
		if (gpu->l2_bytes % L2_SET_BYTES)
			return "l2";
		if (strcmp(gpu->missing, "all") != 0 && !all_name_functions(gpu->missing))
			return "nvml-missing";
	}
	return NULL;
}
