/* Transfers that run at once, of which every byte is checked before and after it crosses. */
#ifndef WORKLOAD_PEER_EXCHANGE_H
#define WORKLOAD_PEER_EXCHANGE_H

#include "workload/peer/mesh.h"

/* If `from` and `to` are equal, the transfer is a control that never leaves its GPU. */
struct transfer {
	struct endpoint *from;
	struct endpoint *to;
	uint64_t source; /* offsets within the send and receive buffers */
	uint64_t target;
	uint64_t bytes;

	/* Set afresh by each run. Index 0 of the patterns is the transfer's first word. */
	struct pattern data;
	struct pattern poison; /* what the target holds before */
	uint64_t flip;	       /* data ^ poison */
	struct outcome outcome;
};

struct exchange {
	enum method method;
	struct endpoint *timer; /* the endpoint that times the whole exchange */
	LIST_OF(struct transfer) transfers;
	bool is_warm_up;
	double seconds; /* of the last run, or NAN */
};

/* An exchange of this transfer alone, which it borrows. */
struct exchange exchange_of(enum method method, struct transfer *transfer);

uint64_t hops_of(const struct transfer *transfer);

/* False, with no outcomes, if the job is to end or a GPU that took part is no longer healthy. */
bool exchange_run(struct mesh *mesh, struct exchange *exchange);

/* investigate.c: runs the exchange, adds it to the links, and investigates any bad word. */
void exchange_test(struct mesh *mesh, struct exchange *exchange);

/* stats.c. The addresses of links hold until the next is added. */
struct peer_link *stats_link(struct mesh *mesh, enum method method,
			     const struct transfer *transfer);
void stats_exchange(struct mesh *mesh, const struct exchange *exchange);
void stats_send_all(struct mesh *mesh);

#endif
