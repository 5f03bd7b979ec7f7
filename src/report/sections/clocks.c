/* Cards that ran at several memory clocks. */
#include "base/number.h"
#include "report/sections/sections.h"

enum { MOST_SWEEPS = 16 };

static void show_clock_sweep(struct document *document, const struct clock_sweep *sweep)
{
	const struct label last = real_label(sweep->follows_to_mhz, 0, " MHz");
	struct chart chart = {
		.title = "Bandwidth by memory clock",
		.type = CHART_MARKED_LINES,
		.x = AXIS_FITTED("memory clock, MHz", SCALE_PLAIN),
		.y = AXIS_FITTED("GB/s", SCALE_PLAIN),
		.x_guide = chart_guide(sweep->follows_to_mhz, "follows to", last),
	};
	const struct column columns[] = {{"Memory clock", COLUMN_NUMBER, 12},
					 {"Runs", COLUMN_NUMBER, .hidden = document->terse},
					 {or_unknown(sweep->name), COLUMN_NUMBER, 10},
					 {"Of expected", COLUMN_NUMBER, 12},
					 {""}};
	struct table table = TABLE_OF(columns);

	show_heading(document, 2, "%s%s%s", or_unknown(sweep->model), separator(document),
		     or_unknown(sweep->uuid));
	LIST_EACH(const struct clock_step, step, sweep->steps) {
		const struct estimate *gbps = &step->gbps;

		chart_point(&chart,
			    (struct point){step->memory_mhz, gbps->value, gbps->min, gbps->max});
		table_add(&table, TONE_PLAIN, "%s\t%s\t%s\t%s",
			  real_label(step->memory_mhz, 0, " MHz").text,
			  count_label(gbps->samples).text, measure_label(gbps->value, " GB/s").text,
			  real_label(step->percent_of_expected, 1, "%").text);
		if (gbps->samples == 0)
			table_add(&table, TONE_BAD, "WRONG DATA");
		else
			table_add(&table, TONE_WARN, "%s",
				  step->follows_clock ? "" : "falls behind");
	}
	show_chart(document, &chart);
	show_table(document, &table);
	if (isnan(sweep->follows_to_mhz))
		show_paragraph(document, "Bandwidth follows the memory clock all the way.");
	else
		show_paragraph(document, "Bandwidth stops following the memory clock above %s.",
			       last.text);
}

void show_clock_sweeps(struct document *document, const struct comparison *comparison)
{
	const uint64_t count = comparison->clock_sweeps.count;
	const uint64_t shown = document->terse ? smaller(count, MOST_SWEEPS) : count;

	for (uint64_t i = 0; i < shown; i++)
		show_clock_sweep(document, &comparison->clock_sweeps.items[i]);
	show_left_out(document, count, shown, "cards at several clocks");
}
