/* What a comparison needs of one GPU in one run. Thousands must fit in memory. */
#ifndef COMPARE_SUMMARY_H
#define COMPARE_SUMMARY_H

#include "analysis/limits/metrics.h"
#include "base/array_pool.h"
#include "base/name_index.h"
#include "compare/bottleneck.h"

/* A result that a run timed. rate_value() gives its median in that process. */
struct rate {
	const char *name;
	enum unit unit;
	enum reach reach;
	enum bottleneck bottleneck;
	uint32_t flags;
	double jitter_percent; /* a loss that the timer alone can show */
	const char *inputs;    /* the hashes of the captured launches that were timed, or NULL */
};

/* The model of a GPU that would not describe itself. */
#define UNKNOWN_MODEL "unknown model"

struct omission {
	const char *name;
	const char *reason;
};

/* Another GPU of the same run. */
struct peer {
	const char *uuid;
	enum answer has_access;
};

enum fault_origin {
	ORIGIN_UNKNOWN,	 /* the run does not say, as for a hang or a broken limit */
	ORIGIN_SOFTWARE, /* the compiler, or the user's kernel */
	ORIGIN_HARDWARE, /* also wrong data whose cause is unknown */
};

/* A problem or a warning. Two on one card are the same if code and signature agree. */
struct symptom {
	enum code code;
	enum verdict verdict;  /* that of the code, or fail under --strict */
	const char *signature; /* such as the cause of wrong data; never NULL */
	const char *reason;
	enum fault_origin origin;
	enum action action; /* that it calls for; ACTION_NONE for the usual one of its code */
	bool is_state;	    /* the driver reports it whatever the test, for as long as it lasts */
	bool is_of_host;    /* wrong data from the host's own memory */
	bool is_overclock;  /* wrong data that the run's raised memory clock can explain */
};

/* A limit whose figure the run measured. */
struct judged_limit {
	const struct limit *limit;
	const char *breach; /* NULL if it was met */
};

/* A summary without a UUID holds a problem of the run as a whole. */
struct summary {
	uint64_t side;
	uint64_t run; /* the same for the GPUs of one run */
	const char *source;
	const char *host;
	const char *started;
	const char *command;
	const char *work; /* the command and its level */
	const char *tool_version;
	const char *driver;
	bool is_narrowed; /* the user, or doctor, chose among the host's GPUs */
	bool is_misdated; /* in a fleet: its date is missing, in the future, or of a reset clock */

	uint64_t index;
	const char *uuid;
	const char *model;
	const char *serial;
	const char *pci;
	const char *vbios;
	const char *device_id; /* NULL for a MIG slice or a virtual GPU */

	enum verdict verdict;
	enum code code; /* never CODE_NONE unless it passed */
	const char *reason;
	const char *cause;		  /* of wrong data */
	LIST_OF(struct symptom) symptoms; /* those of the verdict come first */

	double conditions[CONDITION_COUNT]; /* NAN where unknown */
	double *rate_values;		    /* in the order of `rates` */

	/* Runs of the same work have these four in common, so a pool owns them. */
	LIST_OF(struct rate) rates; /* none if the run was cut short or shared the GPU */
	LIST_OF(const char *) tests;
	LIST_OF(struct omission) skipped;
	LIST_OF(struct peer) peers;

	const char *slowest_peer; /* the UUID at the end of its slowest link, if that was timed */
	const char *peer_work;	  /* then the command and the number of GPUs */
	LIST_OF(struct judged_limit) limits;
	bool ran_probes;
	bool ran_arithmetic;
	bool is_slice; /* of MIG */
	bool is_complete;
	struct probes *probes; /* these three are kept only where they are compared */
	known_bug_list known_bugs;
	struct fuzz *fuzz;
};

/* These fill a zeroed summary in turn. Its texts are kept in `texts`, each only once. */
void summarise_run(struct summary *summary, struct name_index *texts, const struct record *run,
		   const char *source);
void summarise_gpu(struct summary *summary, struct name_index *texts, struct array_pool *lists,
		   const struct record *run, const struct gpu_record *gpu);
void summarise_symptoms(struct summary *summary, struct name_index *texts, const struct record *run,
			const struct gpu_record *gpu);
void choose_remedy(struct symptom *symptom, const struct gpu_record *gpu);
void summarise_limits(struct summary *summary, struct name_index *texts,
		      const struct gpu_record *gpu, const limit_list *limits);
void summarise_problem(struct summary *summary, struct name_index *texts, enum verdict verdict,
		       enum code code, const char *reason);

void summary_free(struct summary *summary);

/* The share of its memory that the run tested; 0 for none. */
double summary_coverage(const struct summary *summary);

bool summary_has_test(const struct summary *summary, const char *name);
bool summary_has_hardware_fault(const struct summary *summary);

/* The rate must be one of the summary's own. */
static inline double rate_value(const struct summary *summary, const struct rate *rate)
{
	return summary->rate_values[rate - summary->rates.items];
}

/* NULL if there is none of that name. */
const struct rate *summary_rate(const struct summary *summary, const char *name);
const char *summary_skip_reason(const struct summary *summary, const char *name);

#endif
