/* What a chart shows, apart from how it is drawn. */
#ifndef REPORT_CHART_H
#define REPORT_CHART_H

#include "base/units.h"
#include "report/axis.h"
#include "report/page.h"

enum chart_type {
	CHART_LINES, /* through the points, in a band from low to high */
	CHART_MARKED_LINES,
	CHART_DOTS,
	CHART_COLUMNS,
	CHART_SPREAD, /* a small histogram with no y axis; a column reaches from low to high */
	/* Bars and intervals have a named row for each point, with low and high along x. */
	CHART_BARS,
	CHART_INTERVALS,
};

/* Whatever is NAN is not drawn. */
struct point {
	double x;
	double y;
	double low;
	double high;
	const char *name;
	struct label note;
	enum tone tone;
};

struct series {
	const char *name; /* for the legend; NULL leaves it out */
	LIST_OF(struct point) points;
};

/* A dashed reference line, such as a limit. It is drawn only if it has a label. */
struct guide_line {
	double value;
	struct label label;
};

/* A shaded part of the x axis. */
struct x_range {
	double from;
	double to;
};

/* A chart does not own its texts. */
struct chart {
	const char *title;
	enum chart_type type;
	struct axis x;
	struct axis y;
	LIST_OF(struct series) series;
	struct guide_line x_guide;
	struct guide_line y_guide;
	const char *shading; /* what the shaded ranges mean */
	LIST_OF(struct x_range) shaded;
	const char *footnote; /* names the points that stand out; may be NULL */
};

/* Points go to the series that was begun last. */
void chart_series(struct chart *chart, const char *name);
void chart_point(struct chart *chart, struct point point);

struct guide_line chart_guide(double value, const char *name, struct label amount);

bool chart_has_rows(const struct chart *chart);
bool chart_can_draw(const struct chart *chart, const struct point *point);
bool series_is_empty(const struct chart *chart, const struct series *series);
bool chart_is_empty(const struct chart *chart);

/* Widens the axes to hold all that is drawn. */
void chart_fit(struct chart *chart);

void chart_free(struct chart *chart);

#endif
