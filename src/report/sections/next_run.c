/* What to run next, after a pass or a warning. */
#include "analysis/advice.h"
#include "analysis/health/heat.h"
#include "report/sections/sections.h"

static void show_longer_runs(struct document *document, const struct record *record)
{
	const struct gpu_record *first = record->gpus.items;
	text_list commands = {0};

	if (record->untried == UNTRIED_TESTS_AND_HEAT)
		texts_add(&commands, "gpumemstress check --level standard");
	if (first->probes || first->fuzz || !(record->seconds >= LONG_LOAD_SECONDS))
		texts_add(&commands, "gpumemstress stress --duration 1h");
	if (commands.count > 0)
		show_next(document,
			  first->probes || first->fuzz
				  ? "To test the card itself, go on with:"
				  : "Some faults need time and heat. If in doubt, go on with:",
			  &commands);
	texts_free(&commands);
}

void show_next_run(struct document *document, const struct record *record)
{
	static const text_list none = {0};
	bool is_too_hot = false;

	if (verdict_exit_status(record->verdict) != EXIT_PASS || record->gpus.count == 0 ||
	    record->untried == UNTRIED_NOTHING)
		return;
	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		is_too_hot |= gpu_ran_too_hot(gpu);
	if (is_too_hot)
		show_next(document,
			  "Check the fans, the airflow and the power supply before any longer run.",
			  &none);
	else if (!record_is_stress(record))
		show_longer_runs(document, record);
	else if (record->seconds < LONG_LOAD_SECONDS)
		show_next(document,
			  "Some faults show only after an hour of heat, and this run was shorter.",
			  &none);
}
