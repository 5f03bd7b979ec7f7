/* Bandwidth, temperature, power and clocks over the run. */
#include "report/sections/sections.h"

/* Fewer samples make no curve, and the highest readings are shown elsewhere. */
enum { FEWEST_SAMPLES_DRAWN = 8 };

/* A shorter run shows little of how a card warms up, so its charts are collapsed. */
#define SHORT_SECONDS 30

#define BAND(member) offsetof(struct sample, member)

static const struct timeline {
	const char *title;
	const char *unit;
	double from; /* NAN: from the lowest reading */
	struct curve {
		const char *name;
		size_t band; /* 0, which is no band's offset, ends the curves */
	} curves[2];
} timelines[] = {
	{"Bandwidth", "GB/s", 0, {{NULL, BAND(gbps)}}},
	{"Temperature",
	 "°C",
	 NAN,
	 {{"core", BAND(core_celsius)}, {"memory", BAND(memory_celsius)}}},
	{"Power", "W", 0, {{NULL, BAND(watts)}}},
	{"Clocks", "MHz", 0, {{"core", BAND(core_mhz)}, {"memory", BAND(memory_mhz)}}},
};

static void add_curve(struct chart *chart, const struct health *health, const struct curve *curve)
{
	chart_series(chart, curve->name);
	LIST_EACH(const struct sample, sample, health->samples) {
		const struct band *band = (const void *)((const char *)sample + curve->band);

		axis_include(&chart->x, sample->seconds);
		chart_point(chart,
			    (struct point){sample->seconds, band->mean, band->min, band->max});
	}
}

static void add_slowdowns(struct chart *chart, const struct health *health)
{
	const struct sample *samples = health->samples.items;
	bool was_slowed = false;

	chart->shading = "slowed by heat or hardware";
	for (uint64_t i = 0; i < health->samples.count; i++) {
		const bool slowed = samples[i].too_hot || samples[i].hardware_slowdown;
		const double end = samples[i + (i + 1 < health->samples.count)].seconds;

		if (slowed && !was_slowed)
			LIST_ADD(chart->shaded)->from = samples[i].seconds;
		if (slowed)
			chart->shaded.items[chart->shaded.count - 1].to = end;
		was_slowed = slowed;
	}
}

static struct guide_line ceiling_of(const struct gpu_record *gpu, size_t band)
{
	const double watts = gpu->board.power_limit_watts;

	if (band == BAND(gbps))
		return chart_guide(gpu->peak_gbps, "peak", real_label(gpu->peak_gbps, 0, " GB/s"));
	if (band == BAND(watts))
		return chart_guide(watts, "limit", real_label(watts, 0, " W"));
	return (struct guide_line){0};
}

void show_timeline(struct document *document, const struct gpu_record *gpu)
{
	const bool is_short = !(gpu->load_seconds >= SHORT_SECONDS);

	if (!document->markup->chart || gpu->health.samples.count < FEWEST_SAMPLES_DRAWN)
		return;
	show_fold(document, is_short, 3, "Over time");
	show_paragraph(document,
		       "Lines are means; bands reach from the lowest reading to the highest.");
	for (size_t i = 0; i < ARRAY_LENGTH(timelines); i++) {
		const struct timeline *timeline = &timelines[i];
		struct chart chart = {
			.title = timeline->title,
			.type = CHART_LINES,
			.x = AXIS_FROM_ZERO("time from the start of the run", SCALE_SECONDS),
			.y = {timeline->unit, SCALE_COUNTS, timeline->from, NAN},
			.y_guide = ceiling_of(gpu, timeline->curves[0].band),
		};

		for (size_t j = 0; j < ARRAY_LENGTH(timeline->curves) && timeline->curves[j].band;
		     j++)
			add_curve(&chart, &gpu->health, &timeline->curves[j]);
		add_slowdowns(&chart, &gpu->health);
		show_chart(document, &chart);
	}
	show_fold_end(document, is_short);
}
