/* The card, the machine, and how much of the card the run covered. */
#include <inttypes.h>

#include "base/number.h"
#include "report/sections/sections.h"

static struct label mhz(double value)
{
	return real_label(value, 0, " MHz");
}

static struct label celsius(const struct document *document, double value)
{
	return real_label(value, 0, document->terse ? " C" : " °C");
}

void show_coverage(struct document *document, const struct gpu_record *gpu)
{
	const struct memory *memory = &gpu->memory;
	const struct load *load = &gpu->health.load;
	/* Rounded down: 100% must mean all of it. */
	const double share =
		floor(1000 * real_of(memory->tested_bytes) / real_of(memory->total_bytes)) / 10;

	if (gpu->diagnosis)
		show_heading(document, 3, "What was tested");
	if (gpu->verdict == VERDICT_FAIL)
		show_fact(document, "Serial", NULL, "%s", or_unknown(gpu->serial));
	show_fact(document, "UUID", "id", "%s", or_unknown(gpu->uuid));
	show_fact(document, "PCI", ", PCI ", "%s", or_unknown(gpu->pci));
	if (memory->tested_bytes > 0)
		show_fact(document, "Memory", "memory", "%s tested of %s (%s)%s%s%s",
			  size_label(memory->tested_bytes).text,
			  size_label(memory->total_bytes).text, real_label(share, 1, "%").text,
			  gpu->device.ecc == ANSWER_YES ? ", ECC on" : "",
			  gpu->device.mig ? "; one MIG slice, not the whole card" : "",
			  tested_only_cache(gpu) ? "; this is so little that it may have stayed in "
						   "L2, and not reached DRAM"
						 : "");
	LIST_EACH(const struct xid, xid, gpu->health.xids)
		show_fact(document, "Driver event", "event", "Xid %" PRIu64 ", %" PRIu64 " time%s",
			  xid->code, xid->count, plural(xid->count));
	if (!(gpu->load_seconds > 0))
		return;
	show_fact(document, "Load", "load", "%s; up to %s, memory %s; memory clock %s of %s",
		  time_label(gpu->load_seconds).text,
		  celsius(document, load->max_core_celsius).text,
		  celsius(document, load->max_memory_celsius).text,
		  real_label(load->memory_mhz, 0, "").text, mhz(gpu->board.max_memory_mhz).text);
	show_fact(document, "Power", record_is_stress(document->record) ? "power" : NULL,
		  "up to %s, with a limit of %s", real_label(load->max_watts, 0, " W").text,
		  real_label(gpu->board.power_limit_watts, 0, " W").text);
	show_fact(document, "Passes", NULL, "%" PRIu64 "%s", gpu->passes,
		  gpu->complete ? "" : "; not finished");
	if (load->too_hot_seconds + load->hardware_slowdown_seconds + load->power_capped_seconds ==
	    0)
		show_fact(document, "Throttled", NULL, "never");
	else
		show_fact(document, "Throttled", NULL,
			  "by heat %s, by hardware %s, by the power limit %s",
			  time_label(load->too_hot_seconds).text,
			  time_label(load->hardware_slowdown_seconds).text,
			  time_label(load->power_capped_seconds).text);
}

static void show_identity(struct document *document, const struct gpu_record *gpu)
{
	const struct board *board = &gpu->board;
	const struct device *device = &gpu->device;

	show_fact(document, "Board", "board", "part %s", or_unknown(board->part_number));
	show_fact(document, "Serial", ", serial ", "%s", or_unknown(gpu->serial));
	show_fact(document, "VBIOS", ", VBIOS ", "%s", or_unknown(board->vbios));
	show_fact(document, "Device", ", device ", "%s, subsystem %s", or_unknown(board->device_id),
		  or_unknown(board->subsystem_id));
	show_fact(document, "Chip", "chip",
		  "compute capability %s, %s multiprocessors, L2 %s%s%s%s%s",
		  or_unknown(device->compute_capability), count_label(device->multiprocessors).text,
		  size_label(device->l2_bytes).text, device->mig ? "; a MIG slice" : "",
		  device->integrated ? "; shares the host's RAM" : "",
		  board->vgpu ? "; a virtual GPU" : "", board->paged ? "; under Windows" : "");
	if (device->mig)
		show_fact(document, "MIG slice of", NULL, "%s", or_unknown(device->card_uuid));
	show_fact(document, "Memory", "memory", "%s, %s free; bus of %s bits, peak %s",
		  size_label(gpu->memory.total_bytes).text, size_label(gpu->memory.free_bytes).text,
		  count_label(device->bus_bits).text, real_label(gpu->peak_gbps, 1, " GB/s").text);
}

static void show_clock(struct document *document, const char *name, const char *margin,
		       double loaded, double idle, double highest, double offset)
{
	show_fact(document, name, margin, "%s of %s%s, offset %s",
		  mhz(isnan(loaded) ? idle : loaded).text, mhz(highest).text,
		  isnan(loaded) ? "" : " under load", mhz(offset).text);
}

/* Shows a reading from before the run, and also from after it if the two differ. */
static struct label before_after(const struct document *document, const char *before,
				 const char *after)
{
	const bool is_same =
		text_equal(before, after) || document->record->kind == KIND_DESCRIPTION;
	struct label label;

	text_fit(label.text, sizeof(label.text), "%s%s%s", before, is_same ? "" : " then ",
		 is_same ? "" : after);
	return label;
}

#define COUNTER(name) \
	before_after(document, count_label(health->before.name).text, \
		     count_label(health->after.name).text) \
		.text
#define FLAG(name) \
	before_after(document, yes_or_no(health->before.name), yes_or_no(health->after.name)).text

static void show_health(struct document *document, const struct gpu_record *gpu)
{
	const struct board *board = &gpu->board;
	const struct health *health = &gpu->health;
	const struct reading *idle = &health->idle;
	const bool was_loaded = health->load.link.generation != UNKNOWN;
	const struct link *link = was_loaded ? &health->load.link : &idle->link;

	show_clock(document, "Memory clock", "clocks    memory ", health->load.memory_mhz,
		   idle->memory_mhz, board->max_memory_mhz, board->memory_offset_mhz);
	show_clock(document, "Core clock", "          core ", health->load.min_core_mhz,
		   idle->core_mhz, board->max_core_mhz, board->core_offset_mhz);
	show_fact(document, "Before the run", "power", "%s of %s; core %s, memory %s",
		  real_label(idle->watts, 0, " W").text,
		  real_label(board->power_limit_watts, 0, " W").text,
		  celsius(document, idle->core_celsius).text,
		  celsius(document, idle->memory_celsius).text);
	show_fact(document, "Temperature limits", "limits", "core %s, memory %s",
		  celsius(document, board->core_limit_celsius).text,
		  celsius(document, board->memory_limit_celsius).text);
	show_nvlinks(document, gpu);
	show_fact(document, "PCIe", "PCIe", "generation %s of %s, %s of %s lanes%s, %s replays",
		  count_label(link->generation).text, count_label(board->max_link.generation).text,
		  count_label(link->width).text, count_label(board->max_link.width).text,
		  was_loaded ? " under load" : "", COUNTER(link_replays));
	show_fact(document, "ECC", "ECC",
		  "%s; errors since the driver was loaded: %s corrected, %s uncorrected; in the "
		  "card's life: %s and %s",
		  gpu->device.ecc == ANSWER_UNKNOWN ? or_unknown(NULL)
		  : gpu->device.ecc == ANSWER_YES   ? "on"
						    : "off",
		  COUNTER(ecc_corrected), COUNTER(ecc_uncorrected), COUNTER(lifetime_ecc_corrected),
		  COUNTER(lifetime_ecc_uncorrected));
	show_fact(document, "Repairs", "repairs",
		  "remapped rows %s (pending: %s, failed: %s); retired pages %s (pending: %s)",
		  COUNTER(remapped_rows), FLAG(remap_pending), FLAG(remap_failed),
		  COUNTER(retired_pages), FLAG(retirement_pending));
	show_fact(document, "Repair flags", "flags",
		  "spare pending: %s; unrepairable: %s; SRAM worn out: %s; recovery: %s",
		  FLAG(repair_pending), FLAG(unrepairable), FLAG(sram_worn_out),
		  before_after(document, or_unknown(recovery_names[health->before.recovery]),
			       or_unknown(recovery_names[health->after.recovery]))
			  .text);
	show_fact(document, "In use", "in use", "display: %s; compute jobs: %s; held by others: %s",
		  yes_or_no(board->display), count_label(idle->jobs).text,
		  size_label(gpu->memory.others_bytes).text);
}

/* The card's details matter most for `info`, and for a failed card that may be returned. */
void show_card(struct document *document, const struct gpu_record *gpu)
{
	const bool is_described = document->record->kind == KIND_DESCRIPTION;
	const bool folds = !is_described && gpu->verdict != VERDICT_FAIL;

	if (document->terse && !is_described)
		return;
	show_fold(document, folds, 3, "Card");
	show_identity(document, gpu);
	show_health(document, gpu);
	show_fold_end(document, folds);
}

void show_host(struct document *document, const struct record *record)
{
	const struct host *host = &record->host;
	const struct driver *driver = &record->driver;

	show_fact(document, "Host", NULL, "%s", or_unknown(host->name));
	show_fact(document, "OS", "system", "%s; %s", or_unknown(host->os),
		  or_unknown(host->kernel));
	show_fact(document, "CPU", "cpu", "%s", or_unknown(host->cpu));
	show_fact(document, "Motherboard", "board", "%s, BIOS %s", or_unknown(host->motherboard),
		  or_unknown(host->bios));
	if (record->comparison && !driver->version)
		return;
	show_fact(document, "Driver", "driver", "%s, kernel module %s, CUDA %s",
		  or_unknown(driver->version), or_unknown(driver->kernel_module),
		  or_unknown(driver->cuda));
	show_fact(document, "Driver library", "; ", "%s", or_unknown(driver->library));
}
