#include "analysis/clock_answer.h"

bool sweep_has_offsets(const struct clock_sweep *sweep)
{
	LIST_EACH(const struct clock_step, step, sweep->steps)
		if (fabs(step->offset_mhz) > 0)
			return true;
	return false;
}

bool comparison_is_about_clocks(const struct comparison *comparison)
{
	if (comparison->kind == COMPARISON_DRIVERS || comparison->hosts > 1)
		return false;
	LIST_EACH(const struct clock_sweep, sweep, comparison->clock_sweeps)
		if (comparison->gpus == 1 || sweep_has_offsets(sweep))
			return true;
	return false;
}

static void append_setting(char **text, const struct clock_sweep *sweep, double offset_mhz,
			   double mhz)
{
	if (isnan(mhz))
		text_append(text, "an unknown clock");
	else if (sweep_has_offsets(sweep) && !isnan(offset_mhz))
		text_append(text, "offset %+.0f (%.0f MHz)", offset_mhz, mhz);
	else
		text_append(text, "%.0f MHz", mhz);
}

char *sweep_answer(const struct clock_sweep *sweep)
{
	const struct clock_step *last = NULL;
	const struct clock_step *wrong = NULL;
	char *text = NULL;

	LIST_EACH(const struct clock_step, step, sweep->steps) {
		wrong = !wrong && step->gbps.samples == 0 ? step : wrong;
		last = step;
	}
	if (last && isnan(sweep->follows_to_mhz)) {
		text = text_copy("follows the memory clock all the way, to ");
		append_setting(&text, sweep, last->offset_mhz, last->memory_mhz);
	} else {
		text = text_copy("stops following the memory clock above ");
		append_setting(&text, sweep, sweep->follows_to_offset_mhz, sweep->follows_to_mhz);
	}
	if (wrong) {
		text_append(&text, ", and data is wrong at ");
		append_setting(&text, sweep, wrong->offset_mhz, wrong->memory_mhz);
	}
	return text;
}
