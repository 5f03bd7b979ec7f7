#include "report/chart.h"

#include <stdlib.h>

void chart_series(struct chart *chart, const char *name)
{
	LIST_ADD(chart->series)->name = name;
}

void chart_point(struct chart *chart, struct point point)
{
	if (chart->series.count == 0)
		chart_series(chart, NULL);
	*LIST_ADD(chart->series.items[chart->series.count - 1].points) = point;
}

struct guide_line chart_guide(double value, const char *name, struct label amount)
{
	struct guide_line guide = {.value = value};

	text_fit(guide.label.text, sizeof(guide.label.text), "%s %s", name, amount.text);
	return guide;
}

bool chart_has_rows(const struct chart *chart)
{
	return chart->type == CHART_BARS || chart->type == CHART_INTERVALS;
}

bool chart_can_draw(const struct chart *chart, const struct point *point)
{
	return axis_can_show(&chart->x, point->x) && axis_can_show(&chart->y, point->y);
}

bool series_is_empty(const struct chart *chart, const struct series *series)
{
	LIST_EACH(const struct point, point, series->points)
		if (chart_can_draw(chart, point))
			return false;
	return true;
}

bool chart_is_empty(const struct chart *chart)
{
	LIST_EACH(const struct series, series, chart->series)
		if (!series_is_empty(chart, series))
			return false;
	return true;
}

static void fit_point(struct chart *chart, const struct point *point)
{
	struct axis *ranged =
		chart_has_rows(chart) || chart->type == CHART_SPREAD ? &chart->x : &chart->y;

	axis_include(&chart->x, point->x);
	axis_include(&chart->y, point->y);
	axis_include(ranged, point->low);
	axis_include(ranged, point->high);
}

static void fit_guide(struct axis *axis, struct guide_line *guide)
{
	if (!axis_can_show(axis, guide->value))
		*guide = (struct guide_line){0};
	if (guide->label.text[0])
		axis_include(axis, guide->value);
}

void chart_fit(struct chart *chart)
{
	LIST_EACH(const struct series, series, chart->series)
		LIST_EACH(const struct point, point, series->points)
			if (chart_can_draw(chart, point))
				fit_point(chart, point);
	fit_guide(&chart->x, &chart->x_guide);
	fit_guide(&chart->y, &chart->y_guide);
	axis_fit(&chart->x);
	axis_fit(&chart->y);
}

void chart_free(struct chart *chart)
{
	LIST_EACH(struct series, series, chart->series)
		free(series->points.items);
	free(chart->series.items);
	free(chart->shaded.items);
	*chart = (struct chart){0};
}
