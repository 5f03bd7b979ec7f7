/* What the user asked for, as the parent hands it to its children. */
#ifndef WORKLOAD_JOB_H
#define WORKLOAD_JOB_H

#include "gpu/sizing.h"
#include "record/record.h"
#include "workload/replay/request.h"

enum workload {
	WORKLOAD_NONE,
	WORKLOAD_CHECK,
	WORKLOAD_STRESS,
	WORKLOAD_BENCH,
	WORKLOAD_REPRO,
	WORKLOAD_PROBE,
	WORKLOAD_FUZZ,
	WORKLOAD_COUNT
};

enum test_level { LEVEL_QUICK, LEVEL_STANDARD, LEVEL_THOROUGH, LEVEL_COUNT };

struct injection {
	uint64_t offset; /* of a word */
	uint64_t bit;
	uint64_t pass;
};

#define MOST_PROGRAMS (UINT64_C(1) << 48)

struct fuzz_request {
	uint64_t programs;     /* UNKNOWN if not given */
	uint64_t processes;    /* for each GPU; 0 for as many as suit the machine */
	uint64_t instructions; /* an architecture whose instructions are enough, or UNKNOWN */
};

/* One round over each part of a card that a kernel can use, but for the data paths. */
#define CARD_CHECK_TESTS "random,copy,atomics,l1,l2,shared-memory,host-transfer,compute"

struct replay_request {
	char *folder;	     /* of the capture, or NULL */
	text_list patterns;  /* of --kernel; none means all */
	uint64_t tries_left; /* other workers that may be started to get the program's addresses */
};

struct job {
	enum workload workload;
	char *uuid;
	uint64_t index; /* of that GPU */
	bool drives_display;
	bool paged;	     /* see struct board */
	struct memory known; /* what NVML said of the memory */
	uint64_t gpu_count;  /* of the run, whose workers share the host */
	double stall_seconds;
	char *driver_folder; /* NULL for the system's driver */
	uint64_t jit_level;  /* UNKNOWN for the driver's default */
	uint64_t seed;
	struct memory_request memory;
	enum test_level test_level;
	text_list tests; /* empty for the workload's own choice */
	uint64_t passes; /* UNKNOWN if not given */
	double duration; /* NAN if not given */
	double retention_wait;
	uint64_t words; /* in each buffer of repro; UNKNOWN if not given */
	bool stop_on_error;
	LIST_OF(struct injection) injections;
	struct probe_request probe;
	struct fuzz_request fuzz;
	struct replay_request replay;
	struct probes *replayed_so_far;	   /* by the workers that a captured kernel has ended */
	struct replay_loop *looped_so_far; /* the same, for stress */
	LIST_OF(struct job) ends; /* for the links: the same job for each GPU that takes part */
	path_list topology;
};

enum phase {
	PHASE_PREPARING, /* starting up, compiling, allocating: slow, and no work of the GPU's */
	PHASE_WORKING,
	PHASE_IDLE,
	PHASE_CLEANING,
};

/* How far a worker has got. */
struct progress {
	enum phase phase;
	char *activity;
	double seconds_left;
	double gbps; /* over the last moments, by the wall clock */
	uint64_t bytes_verified;
	bool diagnosing;
	uint64_t barriers;  /* how many it has reached; see session_barrier() */
	double waits_until; /* at the last of them, by clock_now(); or NAN */
	uint64_t launch;    /* the number of the captured launch that is being probed, or UNKNOWN */
	bool lacks_addresses; /* of a captured program; the worker ends, for another to try */
	uint64_t launch_runs; /* what its runs_before_stop would be */
	bool narrowing; /* a miscompile has been found, and changed builds of its kernel are running
			 */

	bool runs_program;   /* a generated one */
	bool doubts_program; /* its build has not finished a launch yet, or has given a wrong answer
			      */
	uint64_t program_seed;
};

/* What the process that tests the links is about to do, and on which GPUs: one, two or all. */
struct peer_step {
	enum phase phase;
	uint64_t one; /* GPU indexes, or UNKNOWN */
	uint64_t other;
	char *doing; /* messages print this after "while" */
};

extern const char *const test_level_names[LEVEL_COUNT];
extern const struct schema job_schema, progress_schema, peer_step_schema;

/* The JIT's level for the job's kernels, and the level that serves as their control. */
uint64_t job_jit_level(const struct job *job);
uint64_t job_other_jit_level(const struct job *job);

/* Whether the job runs until it is stopped. */
bool job_is_open_ended(const struct job *job);

/* The most passes of the job, or UNKNOWN for no limit. `usual` applies if it sets no bound. */
uint64_t job_passes(const struct job *job, uint64_t usual);

#endif
