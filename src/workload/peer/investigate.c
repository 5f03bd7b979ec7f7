/* Finds out whether wrong data comes from a link or from a GPU at one of its ends. */
#include "analysis/cause/peer.h"
#include "analysis/statistics/significance.h"
#include "workload/peer/exchange.h"

/* With three controls to a repeat, five to seven failures are beyond chance. */
enum { CONTROLS = 3, MOST_REPEATS = 64, STAGED_ROUNDS = 3, MOST_INVESTIGATIONS = 4 };

static struct link_investigation *first_look(const struct mesh *mesh, enum method method,
					     const struct transfer *transfer)
{
	const struct outcome *outcome = &transfer->outcome;
	const uint64_t start =
		method == METHOD_LATENCY ? transfer->source : mesh->buffer_bytes + transfer->target;
	struct link_investigation *observed = schema_new(&link_investigation_schema);

	*observed = (struct link_investigation){.offset = outcome->found->offset - start,
						.expected = outcome->found->expected,
						.actual = outcome->found->actual,
						.bits = outcome_bits(outcome),
						.examined = outcome->found_count};
	EACH_BAD_WORD(found, *outcome) {
		observed->zeros += found->actual == 0;
		observed->old += found->actual == (found->expected ^ transfer->flip);
	}
	return observed;
}

/* A control: the same transfer method between the same two buffers, both on one GPU. */
static bool is_right_within(struct mesh *mesh, enum method method, const struct transfer *suspect,
			    struct endpoint *end)
{
	struct transfer control = {end, end, suspect->source, suspect->target, suspect->bytes};
	struct exchange exchange = exchange_of(method, &control);

	if (!exchange_run(mesh, &exchange))
		return false;
	if (control.outcome.bad_words > 0)
		endpoint_drop(mesh, end, &control.outcome);
	return end->is_healthy;
}

/* The whole exchange is repeated, since a link may fail only beside other traffic. */
static bool run_round(struct mesh *mesh, struct exchange *exchange, const struct transfer *suspect,
		      struct link_investigation *observed)
{
	if (!exchange_run(mesh, exchange))
		return false;
	stats_exchange(mesh, exchange);
	for (int i = 0; i < CONTROLS; i++)
		if (!is_right_within(mesh, exchange->method, suspect, suspect->from) ||
		    !is_right_within(mesh, exchange->method, suspect, suspect->to))
			return false;
	/* Count only now, since dropping a GPU frees the investigations of its links. */
	error_count_add(&observed->repeats, 1, suspect->outcome.bad_words > 0);
	error_count_add(&observed->controls, CONTROLS, 0);
	return true;
}

static bool try_staged(struct mesh *mesh, const struct transfer *suspect,
		       struct link_investigation *observed)
{
	struct transfer copy = *suspect;
	struct exchange exchange = exchange_of(METHOD_WRITE_ENGINE, &copy);

	mesh_disconnect(mesh, copy.from, copy.to);
	for (int i = 0; i < STAGED_ROUNDS; i++) {
		if (!exchange_run(mesh, &exchange))
			return false;
		error_count_add(&observed->staged, 1, copy.outcome.bad_words > 0);
	}
	return mesh_connect_anyhow(mesh, copy.from, copy.to);
}

/* The row that holds the investigation of this direction, or else the transfer's own. */
static struct peer_link *holder_of(struct mesh *mesh, enum method method,
				   const struct transfer *transfer)
{
	struct peer_link *own = stats_link(mesh, method, transfer);

	LIST_EACH(struct peer_link, link, mesh->links)
		if (link->from == own->from && link->to == own->to && link->inquiry)
			return link;
	return own;
}

static void investigate(struct mesh *mesh, struct exchange *exchange,
			const struct transfer *suspect)
{
	/* All rows of the exchange exist already, so this pointer stays valid. */
	struct peer_link *link = holder_of(mesh, exchange->method, suspect);
	struct link_stats *stats = &mesh->stats.items[link - mesh->links.items];
	bool ok = true;

	if (link_is_to_blame(link->inquiry) || stats->investigations == MOST_INVESTIGATIONS)
		return;
	stats->investigations++;
	if (!link->inquiry)
		link->inquiry = first_look(mesh, exchange->method, suspect);
	stats_send(mesh, link);
	/* A staged copy also crosses both host links and the host's RAM. */
	if (!link->direct)
		ok = endpoint_test(mesh, suspect->from, true) &&
		     endpoint_test(mesh, suspect->to, true);
	for (int i = 0; ok && i < MOST_REPEATS && !link_is_to_blame(link->inquiry); i++)
		ok = run_round(mesh, exchange, suspect, link->inquiry);
	/* If this is cut short, the mesh or the endpoint has the error. */
	if (ok && link->direct && link->inquiry->staged.tried == 0)
		(void)try_staged(mesh, suspect, link->inquiry);
	stats_send(mesh, link);
}

void exchange_test(struct mesh *mesh, struct exchange *exchange)
{
	bool saw_fault = false;

	if (exchange->transfers.count == 0 || !exchange_run(mesh, exchange))
		return;
	stats_exchange(mesh, exchange);
	LIST_EACH(const struct transfer, transfer, exchange->transfers) {
		if (transfer->outcome.bad_words == 0 || !transfer->from->is_healthy ||
		    !transfer->to->is_healthy)
			continue;
		saw_fault = true;
		investigate(mesh, exchange, transfer);
	}
	mesh->stop_for_fault |= saw_fault && mesh->job->stop_on_error;
}
