/* Says whether a run is too old to speak for a card or a host. */
#include <math.h>

#include "compare/fleet/fleet.h"

double seconds_between(const struct summary *earlier, const struct summary *later)
{
	return timestamp_seconds(later->started) - timestamp_seconds(earlier->started);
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
	/* Such a record would count as the latest until that day came. */
	if (age < -SECONDS_PER_DAY)
		return text_format("its latest test is dated %s, in the future; check the host's "
				   "clock, and remove that record",
				   date.text);
	if (age <= comparison->max_age_seconds)
		return NULL;
	return text_format("it was last tested on %s, %s ago", date.text,
			   age < 2 * SECONDS_PER_DAY
				   ? time_label(age).text
				   : real_label(floor(age / SECONDS_PER_DAY), 0, " days").text);
}
