/* How one figure is spread over the cards of a model. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/number.h"
#include "report/sections/sections.h"

static char *name_outliers(const struct comparison *comparison, const struct scatter *scatter)
{
	enum { MOST_NAMED = 4 };
	char *names = NULL;
	uint64_t named = 0;

	LIST_EACH(const struct outlier, outlier, scatter->outliers) {
		if (outlier->card >= comparison->cards.count || named == MOST_NAMED)
			continue;

		char *place = card_place(&comparison->cards.items[outlier->card]);

		named++;
		text_append_item(&names, "; ", "%s: %s", place,
				 outlier->value == trunc(outlier->value)
					 ? real_label(outlier->value, 0, "").text
					 : estimate_label(outlier->value).text);
		free(place);
	}
	if (names && scatter->odd > named)
		text_append(&names, "; and %" PRIu64 " more", scatter->odd - named);
	return names;
}

/* The overall limit is not enough to go by, since each slot may have its own. */
static bool holds_outlier(const struct scatter *scatter, const struct point *column)
{
	const double slack = fabs(column->x) * 1e-7;

	LIST_EACH(const struct outlier, outlier, scatter->outliers)
		if (outlier->value >= column->low - slack && outlier->value <= column->high + slack)
			return true;
	return scatter->odd > scatter->outliers.count &&
	       (column->x > scatter->limit) == (scatter->limit > scatter->usual);
}

void show_spread(struct document *document, const struct comparison *comparison, const char *title,
		 const struct estimate *cards, const struct scatter *scatter)
{
	const double step = (cards->max - cards->min) / SCATTER_BINS;
	const bool is_whole = cards->min == trunc(cards->min) && cards->max == trunc(cards->max);
	char *outliers = name_outliers(comparison, scatter);
	struct chart chart = {
		.title = title,
		.type = CHART_SPREAD,
		.x = AXIS_FITTED(NULL, is_whole ? SCALE_COUNTS : SCALE_PLAIN),
		.y = {NULL, SCALE_PLAIN, 0, 1},
		.x_guide = chart_guide(scatter->limit, "limit", estimate_label(scatter->limit)),
		.footnote = outliers,
	};
	uint64_t fullest = 0;

	LIST_EACH(const struct bin, bin, scatter->bins)
		fullest = larger(fullest, bin->count);
	LIST_EACH(const struct bin, bin, scatter->bins) {
		const double low = cards->min + (double)bin->index * step;
		/* The least height keeps one card among thousands visible. */
		const double height = 0.2 + 0.8 * sqrt((double)bin->count / (double)fullest);
		struct point column = {low + step / 2, height, low, low + step};

		column.tone = holds_outlier(scatter, &column) ? TONE_BAD : TONE_PLAIN;
		if (cards->samples > 1)
			chart_point(&chart, column);
	}
	show_chart(document, &chart);
	free(outliers);
}
