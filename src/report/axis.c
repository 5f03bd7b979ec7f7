#include "report/axis.h"

#include "base/text.h"

#define LARGEST_VALUE 0x1p64
#define SMALLEST_SPAN 1e-3

enum { MOST_STEPS = 5 };

bool axis_can_show(const struct axis *axis, double value)
{
	return fabs(value) <= LARGEST_VALUE && (axis->scale != SCALE_SIZES || value >= 1);
}

void axis_include(struct axis *axis, double value)
{
	if (!axis_can_show(axis, value))
		return;
	axis->low = fmin(axis->low, value);
	axis->high = fmax(axis->high, value);
}

/* Maps a value to a scale on which the ticks are evenly spaced. */
static double to_linear(const struct axis *axis, double value)
{
	return axis->scale == SCALE_SIZES ? log2(value) : value;
}

/* Rounds up to 1, 2 or 5 times a power of ten. */
static double decimal_step(double least)
{
	const double power = pow(10, floor(log10(least)));
	const double factor = least / power;

	return power * (factor <= 1 ? 1 : factor <= 2 ? 2 : factor <= 5 ? 5 : 10);
}

static double time_step(double least)
{
	static const double steps[] = {15,   30,   60,	 120,	300,   600,  900,
				       1800, 3600, 7200, 10800, 21600, 43200};
	const double day = 86400;

	if (least <= 10)
		return decimal_step(least);
	for (size_t i = 0; i < ARRAY_LENGTH(steps); i++)
		if (least <= steps[i])
			return steps[i];
	return day * decimal_step(fmax(least / day, 1));
}

static double step_for(enum axis_scale scale, double least)
{
	switch (scale) {
	case SCALE_COUNTS:
		return decimal_step(fmax(least, 1));
	case SCALE_INDEXES:
		return exp2(ceil(log2(fmax(least * MOST_STEPS / (MOST_TICKS - 1), 1))));
	case SCALE_SECONDS:
		return time_step(least);
	case SCALE_OFFSETS:
		return exp2(ceil(log2(fmax(least, 1))));
	case SCALE_SIZES:
		return ceil(least * MOST_STEPS / (MOST_STEPS - 1));
	case SCALE_PLAIN:
		break;
	}
	return decimal_step(least);
}

void axis_fit(struct axis *axis)
{
	if (!axis_can_show(axis, axis->low))
		axis->low = axis->scale == SCALE_SIZES;
	if (!axis_can_show(axis, axis->high) ||
	    axis->high - axis->low < SMALLEST_SPAN * fmax(fabs(axis->low), 1))
		axis->high = axis->low + fmax(fabs(axis->low) / 10, 1);

	const double span = to_linear(axis, axis->high) - to_linear(axis, axis->low);

	axis->step = step_for(axis->scale, span / MOST_STEPS);
	if (axis->scale == SCALE_PLAIN || axis->scale == SCALE_COUNTS) {
		axis->low = floor(axis->low / axis->step) * axis->step;
		axis->high = ceil(axis->high / axis->step) * axis->step;
	}
}

double axis_place(const struct axis *axis, double value)
{
	const double low = to_linear(axis, axis->low);

	return fmin(fmax((to_linear(axis, value) - low) / (to_linear(axis, axis->high) - low), 0),
		    1);
}

struct ticks axis_ticks(const struct axis *axis)
{
	/* The slack keeps a tick that rounding has put just outside an end. */
	const double slack = 1e-6;
	const double first = ceil(to_linear(axis, axis->low) / axis->step - slack);
	const double last = to_linear(axis, axis->high) / axis->step + slack;
	struct ticks ticks = {0};

	while (ticks.count < MOST_TICKS && first + ticks.count <= last) {
		const double value = (first + ticks.count) * axis->step;

		ticks.values[ticks.count++] = axis->scale == SCALE_SIZES ? exp2(value) : value;
	}
	return ticks;
}

struct unit_size {
	double size;
	const char *name;
};

/* Uses the largest unit that `measure` reaches. The units ascend, and end with a size of 0. */
static struct label in_units(double value, double measure, const struct unit_size *unit)
{
	struct label label;

	while (unit[1].size > 0 && measure >= unit[1].size)
		unit++;
	text_fit(label.text, sizeof(label.text), "%g%s", value / unit->size,
		 value == 0 ? "" : unit->name);
	return label;
}

struct label axis_label(const struct axis *axis, double value)
{
	static const struct unit_size times[] = {
		{1, " s"}, {60, " min"}, {3600, " h"}, {86400, " d"}, {0}};
	static const struct unit_size sizes[] = {{1, " B"},	   {0x1p10, " KiB"},
						 {0x1p20, " MiB"}, {0x1p30, " GiB"},
						 {0x1p40, " TiB"}, {0}};
	static const struct unit_size numbers[] = {
		{1, ""}, {1e6, " M"}, {1e9, " G"}, {1e12, " T"}, {0}};

	if (axis->scale == SCALE_SECONDS)
		return in_units(value, axis->step, times);
	if (axis->scale == SCALE_OFFSETS || axis->scale == SCALE_SIZES)
		return in_units(value, value, sizes);
	return in_units(value, axis->high, numbers);
}
