/*
 * What the probe command saw: each probe, compiled in several ways and run several times.
 * A build is known by its probe's name, compiler, target, level and unfused.
 */
#ifndef RECORD_PROBES_H
#define RECORD_PROBES_H

#include "record/schema.h"

enum compiler { COMPILER_JIT, COMPILER_PTXAS, COMPILER_COUNT };

/* Scripts depend on the names of the next two enums: add, never rename. */
enum build_outcome {
	BUILD_NOT_RUN,
	BUILD_RIGHT,	/* for a user's kernel: the same as its first build */
	BUILD_WRONG,	/* in the same way in every run */
	BUILD_UNSTEADY, /* its runs disagree with each other */
	BUILD_SPILLED,	/* it wrote into a guard band */
	BUILD_REFUSED,	/* it did not compile */
	BUILD_STOPPED,	/* a launch was turned down, faulted or never ended */
	BUILD_OUTCOME_COUNT
};

enum probe_finding {
	FINDING_INCOMPLETE, /* nothing wrong so far, but not every build ran */
	FINDING_RIGHT,
	FINDING_FUSION,		  /* a user's kernel: levels differ by float fusion alone */
	FINDING_COMPILER,	  /* repeatably wrong at some levels, and right at others */
	FINDING_WRONG_EVERYWHERE, /* repeatably wrong in every build */
	FINDING_UNSTEADY,	  /* wrong now and then; a user's kernel: its repeats differ */
	FINDING_LEVELS_DIFFER,	  /* a user's kernel: each build is steady, but they disagree */
	FINDING_SPILLED,	  /* a user's kernel wrote into a guard band */
	FINDING_REFUSED,
	FINDING_STOPPED,
	FINDING_COUNT
};

/* The first word that was not as expected: by C, or by the first run of a user's kernel. */
struct probe_mismatch {
	char *buffer;
	bool in_guard;
	bool before_start; /* the offset counts back from the buffer's start, into its guard band */
	uint64_t offset;
	uint64_t expected;
	uint64_t actual;
	uint64_t run;
};

struct probe_build {
	enum compiler compiler;
	char *target; /* of the PTX, such as sm_50; the machine code is always the device's */
	uint64_t level;
	bool unfused;		    /* float fusion was forbidden, to see whether it is the cause */
	enum build_outcome outcome; /* derived by judge_record() */

	enum answer compiled;
	text_list log; /* the compiler's, by line */
	uint64_t registers;
	char *code_hash; /* of the machine code alone; for the JIT, as its linker makes it */

	bool finished;
	uint64_t runs;
	uint64_t wrong_runs;
	uint64_t odd_runs;     /* those whose output was not that of this build's first run */
	uint64_t spilled_runs; /* those that changed a guard band */
	uint64_t words_checked;
	uint64_t wrong_words;
	char *output_hash; /* of its first run; it depends on the seed */
	struct probe_mismatch *mismatch;
};
typedef LIST_OF(struct probe_build) probe_build_list;

struct probe {
	char *name; /* of the built-in probe, or the entry of a user's kernel */
	char *file; /* of a user's kernel; NULL for a built-in probe */

	/* Derived by judge_record(). */
	enum probe_finding finding;
	uint64_t safe_level; /* where levels disagree: the highest up to which all were right */

	probe_build_list builds;
};

struct probes {
	char *ptxas; /* its path, if one was used */
	char *ptxas_version;
	LIST_OF(struct probe) kernels;
};

extern const char *const compiler_names[COMPILER_COUNT];
extern const char *const build_outcome_names[BUILD_OUTCOME_COUNT];
extern const char *const probe_finding_names[FINDING_COUNT];
extern const struct schema probe_mismatch_schema, probe_build_schema, probe_schema, probes_schema;

/* These take and give NULL for none. */
const struct probe *probes_find(const struct probes *probes, const char *name);
const struct probe_build *probe_find_build(const struct probe *probe,
					   const struct probe_build *like);

/* Such as "jit sm_90 -O2". The caller frees it. */
char *probe_build_name(const struct probe_build *build);

/* The line of its log that says best why it was refused. */
const char *probe_build_complaint(const struct probe_build *build);

#endif
