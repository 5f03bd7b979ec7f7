#include "analysis/health/heat.h"

#include <math.h>

#include "analysis/health/series.h"
#include "base/units.h"

/* The limit for a card that reports none. */
#define HOT_CELSIUS 100.0

/* Each reading counts for the whole interval before it, so the sum can exceed a brief load. */
static struct label period_label(const struct gpu_record *gpu, double seconds)
{
	struct label label = {"under load"};

	if (!(seconds > gpu->load_seconds))
		text_fit(label.text, sizeof(label.text), "for %s", time_label(seconds).text);
	return label;
}

void judge_heat(const struct gpu_record *gpu, note_list *notes)
{
	const struct load *load = &gpu->health.load;
	const double core = hottest_core(&gpu->health);
	const double memory = hottest_memory(&gpu->health);
	const double core_limit =
		isnan(gpu->board.core_limit_celsius) ? HOT_CELSIUS : gpu->board.core_limit_celsius;

	if (load->too_hot_seconds > 0)
		notes_add(notes, CODE_THERMAL,
			  "heat slowed the card %s, at up to %s; check the cooling",
			  period_label(gpu, load->too_hot_seconds).text,
			  real_label(core, 0, " C").text);
	if (load->hardware_slowdown_seconds > 0)
		notes_add(notes, CODE_THERMAL,
			  "the hardware slowed the card %s; check its cooling and its power "
			  "supply",
			  period_label(gpu, load->hardware_slowdown_seconds).text);
	if (core >= core_limit)
		notes_add(notes, CODE_THERMAL,
			  "the core reached %.0f C, and its limit is %.0f C; check the cooling",
			  core, core_limit);
	if (memory >= gpu->board.memory_limit_celsius)
		notes_add(notes, CODE_THERMAL,
			  "the memory reached %.0f C, and its limit is %.0f C; check the cooling",
			  memory, gpu->board.memory_limit_celsius);
}

bool gpu_ran_too_hot(const struct gpu_record *gpu)
{
	note_list notes = {0};

	judge_heat(gpu, &notes);

	const bool is_too_hot = notes.count > 0;

	notes_free(&notes);
	return is_too_hot;
}

enum answer gpu_is_overclocked(const struct gpu_record *gpu)
{
	const struct board *board = &gpu->board;

	if (board->memory_offset_mhz > 0 || board->core_offset_mhz > 0)
		return ANSWER_YES;
	return isnan(board->memory_offset_mhz) || isnan(board->core_offset_mhz) || board->paged
		       ? ANSWER_UNKNOWN
		       : ANSWER_NO;
}

char *overclock_words(const struct gpu_record *gpu)
{
	char *text = NULL;

	if (gpu->board.memory_offset_mhz > 0)
		text_append(&text, "memory %+.0f MHz", gpu->board.memory_offset_mhz);
	if (gpu->board.core_offset_mhz > 0)
		text_append_item(&text, ", ", "core %+.0f MHz", gpu->board.core_offset_mhz);
	return text;
}
