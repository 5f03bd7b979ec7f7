/* The text format's tables of rates and latencies. */
#include <inttypes.h>
#include <math.h>

#include "base/units.h"
#include "report/text.h"

/* Small rates, such as a simulated GPU's, need a decimal to differ at all. */
static struct label figure_label(double value)
{
	return real_label(value, value < 100, "");
}

/* What stands in place of a share of the peak. */
static const char *place_label(const struct result *result)
{
	if (result->reach == REACH_L2)
		return "in L2";
	if (result->reach == REACH_DRAM && !isnan(result->latency_ns.median))
		return "in DRAM";
	return result->reach == REACH_SHARED ? "on chip" : "n/a";
}

static bool is_latency(const struct result *result)
{
	return !isnan(result->latency_ns.median) || text_equal(result->group, "latency");
}

static void put_row(struct page *page, const struct result *result)
{
	const struct spread *spread = is_latency(result) ? &result->latency_ns : &result->gbps;
	const double share = result_share(result);

	put(page, "  %-17s %10s", text_or(result->name, ""),
	    size_label(result->bytes_verified).text);
	if (result->bad_words > 0) {
		put(page, "   %" PRIu64 " WRONG WORD%s\n", result->bad_words,
		    result->bad_words == 1 ? "" : "S");
		return;
	}
	put(page, " %7s %7s %7s %8s  %s\n", figure_label(spread->median).text,
	    figure_label(spread->min).text, figure_label(spread->max).text,
	    isnan(share) ? place_label(result) : real_label(share, 1, "%").text,
	    text_or(result->counted, ""));
}

static void put_heading(struct page *page, const char *heading, bool of_latencies)
{
	put(page, "\n  %-17s %10s %7s %7s %7s %8s  %s\n", heading, "verified",
	    of_latencies ? "ns" : "GB/s", "min", "max", of_latencies ? "" : "of peak",
	    of_latencies ? "timed" : "bytes counted");
}

static const char *group_of(const struct result *result)
{
	return text_or(result->group, "");
}

/* The first row that is in the same group as this one. */
static const struct result *group_leader(const result_list *results, const struct result *result)
{
	const struct result *leader = results->items;

	while (!text_equal(group_of(leader), group_of(result)))
		leader++;
	return leader;
}

/* Without a heading, each group has a table of its own under its name. */
void text_results(struct page *page, const char *heading, const result_list *results)
{
	const bool by_group = heading[0] == '\0';

	LIST_EACH(const struct result, leader, *results) {
		if (leader != (by_group ? group_leader(results, leader) : results->items))
			continue;
		put_heading(page, by_group ? group_of(leader) : heading, is_latency(leader));
		LIST_EACH(const struct result, result, *results)
			if (!by_group || text_equal(group_of(result), group_of(leader)))
				put_row(page, result);
	}
}
