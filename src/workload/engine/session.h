/* A job on one GPU: its resources, its observations, and its connection to the parent. */
#ifndef WORKLOAD_ENGINE_SESSION_H
#define WORKLOAD_ENGINE_SESSION_H

#include "analysis/cause/places.h"
#include "gpu/arena.h"
#include "kernel/loader.h"
#include "workload/engine/result_table.h"
#include "workload/engine/test.h"
#include "workload/job.h"
#include "workload/replay/source.h"

/* ORDER_GATHER says that the worker of another GPU is waiting at a barrier. */
enum order_kind { ORDER_NONE, ORDER_GO, ORDER_GATHER, ORDER_STOP };

struct order {
	enum order_kind kind;
	double given_at; /* by clock_now(); the same for all workers that leave a barrier together
			  */
};

struct session {
	const struct job *job;
	struct gpu_record *record;
	struct error error; /* whatever ends the job early */

	/* Tells the parent the record and the progress. False if the parent has gone. */
	bool (*report)(const struct session *session);

	/* Waits up to `seconds` for an order from the parent. */
	struct order (*listen)(double seconds);

	struct gpu gpu;
	struct loader loader;
	struct arena arena;
	struct replay_source replay; /* open if the job has a capture */
	uint64_t own_bytes;	     /* of the GPU's memory, held by replayed launches */
	struct result_table results;
	struct result_table tests;
	struct progress progress;
	/* What tests keep from pass to pass, and the tests whose open() was called. */
	struct link_buffers *link;
	struct compute_state *compute;
	struct generated_state *generated;
	test_list opened;
	/* While the retention test waits, this runs tests that need no memory. */
	void (*while_waiting)(struct session *session, double until);
	struct check_state *check; /* the state of while_waiting() */
	bool memory_rests;
	bool stop_asked;
	bool reports_only_progress;
	double released_at; /* from the last barrier; NAN while waiting at one */
	bool is_awaited;    /* by another worker, at a barrier */
	bool stop_for_fault;
	bool has_checked_integers;
	uint64_t cross_checks;
	uint64_t product_batches;
	struct places places;	  /* of all wrong words so far */
	uint64_t injections_made; /* a bit for each of the job's */

	double ends_at; /* by clock_now(), as best known; or NAN */
	double report_due;
	double rate_since;
	uint64_t bytes_since;
};

static inline bool gpu_has_no_errors(const struct gpu_record *gpu)
{
	return gpu->problems.count == 0 && !gpu_has_wrong_data(gpu);
}

/* Reading this many bytes pushes all other data out of L2. */
static inline uint64_t eviction_size(const struct session *session)
{
	return L2_MULTIPLE * session->record->device.l2_bytes;
}

/* Initialises the session and the record, with what the job knows of the GPU. */
void session_init(struct session *session, const struct job *job, struct gpu_record *record);

/* The caller has set report and listen, and the cuda and device of the GPU. */
bool session_open(struct session *session);
void session_close(struct session *session);

/* Takes the memory under test: as the job asks, or `bytes` of it if that is not 0. */
bool session_take_memory(struct session *session, uint64_t bytes);

/* Lists a test, or a part of one, as not run. Reports print the reason after "but". */
struct skip *session_skip(struct session *session, const char *name, const char *reason);
bool session_has_skipped(const struct session *session, const char *name);

/* Feeds the live rate. Call it between steps, so that the time and the bytes match. */
void session_count_moved(struct session *session, uint64_t bytes);

void session_report(struct session *session);

/* Reports if one is due. The parent treats a long silence in PHASE_WORKING as a hang. */
void session_heartbeat(struct session *session);

/* As session_enter(), but leaves out the record, which may be large, unless a report is due. */
void session_announce(struct session *session, enum phase phase);

/* Returns the previous phase. */
enum phase session_enter(struct session *session, enum phase phase);

/* Leaves the GPU alone for a while. False if the job is to end first. */
bool session_idle(struct session *session, double seconds);

/*
 * Waits until the workers of all GPUs have reached a barrier or ended. With a time in `until` and
 * not NAN, it waits no longer than that, and not for a worker that is diagnosing a fault. False if
 * the job is to end first.
 */
bool session_barrier(struct session *session, double until);

bool session_continues(const struct session *session);

/* Marks the job complete if it finished a pass and was not cut short. */
void session_conclude(struct session *session);

/* Clears an out-of-memory error, for an experiment that the test can do without. */
void session_ignore_no_memory(struct session *session);

/*
 * With all memory under test there may be no room for more code. This gives some back, and loses
 * what the rest held. arena_retake() undoes it.
 */
bool session_release_some(struct session *session);

/* Pinning and unpinning are slow, so these tell the parent not to take them for a hang. */
bool session_pin(struct session *session, struct host_buffer *buffer, uint64_t bytes);
void session_unpin(struct session *session, struct host_buffer *buffer);

#endif
