/* A chart's axis: its range, its ticks, and where a value lies on it. */
#ifndef REPORT_AXIS_H
#define REPORT_AXIS_H

#include <math.h>

#include "base/units.h"

enum axis_scale {
	SCALE_PLAIN,   /* from one round number to another */
	SCALE_COUNTS,  /* the same, in whole numbers */
	SCALE_INDEXES, /* of bits or multiprocessors */
	SCALE_SECONDS,
	SCALE_OFFSETS, /* bytes */
	SCALE_SIZES,   /* bytes, logarithmic */
};

struct axis {
	const char *title;
	enum axis_scale scale;
	double low; /* the least range; NAN leaves that end to the data */
	double high;
	double step; /* set by axis_fit() */
};

/* clang-format off */
#define AXIS_FROM_ZERO(title, scale) {title, scale, 0, NAN}
#define AXIS_FITTED(title, scale) {title, scale, NAN, NAN}
/* clang-format on */

/* Few enough for the labels to fit on a phone. */
enum { MOST_TICKS = 9 };

struct ticks {
	unsigned int count;
	double values[MOST_TICKS];
};

/* False for what is unknown, or too large to be any measurement. */
bool axis_can_show(const struct axis *axis, double value);
void axis_include(struct axis *axis, double value);

/* Chooses the range and the step, which the functions below need. */
void axis_fit(struct axis *axis);

/* From 0 at the low end to 1 at the high end, and never outside that. */
double axis_place(const struct axis *axis, double value);
struct ticks axis_ticks(const struct axis *axis);
struct label axis_label(const struct axis *axis, double value);

#endif
