/* Adds each transfer's rate and errors to its link's statistics, and sends those to the parent. */

#include "base/clock.h"
#include "workload/peer/exchange.h"

#define SEND_SECONDS 0.5

struct peer_link *stats_link(struct mesh *mesh, enum method method, const struct transfer *transfer)
{
	const uint64_t from = transfer->from->record.index;
	const uint64_t to = transfer->to->record.index;
	struct peer_link *link = link_find(&mesh->links, from, to, method);

	if (link)
		return link;
	(void)LIST_ADD(mesh->stats);
	link = schema_init(&peer_link_schema, LIST_ADD(mesh->links));
	link->from = from;
	link->to = to;
	link->name = method;
	link->benchmark = mesh->job->workload == WORKLOAD_BENCH;
	link->direct = mesh_is_direct(mesh, transfer->from, transfer->to);
	return link;
}

void stats_send_all(struct mesh *mesh)
{
	for (uint64_t i = 0; i < mesh->links.count; i++)
		if (mesh->stats.items[i].has_changed)
			stats_send(mesh, &mesh->links.items[i]);
}

static void stats_transfer(struct mesh *mesh, const struct exchange *exchange,
			   const struct transfer *transfer)
{
	struct peer_link *link = stats_link(mesh, exchange->method, transfer);
	struct link_stats *stats = &mesh->stats.items[link - mesh->links.items];
	const bool is_latency = exchange->method == METHOD_LATENCY;
	const uint64_t bytes = is_latency ? hops_of(transfer) * WORD_BYTES : transfer->bytes;
	const double nanoseconds = exchange->seconds * 1e9;

	link->transfer_bytes = bytes;
	link->peers_at_once = 0;
	LIST_EACH(const struct transfer, other, exchange->transfers)
		link->peers_at_once += other->from == transfer->from;
	link->bytes_verified += bytes;
	link->bad_words += transfer->outcome.bad_words;
	if (!exchange->is_warm_up)
		sampler_add(&stats->samples, is_latency ? nanoseconds / (double)hops_of(transfer)
							: (double)bytes / nanoseconds);
	stats->has_changed = true;
	/* Send the first rate and every fault at once, since the next transfer may hang. */
	if (link->samples == 0 || transfer->outcome.bad_words > 0 ||
	    clock_now() - stats->sent_at >= SEND_SECONDS)
		stats_send(mesh, link);
	transfer->from->session.progress.bytes_verified += bytes;
	session_count_moved(&transfer->from->session, bytes);
}

void stats_exchange(struct mesh *mesh, const struct exchange *exchange)
{
	LIST_EACH(const struct transfer, transfer, exchange->transfers)
		stats_transfer(mesh, exchange, transfer);
}
