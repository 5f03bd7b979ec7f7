/* The dates of a fleet's runs: which is later, and which is too old. */
#include <math.h>
#include <string.h>

#include "compare/fleet/fleet.h"

double seconds_between(const struct summary *earlier, const struct summary *later)
{
	if (earlier->is_misdated || later->is_misdated)
		return NAN;
	return timestamp_seconds(later->started) - timestamp_seconds(earlier->started);
}

bool is_surely_later(const struct summary *later, const struct summary *run)
{
	return !later->is_misdated && !run->is_misdated &&
	       strcmp(later->started, run->started) > 0 && !text_equal(later->source, run->source);
}

char *reason_if_stale(const struct comparison *comparison, const struct summary *run)
{
	const double now = timestamp_seconds(comparison->judged_at);
	const double age = now - timestamp_seconds(run->started);
	const struct label date = date_label(run->started);

	if (isnan(now))
		return NULL;
	if (isnan(age))
		return text_copy("its latest test has no date");
	if (run->is_misdated)
		return text_format("its latest test is dated %s%s; check the host's clock, and "
				   "remove that record",
				   date.text, age < 0 ? ", in the future" : "");
	if (age <= comparison->max_age_seconds)
		return NULL;

	char *reason =
		text_format("it was last tested on %s, %s ago", date.text,
			    age < 2 * SECONDS_PER_DAY
				    ? time_label(age).text
				    : real_label(floor(age / SECONDS_PER_DAY), 0, " days").text);

	/* Someone who typed 30 or 6m probably meant days or months. */
	if (comparison->max_age_seconds < 3600)
		text_append(&reason, ", and --max-age is only %s",
			    time_label(comparison->max_age_seconds).text);
	return reason;
}
