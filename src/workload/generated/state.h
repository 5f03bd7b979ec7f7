/* What the test `generated` keeps from pass to pass, and what its files share. */
#ifndef WORKLOAD_GENERATED_STATE_H
#define WORKLOAD_GENERATED_STATE_H

#include "workload/compute/state.h"
#include "workload/generated/producer.h"

enum { MOST_PRODUCERS = 8 };

/* The present program at one JIT level, as an arithmetic kernel. It points into itself. */
struct program_build {
	const struct kernel *kernels[2];
	struct module module;
	struct reference ref;
	struct calculation calculation;
	bool is_trusted; /* it has finished a launch, and is not being examined */
};

struct generated_state {
	struct generated *stats; /* the record's */
	struct producer producers[MOST_PRODUCERS];
	uint64_t producer_count; /* they take turns */
	uint64_t programs_taken;
	cuda_address room_for_code; /* held until the memory under test has been taken */

	double started;	  /* the first pass, by clock_now(); or 0 */
	double waited;	  /* for the compiler, in seconds */
	double last_pass; /* when the latest began */
	uint64_t sweeps;  /* of the memory, in the latest pass that was no experiment */

	struct long_program program;
	struct program_build build;
	struct program_build rebuild; /* at another level, or a second copy */
	struct arithmetic
		unexplained; /* of programs of that kind that failed on a few multiprocessors */
};

/* build.c */

/* The cubin must last until the build is unloaded. False if the job is to end. */
bool build_load(struct session *session, struct program_build *build, const char *cubin);
void build_unload(struct session *session, struct program_build *build);

/* Whether the compiler put registers in local memory, and so in DRAM. */
bool build_spills(struct session *session, const struct program_build *build);

/* Tells the parent that no generated program is running. */
void announce_no_program(struct session *session);

/* As calculation_start() and calculation_finish(). */
bool build_start(struct session *session, struct program_build *build,
		 struct compute_launch *launch);
bool build_finish(struct session *session, struct program_build *build,
		  const struct compute_launch *launch, struct launch_results *results);

/* examine.c */

/*
 * Finds out whose doing a wrong or missing answer is. If it is the card's, this records and
 * investigates it. That, and a pass that ends meanwhile, gives DISCARD_NONE.
 */
enum discard_reason examine_failure(struct pass *pass, struct compute_launch failed,
				    const struct launch_results *results);

/* generated.c */

/* As producer_take(), until the run's time is up, or for `grace` seconds if that is longer. */
bool take_product(struct pass *pass, struct producer *producer, double grace,
		  struct product *product);

/* run.c */

/* Runs the state's program, from its cubin. `memory` is for the traffic beside it. */
enum discard_reason run_long_program(struct pass *pass, const char *cubin, struct region *memory);

/* One sweep of a pass's memory traffic. */
void sweep_beside(struct pass *pass, struct region *memory);

#endif
