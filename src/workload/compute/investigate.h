/* The experiments after a wrong answer, which the datapath tests use too. */
#ifndef WORKLOAD_COMPUTE_INVESTIGATE_H
#define WORKLOAD_COMPUTE_INVESTIGATE_H

#include "analysis/cause/arithmetic.h"
#include "kernel/compute_launch.h"
#include "workload/engine/session.h"

enum { MOST_RERUNS = 128 };
#define RERUN_SECONDS 1.5

struct sm_diagnosis {
	struct session *session;
	struct arithmetic *stats;
	uint64_t random;
	uint32_t sm;
	struct launch_results results; /* of the last launch */
	struct launch_results earlier; /* of the failed work; unproven if none yet */
};

void investigate(struct session *session, const struct compute_launch *failed,
		 const struct launch_results *results, uint64_t random);

/* False if the module did not load, which is no error if memory was short. */
bool load_for_trial(struct session *session, struct loader *loader, const struct kernel *kernel);

/* The address holds until the next call. */
struct sm_unit_trial *add_trial(struct sm_diagnosis *diag, const struct calculation *calculation);

/* Runs the launch, and counts it if it reached the suspect. True if it was wrong there. */
bool fails_in_trial(struct sm_diagnosis *diag, struct compute_launch launch,
		    struct sm_unit_trial *trial);

/* Traces single iterations on the suspect, to find the first wrong operation. */
void trace_calculation(struct sm_diagnosis *diag, const struct calculation *calculation,
		       const struct compute_launch *failed, struct sm_unit_trial *trial);

void try_other_jit_level(struct sm_diagnosis *diag, struct compute_launch launch, uint64_t most);

#endif
