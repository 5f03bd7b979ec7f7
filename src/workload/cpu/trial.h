/* Builds of a miscompiled kernel that log some of its values, within a budget. */
#ifndef WORKLOAD_CPU_TRIAL_H
#define WORKLOAD_CPU_TRIAL_H

#include "workload/cpu/trace.h"
#include "workload/cpu/wrong_output.h"
#include "workload/replay/run_builds.h"

struct trials {
	struct build_runner *runner;
	const struct probe_build *build; /* that they are compiled like */
	struct wrong_output wrong;
	struct dataflow flow;
	struct log_sites sites;
	uint64_t left;
	double deadline;
};

enum trial_result {
	TRIAL_NOT_RUN, /* it was refused, or the budget is spent */
	TRIAL_SAME_MISTAKE,
	TRIAL_CHANGED, /* the wrong output became right, or wrong in another way */
};

/* `chosen` is as for ptx_with_log(). `log` may be NULL, or has room for the window's. */
enum trial_result trial_run(struct trials *trials, const bool *chosen,
			    const struct log_window *window, uint8_t *log);

/* search_log.c: adds the first instruction that makes a wrong value from right ones. */
void place_by_log(struct trials *trials, instruction_list *place);

/* search_stores.c: adds the values whose stores change the mistake, and their users. */
void place_by_stores(struct trials *trials, const struct log_window *window,
		     instruction_list *place);

#endif
