/*
 * What the probe command saw: each probe, compiled in several ways and run several times.
 * A build is known by its probe's name, compiler, target, level, unfused and hot.
 */
#ifndef RECORD_PROBES_H
#define RECORD_PROBES_H

#include "record/cpu_run.h"
#include "record/doctor.h"

/* The level that the driver uses unless it is asked for another. It is also the highest. */
enum { DEFAULT_JIT_LEVEL = 4 };

/* Below this, most of the time between two events is launch overhead. */
#define BRIEF_SECONDS 100e-6

enum compiler { COMPILER_JIT, COMPILER_PTXAS, COMPILER_UNKNOWN, COMPILER_COUNT };

enum build_outcome {
	BUILD_NOT_RUN,
	BUILD_RIGHT,	/* for a user's kernel: the same as its first build */
	BUILD_WRONG,	/* in the same way in every run */
	BUILD_UNSTEADY, /* its runs disagree with each other */
	BUILD_SPILLED,	/* it wrote into a guard band */
	BUILD_REFUSED,	/* it did not compile */
	BUILD_STOPPED,	/* a launch was refused, faulted or never ended */
	BUILD_CRASHED,	/* the compiler crashed on it, or never came back */
	BUILD_UNKNOWN,
	BUILD_OUTCOME_COUNT
};

enum probe_outcome {
	PROBE_INCOMPLETE, /* nothing wrong so far, but not every build ran */
	PROBE_RIGHT,
	PROBE_FUSION,		/* a user's kernel: levels differ by float fusion alone */
	PROBE_ROUNDING,		/* a user's kernel: runs differ within the tolerance given */
	PROBE_SUM_ORDER,	/* a user's kernel: runs differ by the order of float sums */
	PROBE_ORDER_DEPENDENT,	/* a user's kernel: its runs differ by design */
	PROBE_NOT_REPLAYED,	/* a captured kernel: it could not be saved, set up or run */
	PROBE_UNREPRODUCED,	/* a captured kernel: replays agree, but not with the program */
	PROBE_COMPILER,		/* repeatably wrong at some levels, and right at others */
	PROBE_WRONG_EVERYWHERE, /* repeatably wrong in every build */
	PROBE_UNSTEADY,		/* wrong now and then; a user's kernel: its repeats differ */
	PROBE_LEVELS_DIFFER,	/* steady builds disagree, but the compiler is not proven wrong */
	PROBE_MISCOMPILED,	/* a user's kernel: builds disagree with the CPU */
	PROBE_UNDEFINED,	/* a user's kernel: the CPU found undefined behaviour */
	PROBE_CARDS_DIFFER, /* a user's kernel: steady on each of two like cards, but not alike */
	PROBE_SPILLED,	    /* a user's kernel wrote into a guard band */
	PROBE_REFUSED,
	PROBE_STOPPED,
	PROBE_CRASHED,
	PROBE_CARD, /* it went wrong on a card that fails our own tests too */
	PROBE_UNKNOWN,
	PROBE_COUNT
};

/* The first word that was not as expected: by C, by the CPU, or by a user's kernel's first run. */
struct probe_mismatch {
	char *buffer;
	bool in_guard;
	bool before_start; /* the offset counts back from the buffer's start, into its guard band */
	uint64_t offset;
	uint64_t expected;
	uint64_t actual;
	uint64_t run;

	/* Where the buffer has a type: the first wrong element, with its values as texts. */
	char *type;
	uint64_t element;
	char *expected_value;
	char *actual_value;

	struct code_location *store; /* against the CPU: where the CPU wrote the value, if it did */
	bool any_place; /* against the CPU: the word's place is open, but no thread stores it */
};

struct probe_build {
	enum compiler compiler;
	char *target; /* of the PTX, such as sm_50; the machine code is always the device's */
	uint64_t level;
	bool unfused;		    /* float fusion was forbidden, to see whether it is the cause */
	bool exact_sums;	    /* float atomics were also made independent of their order */
	bool hot;		    /* it was repeated between periods of full load */
	enum build_outcome outcome; /* derived by judge_record() */

	bool compiling; /* it was being compiled when the record ended */
	enum answer compiled;
	text_list log; /* the compiler's, by line */
	uint64_t registers;
	char *code_hash; /* of the machine code alone; for the JIT, as its linker makes it */

	bool finished;
	uint64_t runs;
	uint64_t wrong_runs;
	uint64_t odd_runs;	   /* those whose output was not that of this build's first run */
	uint64_t spilled_runs;	   /* those that changed a guard band */
	uint64_t unexpected_runs;  /* those that missed an output of --expect */
	uint64_t misread_runs;	   /* wrong ones whose buffers differed when read again */
	double largest_difference; /* of floats, as a share of the largest in their buffer */
	uint64_t words_checked;
	uint64_t wrong_words;
	char *output_hash;	      /* of its first run; it depends on the inputs */
	enum answer wrong_when_moved; /* in a run at other addresses, made only after a mismatch */
	struct probe_mismatch *mismatch;

	bool beyond_rounding; /* some run differed from the first run by more than rounding */

	/* Of a user's kernel that the CPU ran too. */
	uint64_t cpu_runs;	 /* those that were compared with the CPU's outputs */
	uint64_t cpu_wrong_runs; /* those of them that disagreed */
	enum answer cpu_wrong_when_moved;
	struct probe_mismatch *cpu_mismatch;

	/* Of a captured launch. Its mismatch is against the first run of the program's code. */
	bool as_in_program;	 /* the program's own code: the JIT's, or else what it came with */
	uint64_t commonest_runs; /* those that gave its most frequent output */
	uint64_t reordered_runs; /* those that left the first run's words in other places */
	enum answer same_when_moved; /* in other memory cells, which are tried after a mismatch */
};
typedef LIST_OF(struct probe_build) probe_build_list;

/* What a kernel's PTX leaves open. */
struct ptx_freedoms {
	bool fusion;
	bool approximations;
	bool float_sums;     /* by atomics */
	bool exchanged_sums; /* it adds floats, and its blocks pass values by flags or locks */
	bool open_order;     /* it uses what an atomic returns, a clock or its place on the GPU */
};

static inline bool freedoms_allow_rounding(struct ptx_freedoms freedoms)
{
	return freedoms.fusion || freedoms.approximations || freedoms.float_sums ||
	       freedoms.exchanged_sums;
}

/* Between runs of the same machine code. */
static inline bool freedoms_allow_variation(struct ptx_freedoms freedoms)
{
	return freedoms.float_sums || freedoms.exchanged_sums || freedoms.open_order;
}

/* One saved launch of a captured kernel. A run is wrong if the program got something else. */
struct replayed_launch {
	uint64_t number;     /* among the capture's launches */
	uint64_t repetition; /* 1 for the kernel's first launch in its process */
	char *input_hash;
	char *doubt; /* why a sound GPU might not repeat the program's result */
	bool has_ptx;
	struct ptx_freedoms freedoms;
	enum answer fusion_beyond_rounding; /* if written out; tried after a large difference */
	struct cpu_run *cpu;		    /* NULL without PTX */

	double seconds; /* of the fastest run of the program's code */
	bool finished;
	char *refusal;		   /* why it could not be set up or launched */
	char *not_compared;	   /* why some builds of its PTX did not run */
	char *stop;		   /* how it ended its worker */
	uint64_t runs_before_stop; /* of the program's code; UNKNOWN if another build stopped */

	enum probe_outcome finding; /* derived by judge_record() */
	probe_build_list builds;    /* the program's own code comes first */
};

/* The program whose capture was replayed. */
struct replayed_program {
	text_list words;      /* of its command */
	uint64_t exit_status; /* each UNKNOWN if it did not end so */
	uint64_t signal;
	text_list faults; /* of the GPU, while it ran */
	uint64_t graph_launches;
	uint64_t unlisted_kernels;   /* for whose names the capture had no room */
	uint64_t lost_processes;     /* whose later launches were not seen */
	uint64_t unselected_kernels; /* by --kernel */
};

struct probe {
	char *name; /* of the built-in probe, or the entry of a user's kernel */
	char *file; /* of a user's kernel; NULL for a built-in probe */

	/* Of a user's kernel. */
	char *input_hash; /* of its PTX, its launch and all its data */
	bool has_expected;
	bool has_tolerance;
	char *tolerance; /* in words */
	struct ptx_freedoms freedoms;
	enum answer fusion_beyond_rounding; /* as for a captured launch */
	struct cpu_run *cpu;
	bool writes_addresses; /* which differ from GPU to GPU */
	double sum_slack;      /* the most that the order of its sums can explain, or NAN */
	bool wrote_only_zeros;
	text_list unset_constants; /* that it uses, and that neither the PTX nor --const sets */
	text_list unset_globals;

	/* Of a captured kernel, whose builds are those of its launches. */
	char *readable_name;
	uint64_t number;   /* among the capture's kernels, which may share a name */
	uint64_t launched; /* how often, by the program */
	char *toolkit;	   /* that made the machine code which came with the program */
	char *omission;	   /* why no launch was saved: a name from doc/capture.md */
	char *omission_words;
	LIST_OF(struct replayed_launch) launches;

	/* Derived by judge_record(). */
	enum probe_outcome finding;
	char *detail;			/* of a captured kernel: its finding in words */
	enum culprit culprit;		/* of a user's kernel: itself, the driver or the toolkit */
	bool certain;			/* whether the culprit is more than probable */
	char *defect;			/* of undefined behaviour */
	struct code_location *location; /* of that, or of a miscompile */
	char *family;			/* the known miscompile that it is */
	char *workaround;		/* one that was tried, and worked */
	uint64_t safe_level; /* where levels disagree: the highest up to which all were right */

	probe_build_list builds;
};

/* Our own tests of the card, which run before a compiler or a user's kernel is blamed. */
struct card_check {
	bool complete;
	enum verdict verdict;
	enum code code;
	char *reason;
};

struct probes {
	char *ptxas; /* its path, if one was used */
	char *ptxas_version;
	LIST_OF(struct probe) kernels;
	struct card_check *card_check;
	struct replayed_program *program; /* if the kernels are those of a capture */
};

extern const char *const compiler_names[COMPILER_COUNT];
extern const char *const probe_outcome_names[PROBE_COUNT];
extern const struct schema probe_mismatch_schema, probe_build_schema, probe_schema,
	card_check_schema, probes_schema, replayed_launch_schema, replayed_program_schema;

/* These accept NULL, and return NULL if they find nothing. */
const struct probe *probes_find(const struct probes *probes, const char *name);
struct probe *probes_user_kernel(const struct probes *probes);
const struct probe_build *probe_find_build(const struct probe *probe,
					   const struct probe_build *like);
const struct probe_build *probe_hot_build(const struct probe *probe);

/* Over all builds. The difference leaves out the unfused ones, and is NAN if there is none. */
double probe_largest_difference(const struct probe *probe);
uint64_t probe_misread_runs(const struct probe *probe);

/* Whether every run that was compared with the CPU disagreed with it, and there was one. */
bool build_contradicts_cpu(const struct probe_build *build);

/*
 * Whether one result came in more than half of the runs. A fault leaves such a usual result, and
 * code whose results vary by design seldom has one.
 */
static inline bool has_usual_result(uint64_t commonest_runs, uint64_t runs)
{
	return 2 * commonest_runs > runs;
}

/* Whether all runs agreed, or differed only as PTX or the user's tolerance allows. */
bool outcome_is_benign(enum probe_outcome outcome);

/* Such as " unfused", or "" for the PTX as it was given. */
const char *probe_build_variant(const struct probe_build *build);

/* Such as "jit sm_90 -O2". The caller frees it. */
char *probe_build_name(const struct probe_build *build);

/* The line of its log that says best why it was refused. */
const char *probe_build_complaint(const struct probe_build *build);

/* A kernel's readable name, cut to fit on a line. */
struct probe_title {
	char text[104];
};
struct probe_title probe_title(const struct probe *probe);

/* The time of a captured kernel: the sum over its launches that were timed, or 0. */
double captured_seconds(const struct probe *probe);

/* Whether some build of a captured kernel's PTX could not be compared, or the CPU not run it. */
bool probe_has_gap(const struct probe *probe);

#endif
