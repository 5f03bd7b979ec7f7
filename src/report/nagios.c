/* The Monitoring Plugins convention: a status line with performance data, then a line for each
 * GPU, or for each action of a fleet. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/limits/limits.h"
#include "report/wording.h"
#include "report/writers.h"

static const struct state {
	const char *name;
	int exit_status;
} states[] = {
	[VERDICT_PASS] = {"OK", 0},	  [VERDICT_WARN] = {"WARNING", 1},
	[VERDICT_FAIL] = {"CRITICAL", 2}, [VERDICT_INCONCLUSIVE] = {"UNKNOWN", 3},
	[VERDICT_NONE] = {"UNKNOWN", 3},
};

int nagios_exit_status(enum verdict verdict)
{
	return states[verdict].exit_status;
}

/* A bar would start performance data, and some front ends show the text as HTML. */
static void put_text(struct page *page, const char *text)
{
	static const char *const words[2][2] = {{"above", "below"}, {"at least", "at most"}};
	static const escapes replacements = {['|'] = "/", ['<'] = "(", ['>'] = ")", ['\\'] = "/"};

	/* The signs of a limit must keep their sense. */
	for (text = or_unknown(text); *text;) {
		const size_t length = strcspn(text, "<>");
		const bool is_less = text[length] == '<';
		const bool or_equal = text[length] && text[length + 1] == '=';
		const bool is_limit =
			or_equal || (text[length] && isdigit((unsigned char)text[length + 1]));
		char *piece = text_head(text, length + (text[length] && !is_limit));

		put_escaped(page, piece, replacements);
		text += strlen(piece) + is_limit + or_equal;
		free(piece);
		if (is_limit)
			put(page, " %s ", words[or_equal][is_less]);
	}
}

/* `limits` is "warning;critical;minimum". What is not known is left out. */
static void put_datum(struct page *page, const struct gpu_record *gpu, const char *name,
		      double value, const char *unit, const char *limits)
{
	if (isfinite(value))
		put(page, " gpu%" PRIu64 "_%s=%.*f%s;%s", gpu->index, name,
		    value == trunc(value) ? 0 : 1, value, unit, limits);
}

static void put_gpu_data(struct page *page, const struct gpu_record *gpu)
{
	const struct load *load = &gpu->health.load;

	put_datum(page, gpu, "tested", real_of(gpu->memory.tested_bytes), "B", ";;0");
	put_datum(page, gpu, "bad_words", real_of(wrong_words(gpu)), "", ";0;0");
	put_datum(page, gpu, "verify_gbps", verify_rate(gpu), "", ";;0");
	put_datum(page, gpu, "core_celsius", load->max_core_celsius, "", ";");
	put_datum(page, gpu, "memory_celsius", load->max_memory_celsius, "", ";");
	put_datum(page, gpu, "watts", load->max_watts, "", ";;0");
}

static void put_limits(struct page *page, const struct gpu_record *gpu)
{
	LIST_EACH(const struct limit, limit, gpu->limits) {
		put(page, "; ");
		put_text(page, limit->text);
		put(page, ": %s (", limit_outcome_names[limit->outcome]);
		put_text(page, limit_measure_label(limit).text);
		put(page, ")");
	}
}

static void put_fleet_data(struct page *page, const struct comparison *fleet)
{
	const struct model_group total = fleet_total(fleet);

	for (enum card_state state = 0; state < CARD_UNKNOWN; state++)
		put(page, " %s=%" PRIu64 ";;;0", card_state_names[state],
		    model_count(&total, state));
	for (enum action action = ACTION_NONE + 1; action < ACTION_COUNT; action++)
		put(page, " %s=%" PRIu64 ";;;0", action_names[action],
		    comparison_count_actions(fleet, action));
}

static void put_actions(struct page *page, const struct comparison *fleet)
{
	LIST_EACH(const struct fleet_action, row, fleet->actions) {
		char *title = action_title(row);

		put_text(page, title);
		put(page, ": ");
		put_text(page, row->reason);
		put(page, "\n");
		free(title);
	}
}

void write_nagios(struct page *page, const struct record *record)
{
	put(page, "GPUMEMSTRESS %s - %s: %s", states[record->verdict].name,
	    code_word(record->verdict, record->code), run_tags(record));
	put_text(page, record->reason);
	put(page, " | gpus=%" PRIu64 ";;;0", record->gpus.count);
	if (isfinite(record->seconds))
		put(page, " time=%.3fs;;;0", record->seconds);
	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		put_gpu_data(page, gpu);
	if (fleet_of(record))
		put_fleet_data(page, record->comparison);
	put(page, "\n");
	if (fleet_of(record))
		put_actions(page, record->comparison);
	LIST_EACH(const struct gpu_record, gpu, record->gpus) {
		put(page, "GPU %s (", count_label(gpu->index).text);
		put_text(page, gpu->uuid);
		put(page, ") %s: ", code_word(gpu->verdict, gpu->code));
		put_text(page, gpu->reason);
		put_limits(page, gpu);
		put(page, "\n");
	}
}
