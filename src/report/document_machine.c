/* What a forum or a vendor asks about the card and the machine. */
#include <inttypes.h>
#include <stdlib.h>

#include "report/document.h"
#include "report/wording.h"

static void add_identity(struct table *facts, const struct gpu_record *gpu)
{
	const struct board *board = &gpu->board;
	const struct device *device = &gpu->device;

	table_fact(facts, "Model", "%s", or_unknown(gpu->name));
	table_fact(facts, "UUID", "%s", or_unknown(gpu->uuid));
	if (device->mig)
		table_fact(facts, "MIG slice of", "%s", or_unknown(device->card_uuid));
	table_fact(facts, "Serial", "%s", or_unknown(gpu->serial));
	table_fact(facts, "Board", "part %s, device %s, subsystem %s",
		   or_unknown(board->part_number), or_unknown(board->device_id),
		   or_unknown(board->subsystem_id));
	table_fact(facts, "VBIOS", "%s", or_unknown(board->vbios));
	table_fact(facts, "Chip", "compute capability %s, %s multiprocessors, L2 %s",
		   or_unknown(device->compute_capability),
		   count_label(device->multiprocessors).text, size_label(device->l2_bytes).text);
	table_fact(facts, "Memory", "%s, %s free; bus of %s bits, peak %s; ECC on: %s",
		   size_label(gpu->memory.total_bytes).text,
		   size_label(gpu->memory.free_bytes).text, count_label(device->bus_bits).text,
		   measure_label(gpu->peak_gbps, " GB/s").text, yes_or_no(device->ecc));
}

static void add_clock(struct table *facts, const char *name, double loaded, double idle,
		      double highest, double offset)
{
	table_fact(facts, name, "%s %s, of at most %s; offset from stock %s",
		   real_label(isnan(loaded) ? idle : loaded, 0, " MHz").text,
		   isnan(loaded) && !isnan(idle) ? "when idle" : "under load",
		   real_label(highest, 0, " MHz").text, real_label(offset, 0, " MHz").text);
}

static void add_conditions(struct table *facts, const struct gpu_record *gpu)
{
	const struct board *board = &gpu->board;
	const struct load *load = &gpu->health.load;
	const struct reading *idle = &gpu->health.idle;
	const bool was_loaded = !isnan(real_of(load->link.generation));
	const struct link *link = was_loaded ? &load->link : &idle->link;

	table_fact(facts, "PCIe", "%s; generation %s of %s, %s of %s lanes%s", or_unknown(gpu->pci),
		   count_label(link->generation).text, count_label(board->max_link.generation).text,
		   count_label(link->width).text, count_label(board->max_link.width).text,
		   was_loaded ? " under load" : "");
	add_clock(facts, "Memory clock", load->memory_mhz, idle->memory_mhz, board->max_memory_mhz,
		  board->memory_offset_mhz);
	add_clock(facts, "Core clock", load->min_core_mhz, idle->core_mhz, board->max_core_mhz,
		  board->core_offset_mhz);
	table_fact(facts, "Power limit", "%s", real_label(board->power_limit_watts, 0, " W").text);
	if (gpu->load_seconds > 0)
		table_fact(facts, "Slowed down",
			   "by heat %s, by hardware %s, by the power limit %s",
			   time_label(load->too_hot_seconds).text,
			   time_label(load->hardware_slowdown_seconds).text,
			   time_label(load->power_capped_seconds).text);
	table_fact(facts, "Before the run", "core %s, memory %s; compute jobs: %s; display: %s",
		   real_label(idle->core_celsius, 0, " °C").text,
		   real_label(idle->memory_celsius, 0, " °C").text, count_label(idle->jobs).text,
		   yes_or_no(board->display));
	LIST_EACH(const struct xid, xid, gpu->health.xids)
		table_fact(facts, "Driver event", "Xid %" PRIu64 ", %" PRIu64 " time%s", xid->code,
			   xid->count, plural(xid->count));
}

/* A row, unless neither value is known. */
static void add_counter(struct table *table, const char *name, const char *before,
			const char *after)
{
	const bool knows_before = !text_equal(before, or_unknown(NULL));
	const bool knows_after = !text_equal(after, or_unknown(NULL));
	const bool changed = knows_before && knows_after && !text_equal(before, after);

	if (!knows_before && !knows_after)
		return;
	table_text(table, name);
	table_text(table, before);
	table_cell(table, changed ? TONE_WARN : TONE_PLAIN, "%s", after);
}

static void add_count(struct table *table, const char *name, uint64_t before, uint64_t after)
{
	add_counter(table, name, count_label(before).text, count_label(after).text);
}

static void add_answer(struct table *table, const char *name, enum answer before, enum answer after)
{
	add_counter(table, name, yes_or_no(before), yes_or_no(after));
}

static void show_counters(const struct document *document, const struct counters *before,
			  const struct counters *after)
{
	struct table table = {0};

	table_column(&table, COLUMN_WORDS, "The card's counters");
	table_column(&table, COLUMN_NUMBER, "Before");
	table_column(&table, COLUMN_NUMBER, "After");
	add_count(&table, "ECC errors corrected", before->ecc_corrected, after->ecc_corrected);
	add_count(&table, "ECC errors not corrected", before->ecc_uncorrected,
		  after->ecc_uncorrected);
	add_count(&table, "Corrected in its life", before->lifetime_ecc_corrected,
		  after->lifetime_ecc_corrected);
	add_count(&table, "Not corrected in its life", before->lifetime_ecc_uncorrected,
		  after->lifetime_ecc_uncorrected);
	add_count(&table, "Remapped rows", before->remapped_rows, after->remapped_rows);
	add_answer(&table, "Remap pending", before->remap_pending, after->remap_pending);
	add_answer(&table, "Remap failed", before->remap_failed, after->remap_failed);
	add_count(&table, "Retired pages", before->retired_pages, after->retired_pages);
	add_answer(&table, "Retirement pending", before->retirement_pending,
		   after->retirement_pending);
	add_count(&table, "PCIe replays", before->link_replays, after->link_replays);
	show_table(document, &table);
}

void show_card(const struct document *document, const struct gpu_record *gpu)
{
	struct table facts = {0};

	show_heading(document, 3, "Card");
	add_identity(&facts, gpu);
	add_conditions(&facts, gpu);
	show_facts(document, &facts);
	show_counters(document, &gpu->health.before, &gpu->health.after);
}

static void add_host(struct table *facts, const struct record *record)
{
	const struct host *host = &record->host;
	const struct driver *driver = &record->driver;

	table_fact(facts, "Host", "%s", or_unknown(host->name));
	table_fact(facts, "OS", "%s; %s", or_unknown(host->os), or_unknown(host->kernel));
	table_fact(facts, "CPU", "%s", or_unknown(host->cpu));
	table_fact(facts, "Motherboard", "%s; BIOS %s", or_unknown(host->motherboard),
		   or_unknown(host->bios));
	if (record->comparison && !driver->version)
		return;
	table_fact(facts, "Driver", "%s; kernel module %s; CUDA %s", or_unknown(driver->version),
		   or_unknown(driver->kernel_module), or_unknown(driver->cuda));
	table_fact(facts, "Driver library", "%s", or_unknown(driver->library));
}

void show_machine(const struct document *document, const struct record *record)
{
	char *repeat = record->repeat;
	struct table facts = {0};
	char *arguments = NULL;

	show_heading(document, 2, "Machine and run");
	if (!text_equal(record->command, "compare"))
		add_host(&facts, record);
	table_fact(&facts, "Program", "gpumemstress %s", or_unknown(record->tool_version));
	LIST_EACH(char *const, word, record->argv)
		text_append(&arguments, "%s%s", arguments ? " " : "", *word);
	table_fact(&facts, "Started as", "%s", or_unknown(arguments));
	free(arguments);
	show_facts(document, &facts);
	if (repeat) {
		show_paragraph(document, "To repeat this run, with the same data:");
		show_code(document, &(text_list){&repeat, 1});
	}
}
