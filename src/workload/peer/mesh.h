/* Several GPUs in one process, each with a session of its own, and the access between them. */
#ifndef WORKLOAD_PEER_MESH_H
#define WORKLOAD_PEER_MESH_H

#include "kernel/batch.h"
#include "workload/engine/session.h"

/* One GPU of the mesh. Its memory holds a send buffer and then a receive buffer. */
struct endpoint {
	struct gpu_record record;
	struct session session;
	bool is_healthy; /* the GPU itself has shown no fault */
	bool is_busy;	 /* its batch has been begun */
	struct batch batch;
	struct outcome outcome; /* of its last batch */
};

typedef LIST_OF(struct endpoint *) endpoint_list;

enum access { ACCESS_UNASKED, ACCESS_NONE, ACCESS_OFF, ACCESS_ON };

/* The connection to the parent. The first two hooks are those of every session. */
struct mesh_hooks {
	bool (*report)(const struct session *session);
	struct order (*listen)(double seconds);
	void (*announce)(const struct peer_step *step);
	void (*send_link)(const struct peer_link *link);
};

struct link_stats {
	struct sampler samples;
	uint64_t investigations;
	double sent_at;
	bool has_changed;
};

struct mesh {
	const struct job *job;
	const struct mesh_hooks *hooks;
	struct cuda cuda;
	LIST_OF(struct endpoint) ends; /* one for each of the job's */
	uint64_t buffer_bytes;
	enum access *access; /* of each pair, and the same both ways */
	uint64_t group_size; /* where not all can have access at once; otherwise 0 */
	uint64_t random_state;

	/* What went wrong between GPUs, which ends the job and says nothing against any of them. */
	struct error error;
	bool stop_asked;
	bool stop_for_fault;
	link_list links;
	LIST_OF(struct link_stats) stats; /* one for each link */
};

/* A GPU that cannot be opened is left out; its session has the error. */
void mesh_open(struct mesh *mesh, const struct job *job, const struct mesh_hooks *hooks);

/* Does the job. True if all of it ran, among the GPUs that stayed healthy. */
bool mesh_work(struct mesh *mesh);

/* Each session reports for the last time. */
void mesh_close(struct mesh *mesh);
void mesh_free(struct mesh *mesh);

bool mesh_continues(const struct mesh *mesh);

/* Tells the parent the next step, to name it after a hang or crash. Two NULLs mean all GPUs. */
void mesh_announce(struct mesh *mesh, enum phase phase, const struct endpoint *one,
		   const struct endpoint *other, const char *format, ...) PRINTF_LIKE(5);
void stats_send(struct mesh *mesh, struct peer_link *link);

/* Makes the endpoint's context current, as any call on its GPU needs. */
bool endpoint_use(struct endpoint *end);

/* Runs memory tests on the GPU alone. If they find a fault, drops it and returns false. */
bool endpoint_test(struct mesh *mesh, struct endpoint *end, bool with_host);

/* Drops the GPU, for the error in its session or for this outcome of work in its own memory. */
void endpoint_drop(struct mesh *mesh, struct endpoint *end, const struct outcome *outcome);

/* access.c. ACCESS_OFF means that the driver has no room for another peer. */
enum access mesh_connect(struct mesh *mesh, struct endpoint *one, struct endpoint *other);
/* Connects the pair, if need be by disconnecting all others. False after an error. */
bool mesh_connect_anyhow(struct mesh *mesh, struct endpoint *one, struct endpoint *other);
void mesh_disconnect(struct mesh *mesh, struct endpoint *one, struct endpoint *other);
void mesh_disconnect_all(struct mesh *mesh);
bool mesh_is_direct(const struct mesh *mesh, const struct endpoint *one,
		    const struct endpoint *other);
bool mesh_has_atomics(struct mesh *mesh, const struct endpoint *from, const struct endpoint *to);

/* groups.c: orders the endpoints so that each group has the pairs that have sent least. */
void order_for_groups(const struct mesh *mesh, const endpoint_list *ends);

#endif
