/* Private to the supervisor: its children, and the loop that listens to them. */
#ifndef RUN_CHILDREN_H
#define RUN_CHILDREN_H

#include "run/child.h"
#include "run/supervision.h"

/* The supervisor's state for one GPU. Slot n belongs to the record's GPU n. */
struct slot {
	struct child worker;
	bool worker_is_done;
	uint64_t address_tries;	   /* workers that could not have a captured program's addresses */
	bool in_link_test;	   /* the peers process is using the GPU */
	const char *links_skipped; /* why its links were not tested, if they were to be */
	struct progress progress;
	uint64_t barriers_passed;
	bool was_called; /* to the barrier at which another worker waits */
	struct reading reading;
	double read_at;
	double counted_at;
	bool has_counters; /* the latest read of the counters succeeded */
	bool has_worked;
	bool worked_since_reading;
};

struct run_state {
	const struct job *job;
	const struct supervision *supervision;
	const struct observer *observer;
	struct record *record;
	double started;
	double polled_at;

	struct child finder;
	struct child watcher;
	struct child peers;
	LIST_OF(struct slot) slots;

	struct peer_step step; /* the peers process's current step */
	bool links_are_done;

	bool finder_can_work; /* it sees only one GPU, and so can be its worker */
	bool watcher_ready;
	bool has_inventory;
	text_list card_uuids; /* all that NVML shows */
	uint64_t lost_cards;
	uint64_t silent_cards; /* counted by NVML, which could not open or name them */
	char *nvml_version;

	char *stop_reason;    /* once the workers have been asked to stop: "SIGINT ended ..." */
	double stop_deadline; /* when they are killed if they have not stopped; otherwise NAN */
	struct note abort;    /* why everything was killed, if it was */
};

/* Starts a child with the driver of the job, and only `visible` GPUs unless that is NULL. */
bool run_start_child(struct run_state *run, struct child *child, const char *role,
		     const struct job *job, const char *visible, struct error *error);

/* Gives the job for one GPU, whose readings count from now. The job borrows all its memory. */
struct job assign_job(struct run_state *run, uint64_t slot, const struct job *job);
bool slot_is_at_work(const struct run_state *run, const struct slot *slot);

/* Waits briefly for messages, handles them, and enforces deadlines. False after an abort. */
bool poll_children(struct run_state *run);

/* In barrier.c. Lets the waiting workers go if it is time, and otherwise calls the others. */
void serve_barrier(struct run_state *run, double now);

/* Kills the remaining children, and warns of any that do not die. */
void kill_children(struct run_state *run);

/* Compares what CUDA shows with what NVML shows and the user expects, and numbers the GPUs. */
void check_inventory(struct run_state *run, bool cuda_is_restricted);

/*
 * In resume.c. If the GPU's worker ended during a captured launch, in a way that a kernel can
 * cause, moves the GPU's problem to that launch, so that another worker can go on.
 */
bool charge_stop_to_launch(struct gpu_record *gpu, const struct progress *progress);

/* Names the generated program that faulted or hung. If it is in doubt, the card is not blamed. */
void charge_stop_to_program(struct gpu_record *gpu, const struct progress *progress);

/* These are in links.c. test_links() does nothing unless the job has links to test. */
void test_links(struct run_state *run);
/* Call this last, since a worker's list of skipped tests replaces what was there. */
void list_skipped_links(struct run_state *run);
bool links_come_first(const struct job *job);
double seconds_for_links(const struct run_state *run);
/* Notes on each GPU that took part what ended the peers' current step. */
void links_abort(struct run_state *run, enum code code, const char *what);

/* Each handles one message, and gives false if it is malformed. */
bool handle_finder(struct run_state *run, const json_t *message, struct error *error);
bool handle_watcher(struct run_state *run, const json_t *message, struct error *error);
bool handle_peers(struct run_state *run, const json_t *message, struct error *error);
bool handle_worker(struct run_state *run, uint64_t slot, const json_t *message,
		   struct error *error);

#endif
