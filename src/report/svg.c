/*
 * x is in percent and y in pixels, so a chart takes any width while its text keeps its size, which
 * a viewBox would not allow. The labels of the axes lie outside the element, in margins that the
 * style sheet leaves.
 */
#include "report/svg.h"

#include <inttypes.h>

enum {
	PLOT_HEIGHT = 150,
	SPREAD_HEIGHT = 34,
	ROW_HEIGHT = 36,
	ROW_TEXT = 15,
	ROW_MARK = 26,
	SERIES_COLOURS = 4
};

struct plot {
	struct page *page;
	const struct chart *chart;
	double height;
};

const char *tone_class(enum tone tone)
{
	static const char *const classes[] = {"plain", "good", "warn", "unsure", "bad", "muted"};

	return classes[tone];
}

static double x_percent(const struct plot *plot, double x)
{
	return 100 * axis_place(&plot->chart->x, x);
}

static double y_pixels(const struct plot *plot, double y)
{
	return plot->height * (1 - axis_place(&plot->chart->y, y));
}

static void put_line(const struct plot *plot, const char *class, double x1, double y1, double x2,
		     double y2)
{
	put(plot->page,
	    "<line class=\"%s\" x1=\"%.2f%%\" y1=\"%.1f\" x2=\"%.2f%%\" y2=\"%.1f\"/>\n", class, x1,
	    y1, x2, y2);
}

static void put_box(const struct plot *plot, const char *class, double left, double right,
		    double top, double height)
{
	put(plot->page,
	    "<rect class=\"%s\" x=\"%.2f%%\" y=\"%.1f\" width=\"%.2f%%\" height=\"%.1f\"/>\n",
	    class, left, top, fmax(right - left, 0.4), height);
}

static void put_dot(const struct plot *plot, double x, double y, double radius)
{
	put(plot->page, "<circle cx=\"%.2f%%\" cy=\"%.1f\" r=\"%.1f\"/>\n", x, y, radius);
}

static void put_label(const struct plot *plot, const char *class, double x, int shift, double y,
		      const char *text)
{
	put(plot->page, "<text class=\"%s\" x=\"%.2f%%\" dx=\"%d\" y=\"%.1f\">", class, x, shift,
	    y);
	put_xml(plot->page, "%s</text>\n", text);
}

static void put_x_axis(const struct plot *plot)
{
	const struct axis *axis = &plot->chart->x;
	const struct ticks ticks = axis_ticks(axis);

	for (unsigned int i = 0; i < ticks.count; i++) {
		const double x = x_percent(plot, ticks.values[i]);
		const bool is_zero_line = ticks.values[i] == 0 && chart_has_rows(plot->chart);

		put_line(plot, is_zero_line ? "axis" : "grid", x, 0, x, plot->height + 4);
		put_label(plot, "middle", x, 0, plot->height + 17,
			  axis_label(axis, ticks.values[i]).text);
	}
	put_line(plot, "axis", 0, plot->height, 100, plot->height);
	if (axis->title)
		put_label(plot, "middle", 50, 0, plot->height + 34, axis->title);
}

static void put_y_axis(const struct plot *plot)
{
	const struct axis *axis = &plot->chart->y;
	const struct ticks ticks = axis_ticks(axis);

	for (unsigned int i = 0; i < ticks.count; i++) {
		const double y = y_pixels(plot, ticks.values[i]);

		put_line(plot, "grid", 0, y, 100, y);
		put_label(plot, "end", 0, -7, y + 4, axis_label(axis, ticks.values[i]).text);
	}
	put(plot->page, "<text class=\"middle\" transform=\"translate(-45 %.1f) rotate(-90)\">",
	    plot->height / 2);
	put_xml(plot->page, "%s</text>\n", axis->title);
}

static void put_guides(const struct plot *plot)
{
	const struct guide_line *vertical = &plot->chart->x_guide;
	const struct guide_line *horizontal = &plot->chart->y_guide;

	if (vertical->label.text[0]) {
		const double x = x_percent(plot, vertical->value);
		const char *anchor = x < 20 ? "start" : x > 80 ? "end" : "middle";

		put_line(plot, "rule", x, -3, x, plot->height);
		put_label(plot, anchor, x, 0, -7, vertical->label.text);
	}
	if (horizontal->label.text[0]) {
		const double y = y_pixels(plot, horizontal->value);

		put_line(plot, "rule", 0, y, 100, y);
		put_label(plot, "end", 100, 0, y - 5, horizontal->label.text);
	}
}

/* The path restarts after a gap. A lone point is a line of no length, drawn as a dot. */
static void put_stroke(const struct plot *plot, const struct series *series)
{
	bool joined = false;

	put(plot->page, "<path class=\"stroke\" d=\"");
	LIST_EACH(const struct point, point, series->points) {
		const bool drawn = chart_can_draw(plot->chart, point);

		if (drawn)
			put(plot->page, "%c%.2f %.1f%s", joined ? 'L' : 'M',
			    x_percent(plot, point->x), y_pixels(plot, point->y),
			    joined ? "" : "h0");
		joined = drawn;
	}
	put(plot->page, "\"/>\n");
}

static bool has_band(const struct plot *plot, const struct point *point)
{
	return chart_can_draw(plot->chart, point) && point->low <= point->high;
}

/* Each unbroken run of points is a polygon: out along the highs, and back along the lows. */
static void put_band(const struct plot *plot, const struct series *series)
{
	const struct point *points = series->points.items;

	put(plot->page, "<path class=\"band\" d=\"");
	for (uint64_t first = 0, end = 0; first < series->points.count; first = ++end) {
		for (; end < series->points.count && has_band(plot, &points[end]); end++)
			put(plot->page, "%c%.2f %.1f", end == first ? 'M' : 'L',
			    x_percent(plot, points[end].x), y_pixels(plot, points[end].high));
		for (uint64_t i = end; i > first; i--)
			put(plot->page, "L%.2f %.1f", x_percent(plot, points[i - 1].x),
			    y_pixels(plot, points[i - 1].low));
	}
	put(plot->page, "\"/>\n");
}

/* A path cannot be written in percent, so it gets a viewport that is stretched to fit. */
static void put_curve(const struct plot *plot, const struct series *series)
{
	put(plot->page, "<svg viewBox=\"0 0 100 %.0f\" preserveAspectRatio=\"none\">\n",
	    plot->height);
	put_band(plot, series);
	put_stroke(plot, series);
	put(plot->page, "</svg>\n");
}

static void put_row(const struct plot *plot, const struct point *point, double top)
{
	const bool is_bar = plot->chart->type == CHART_BARS;
	const double y = top + ROW_MARK;

	put(plot->page, "<text class=\"name\" x=\"5\" y=\"%.1f\">", top + ROW_TEXT);
	put_xml(plot->page, "%s<tspan dx=\"8\">%s</tspan></text>\n", point->name, point->note.text);
	if (is_bar)
		put_box(plot, "solid", x_percent(plot, 0), x_percent(plot, point->x), y - 6, 12);
	if (point->low <= point->high)
		put_line(plot, is_bar ? "whisker" : "interval", x_percent(plot, point->low), y,
			 x_percent(plot, point->high), y);
	if (!is_bar)
		put_dot(plot, x_percent(plot, point->x), y, 4.5);
}

static void put_mark(const struct plot *plot, const struct point *point)
{
	const enum chart_type type = plot->chart->type;
	const double y = y_pixels(plot, point->y);
	const double height = fmax(plot->height - y, 2);

	if (type == CHART_COLUMNS)
		put_box(plot, "solid", x_percent(plot, point->x - 0.4),
			x_percent(plot, point->x + 0.4), plot->height - height, height);
	else if (type == CHART_SPREAD)
		put_box(plot, "solid", x_percent(plot, point->low),
			fmax(x_percent(plot, point->high), x_percent(plot, point->low) + 0.9),
			plot->height - height, height);
	else
		put_dot(plot, x_percent(plot, point->x), y, type == CHART_DOTS ? 4 : 2.5);
}

static void put_series(const struct plot *plot, const struct series *series)
{
	const struct chart *chart = plot->chart;
	double top = 0;

	if (chart->type == CHART_LINES || chart->type == CHART_MARKED_LINES)
		put_curve(plot, series);
	if (chart->type == CHART_LINES)
		return;
	LIST_EACH(const struct point, point, series->points) {
		if (!chart_can_draw(chart, point))
			continue;
		put(plot->page, "<g class=\"%s\">", tone_class(point->tone));
		if (chart_has_rows(chart))
			put_row(plot, point, top);
		else
			put_mark(plot, point);
		put(plot->page, "</g>");
		top += ROW_HEIGHT;
	}
}

static double height_of(const struct chart *chart)
{
	double height = 4;

	if (!chart_has_rows(chart))
		return chart->type == CHART_SPREAD ? SPREAD_HEIGHT : PLOT_HEIGHT;
	LIST_EACH(const struct point, point, chart->series.items[0].points)
		height += chart_can_draw(chart, point) ? ROW_HEIGHT : 0;
	return height;
}

static void put_caption(struct page *page, const struct chart *chart)
{
	put_xml(page, "<figcaption><b>%s</b>", chart->title);
	for (uint64_t i = 0; i < chart->series.count; i++) {
		const struct series *series = &chart->series.items[i];

		if (series->name && !series_is_empty(chart, series))
			put_xml(page, " <span><i class=\"trace%s\"></i>%s</span>",
				count_label(i % SERIES_COLOURS).text, series->name);
	}
	if (chart->shaded.count > 0)
		put_xml(page, " <span><i class=\"stretch\"></i>%s</span>", chart->shading);
	put(page, "</figcaption>\n");
}

void svg_chart(struct page *page, const struct chart *chart)
{
	const struct plot plot = {page, chart, height_of(chart)};
	const bool is_spread = chart->type == CHART_SPREAD;

	put(page, "<figure class=\"%s\">\n",
	    is_spread		    ? "spread"
	    : chart_has_rows(chart) ? "rows"
				    : "plot");
	put_caption(page, chart);
	put(page, "<div><svg role=\"img\" width=\"100%%\" height=\"%.0f\" aria-label=\"",
	    plot.height);
	put_xml(page, "%s\">\n", chart->title);
	LIST_EACH(const struct x_range, range, chart->shaded)
		put_box(&plot, "stretch", x_percent(&plot, range->from),
			x_percent(&plot, range->to), 0, plot.height);
	if (!chart_has_rows(chart) && !is_spread)
		put_y_axis(&plot);
	put_x_axis(&plot);
	put_guides(&plot);
	for (uint64_t i = 0; i < chart->series.count; i++) {
		put(page, "<g class=\"trace%" PRIu64 "\">\n", i % SERIES_COLOURS);
		put_series(&plot, &chart->series.items[i]);
		put(page, "</g>\n");
	}
	put(page, "</svg></div>\n");
	if (chart->footnote)
		put_xml(page, "<p>%s</p>\n", chart->footnote);
	put(page, "</figure>\n");
}
