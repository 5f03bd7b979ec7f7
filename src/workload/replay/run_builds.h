/*
 * Compiles and repeats the builds of one launch, whether it was planned or captured. Functions that
 * return false say that the work must stop, unless their comment says otherwise.
 */
#ifndef WORKLOAD_REPLAY_RUN_BUILDS_H
#define WORKLOAD_REPLAY_RUN_BUILDS_H

#include "workload/cpu/cpu_launch.h"
#include "workload/replay/builds.h"
#include "workload/replay/compile.h"
#include "workload/replay/element.h"

typedef LIST_OF(struct compiled) compiled_list;

/* What differs between the kinds of launch. A hook gets the runner's context and a build's index.
 */
struct launch_kind {
	bool records_code;	/* a build keeps its compiler's log and its code's hash */
	bool loads_one_build;	/* so that all have their variables at the same addresses */
	uint64_t runs_if_wrong; /* the least for the first build, once it has been wrong */

	/* Tells the parent that a build is about to be compiled, which may crash this process. */
	void (*announce_compiling)(void *context, uint64_t index);

	/* After a build failed to compile or run: whether the others go on. It may drop builds. */
	bool (*go_on_without)(void *context, uint64_t index);

	/* Comes before each series of runs. A run starts from fresh memory, and is counted. */
	bool (*use)(void *context, uint64_t index);
	bool (*run)(void *context, uint64_t index);

	/* Gives the launch other memory for the builds from `first` on, or leaves `moved` false. */
	bool (*move)(void *context, uint64_t first, bool *moved);
	bool (*run_moved)(void *context, uint64_t index);

	/*
	 * Runs loaded code once, or the program's own if that is NULL, and counts the run in a
	 * build that is not listed. That gets no run if the driver turns the launch down. With
	 * `as_baseline`, such runs are from now on compared with this one.
	 */
	bool (*run_apart)(void *context, struct compiled *code, struct probe_build *build,
			  bool as_baseline);

	/* May be NULL. The region is given by its place in the launch's list. */
	enum element_type (*type_of_region)(void *context, uint64_t region);
};

struct build_runner {
	struct session *session;
	const struct launch_kind *kind;
	void *context;
	probe_build_list *builds;
	compiled_list *codes; /* indexed as the builds. Code that is already there is used again. */

	const char *entry;
	const char *ptx; /* or NULL */
	char *control;	 /* the PTX of the unfused builds */

	/* Of a user's kernel that has PTX; see workload/cpu/compare_builds.h. */
	struct cpu_request cpu_request;
	struct cpu_launch cpu;
	struct cpu_run *cpu_run;
	struct ptx_comparison comparison; /* of the run that is being fetched */
	struct ptx_freedoms freedoms;
	bool knows_miscompile; /* from an earlier launch of the kernel, so it is not narrowed again
				*/
	bool has_counted_values;
	uint64_t differing_address; /* a byte that the builds dispute and the CPU did not write, or
				       0 */
};

uint64_t runs_asked(const struct job *job);

/* Leaves the builds and their code alone. */
void runner_free(struct build_runner *runner);

struct compiled *runner_code(const struct build_runner *runner, uint64_t index);
void codes_free(struct gpu *gpu, compiled_list *codes);

/* Compiles a build. Also false if it was refused and the kind does not go on without it. */
bool builds_compile(struct build_runner *runner, uint64_t index);
bool builds_repeat(struct build_runner *runner, uint64_t index, uint64_t runs);

/* Compiles and repeats each build from `first` on. */
bool builds_run_from(struct build_runner *runner, uint64_t first, uint64_t runs);

/*
 * Lists each build of the PTX again, without fusion and with exact sums. If these agree bit for
 * bit, one of the two caused a difference. False if the PTX has no control.
 */
bool builds_add_control(struct build_runner *runner, bool has_sums);

/*
 * Runs each finished build from `first` on once more, and then in other memory. A miscompile
 * follows its build. A card that went bad halfway through does not, nor does a bad cell or wire.
 */
bool builds_take_turns(struct build_runner *runner, uint64_t first);

/* Compiles other PTX as one of the builds was compiled. The caller frees the code. */
bool builds_compile_like(struct build_runner *runner, const struct probe_build *build,
			 const char *ptx, struct compiled *code);

/*
 * The control has none of the fused instructions, so it cannot show that fusion explains a large
 * difference. This writes the fusions out, and tells whether they move a result beyond rounding.
 * It changes the baseline.
 */
bool builds_measure_fusion(struct build_runner *runner, enum answer *beyond_rounding);

/* Returns the index of the hot build, which is a copy of `original` and comes last. */
uint64_t builds_hot(probe_build_list *builds, uint64_t original);

/* Repeats the hot build between passes of the load. */
bool builds_run_hot(struct build_runner *runner, uint64_t runs);

#endif
