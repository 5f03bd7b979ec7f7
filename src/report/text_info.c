/* The text format's description of a machine and its cards. */
#include "base/units.h"
#include "report/text.h"
#include "report/wording.h"

static struct label mhz(double value)
{
	return real_label(value, 0, " MHz");
}

void text_host(struct page *page, const struct record *record)
{
	const struct host *host = &record->host;
	const struct driver *driver = &record->driver;

	put(page, "\nHost %s\n", or_unknown(host->name));
	text_item(page, "system", "%s; %s", or_unknown(host->os), or_unknown(host->kernel));
	text_item(page, "cpu", "%s", or_unknown(host->cpu));
	text_item(page, "board", "%s, BIOS %s", or_unknown(host->motherboard),
		  or_unknown(host->bios));
	text_item(page, "driver", "%s, kernel module %s, CUDA %s; %s", or_unknown(driver->version),
		  or_unknown(driver->kernel_module), or_unknown(driver->cuda),
		  or_unknown(driver->library));
}

static void put_counters(struct page *page, const struct gpu_record *gpu)
{
	const struct counters *counters = &gpu->health.before;

	text_item(page, "ECC", "on: %s; corrected %s, uncorrected %s; in its life %s and %s",
		  yes_or_no(gpu->device.ecc), count_label(counters->ecc_corrected).text,
		  count_label(counters->ecc_uncorrected).text,
		  count_label(counters->lifetime_ecc_corrected).text,
		  count_label(counters->lifetime_ecc_uncorrected).text);
	text_item(page, "repairs",
		  "remapped rows %s (pending: %s, failed: %s); retired pages %s (pending: %s)",
		  count_label(counters->remapped_rows).text, yes_or_no(counters->remap_pending),
		  yes_or_no(counters->remap_failed), count_label(counters->retired_pages).text,
		  yes_or_no(counters->retirement_pending));
}

void text_card(struct page *page, const struct gpu_record *gpu)
{
	const struct board *board = &gpu->board;
	const struct device *device = &gpu->device;
	const struct reading *idle = &gpu->health.idle;

	text_item(page, "board", "part %s, serial %s, VBIOS %s, device %s, subsystem %s",
		  or_unknown(board->part_number), or_unknown(gpu->serial), or_unknown(board->vbios),
		  or_unknown(board->device_id), or_unknown(board->subsystem_id));
	text_item(page, "chip", "compute capability %s, %s multiprocessors, L2 %s%s%s",
		  or_unknown(device->compute_capability), count_label(device->multiprocessors).text,
		  size_label(device->l2_bytes).text, device->mig ? "; a MIG slice" : "",
		  device->integrated ? "; shares the host's RAM" : "");
	text_item(page, "memory", "%s, %s free; bus of %s bits, peak %s",
		  size_label(gpu->memory.total_bytes).text, size_label(gpu->memory.free_bytes).text,
		  count_label(device->bus_bits).text, real_label(gpu->peak_gbps, 1, " GB/s").text);
	text_item(page, "clocks", "memory %s of %s, offset %s", mhz(idle->memory_mhz).text,
		  mhz(board->max_memory_mhz).text, mhz(board->memory_offset_mhz).text);
	text_item(page, "", "core %s of %s, offset %s", mhz(idle->core_mhz).text,
		  mhz(board->max_core_mhz).text, mhz(board->core_offset_mhz).text);
	text_item(page, "power", "%s of %s; core %s, memory %s",
		  real_label(idle->watts, 0, " W").text,
		  real_label(board->power_limit_watts, 0, " W").text,
		  real_label(idle->core_celsius, 0, " C").text,
		  real_label(idle->memory_celsius, 0, " C").text);
	text_item(page, "PCIe", "generation %s of %s, %s of %s lanes, %s replays",
		  count_label(idle->link.generation).text,
		  count_label(board->max_link.generation).text, count_label(idle->link.width).text,
		  count_label(board->max_link.width).text,
		  count_label(gpu->health.before.link_replays).text);
	put_counters(page, gpu);
	text_item(page, "in use", "display: %s; compute jobs: %s", yes_or_no(board->display),
		  count_label(idle->jobs).text);
}
