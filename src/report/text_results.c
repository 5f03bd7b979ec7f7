/* The text format's table of rates. */
#include <inttypes.h>
#include <math.h>

#include "base/units.h"
#include "report/text.h"

/* Small rates, such as a simulated GPU's, need a decimal to differ at all. */
static struct label rate_label(double gbps)
{
	return real_label(gbps, gbps < 100, "");
}

static const char *cache_label(enum reach reach)
{
	if (reach == REACH_L2)
		return "in L2";
	return reach == REACH_SHARED ? "on chip" : "n/a";
}

static void put_row(struct page *page, const struct result *result)
{
	const double share = result_share(result);

	put(page, "  %-17s %10s", text_or(result->name, ""),
	    size_label(result->bytes_verified).text);
	if (result->bad_words > 0) {
		put(page, "   %" PRIu64 " WRONG WORD%s\n", result->bad_words,
		    result->bad_words == 1 ? "" : "S");
		return;
	}
	put(page, " %7s %7s %7s %8s  %s\n", rate_label(result->gbps.median).text,
	    rate_label(result->gbps.min).text, rate_label(result->gbps.max).text,
	    isnan(share) ? cache_label(result->reach) : real_label(share, 1, "%").text,
	    text_or(result->counted, ""));
}

void text_results(struct page *page, const char *heading, const result_list *results)
{
	if (results->count == 0)
		return;
	put(page, "\n  %-17s %10s %7s %7s %7s %8s  %s\n", heading, "verified", "GB/s", "min", "max",
	    "of peak", "bytes counted");
	LIST_EACH(const struct result, result, *results)
		put_row(page, result);
}
