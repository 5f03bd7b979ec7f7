/* Adds a GPU's links to its results. Every row but all-to-one counts the data that it sends. */
#include <math.h>

#include "analysis/health/peer_rates.h"

static struct result *add_row(struct gpu_record *gpu, char *name, const char *counted)
{
	struct result *row = schema_init(&result_schema, LIST_ADD(gpu->results));

	row->name = name;
	row->group = text_copy(PEER_ROW);
	row->counted = text_copy(counted);
	row->reach = REACH_PEER;
	return row;
}

static void take_figures(struct result *row, const struct peer_link *link)
{
	row->unit = link->name == METHOD_LATENCY ? UNIT_NANOSECONDS : UNIT_GBPS;
	row->flags = (link->benchmark ? RESULT_BENCHMARK : 0) |
		     (link->route == ROUTE_NVLINK ? 0 : RESULT_HOST_BOUND);
	row->working_set_bytes = link->transfer_bytes;
	row->samples = link->samples;
	row->gbps = link->gbps;
	row->latency_ns = link->latency_ns;
	row->peak_gbps = link->peak_gbps;
}

/* A link whose rate is withheld counts as the slowest. */
static bool is_slower(const struct peer_link *link, const struct peer_link *other)
{
	if (link->name == METHOD_LATENCY)
		return isnan(link->latency_ns.median) ||
		       link->latency_ns.median > other->latency_ns.median;
	return isnan(link->gbps.median) || link->gbps.median < other->gbps.median;
}

/* If a GPU has more links than it uses at once, each counts for less. */
static struct spread counted_rate(const link_list *links, const struct peer_link *link)
{
	uint64_t peers = 0;

	if (link->name != METHOD_ALL_TO_ALL)
		return link->gbps;
	LIST_EACH(const struct peer_link, other, *links)
		peers += other->name == link->name && other->from == link->from;

	const double share = (double)link->peers_at_once / (double)peers;

	return (struct spread){.median = share * link->gbps.median,
			       .min = share * link->gbps.min,
			       .max = share * link->gbps.max};
}

static const char *what_is_counted(enum method method)
{
	if (method == METHOD_ALL_TO_ONE)
		return "received from all";
	return method_is_collective(method) ? "sent to all" : "on its slowest link";
}

static void add_method(const link_list *links, struct gpu_record *gpu, enum method method)
{
	const struct peer_link *slowest = NULL;
	struct result *row = NULL;

	LIST_EACH(const struct peer_link, link, *links) {
		if (link->name != method ||
		    (method == METHOD_ALL_TO_ONE ? link->to : link->from) != gpu->index)
			continue;
		if (!row)
			row = add_row(gpu, text_format(PEER_ROW "-%s", method_names[method]),
				      what_is_counted(method));

		const struct spread gbps = counted_rate(links, link);

		if (slowest && method_is_collective(method)) {
			row->gbps.median += gbps.median;
			row->gbps.min += gbps.min;
			row->gbps.max += gbps.max;
			row->peak_gbps = NAN; /* the links may share a port, or have one each */
			row->flags |= link->route == ROUTE_NVLINK ? 0 : RESULT_HOST_BOUND;
		} else if (!slowest || is_slower(link, slowest)) {
			take_figures(row, slowest = link);
			row->gbps = gbps;
		}
		row->bytes_moved = row->bytes_verified += link->bytes_verified;
		row->bad_words += link->bad_words;
	}
}

/* The pair's fastest one-way transfer method, or NULL. */
static const struct peer_link *best_method(const link_list *links, uint64_t from, uint64_t to)
{
	const struct peer_link *best = NULL;

	LIST_EACH(const struct peer_link, link, *links)
		if (link->from == from && link->to == to && method_is_one_way(link->name) &&
		    (!best || is_slower(best, link)))
			best = link;
	return best;
}

static void add_totals(const link_list *links, const struct gpu_record *gpu, struct result *row)
{
	LIST_EACH(const struct peer_link, link, *links) {
		row->bytes_verified += link->from == gpu->index ? link->bytes_verified : 0;
		row->bad_words += link_touches(link, gpu->index) ? link->bad_words : 0;
	}
	row->bytes_moved = row->bytes_verified;
	if (row->bad_words > 0)
		row->gbps = (struct spread){NAN, NAN, NAN};
}

const struct peer_link *extreme_link(const struct record *record, const struct gpu_record *gpu,
				     enum extreme wanted)
{
	const struct peer_link *found = NULL;

	LIST_EACH(const struct gpu_record, other, record->gpus) {
		const struct peer_link *link =
			best_method(&record->links, gpu->index, other->index);

		if (link && (!found || (wanted == SLOWEST_LINK ? is_slower(link, found)
							       : is_slower(found, link))))
			found = link;
	}
	return found;
}

/* The fastest has a row too, or a bridge could fail behind a slower path to another GPU. */
void add_peer_results(const struct record *record, struct gpu_record *gpu)
{
	const struct peer_link *slowest = extreme_link(record, gpu, SLOWEST_LINK);
	const struct peer_link *fastest = extreme_link(record, gpu, FASTEST_LINK);

	if (!slowest || !fastest)
		return;

	struct result *row = add_row(gpu, text_copy(PEER_ROW), "on its slowest link, at best");

	take_figures(row, slowest);
	add_totals(&record->links, gpu, row);
	take_figures(add_row(gpu, text_copy(FASTEST_PEER_ROW), "on its fastest link, at best"),
		     fastest);
	for (enum method method = METHOD_UNKNOWN + 1; method < METHOD_COUNT; method++)
		add_method(&record->links, gpu, method);
}
