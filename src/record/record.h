/*
 * The run record: all that a run saw and concluded. Every output is made from it alone.
 * doc/record.md describes it. Scripts depend on every key and enum name in src/record, so add new
 * ones and never rename any.
 */
#ifndef RECORD_RECORD_H
#define RECORD_RECORD_H

#include "record/comparison.h"
#include "record/doctor.h"
#include "record/fuzz.h"
#include "record/generated.h"
#include "record/health.h"
#include "record/limit.h"
#include "record/load_steps.h"
#include "record/peer_link.h"
#include "record/replay_loop.h"

#define RECORD_FORMAT "gpumemstress-run"
enum { RECORD_VERSION = 1 };

struct note {
	enum code code;
	char *reason;
	bool between_gpus; /* it is about a link between GPUs, and not the GPU itself */
};
typedef LIST_OF(struct note) note_list;

struct host {
	char *name;
	char *os;
	char *kernel;
	char *cpu;
	char *motherboard;
	char *bios;
};

struct driver {
	char *version; /* of user space */
	char *kernel_module;
	char *cuda;
	char *library;
};

/* What CUDA says of a GPU. */
struct device {
	char *card_uuid; /* differs from the GPU's for a MIG slice */
	bool mig;
	bool integrated;
	bool watchdog; /* the system ends long kernels, as it does for a display */
	enum answer ecc;
	char *compute_capability;
	uint64_t multiprocessors;
	uint64_t l2_bytes;
	double core_mhz; /* the rated boost clock, which some cards exceed */
	uint64_t bus_bits;
	double memory_mhz;
};

struct memory {
	uint64_t total_bytes;
	uint64_t free_bytes;
	uint64_t tested_bytes;
	uint64_t taken_bytes;  /* for the tests, which need not use all of it */
	uint64_t allocations;  /* that make up taken_bytes */
	bool taken_by_default; /* neither the user nor the command named a size */
	uint64_t card_bytes;   /* of the whole card, of which the GPU may be a slice */
	uint64_t cache_bytes;  /* not free, but page cache that Linux can drop */
	uint64_t others_bytes; /* held before the run, and not by the driver or a desktop */
};

enum wrong_buffer { BUFFER_NONE, BUFFER_IN, BUFFER_OUT, BUFFER_BOTH };

/* The outcome of the repro command. The words mean something only where index is known. */
struct repro {
	uint64_t words;
	uint64_t iterations; /* those that ran */
	bool fits_in_l2;
	bool mismatch; /* whether the two buffers differed */
	uint64_t iteration;
	uint64_t index;
	uint64_t in;
	uint64_t out;
	uint64_t expected;
	enum wrong_buffer wrong_buffer;
};

struct gpu_record {
	uint64_t index;
	char *uuid;
	char *pci;
	char *serial;
	char *name;
	bool simulated;
	bool chosen; /* by --device or CUDA_VISIBLE_DEVICES */
	double peak_gbps;

	/* Derived from the rest by judge_record(). */
	enum verdict verdict;
	enum code code;
	char *reason;
	note_list warnings;
	note_list remarks; /* what limits the verdict without changing it */
	limit_list limits;
	struct diagnosis *diagnosis;

	note_list problems; /* whatever stopped or spoiled the work */
	bool complete;	    /* all that was asked of this GPU ran */
	uint64_t passes;
	double load_seconds;
	struct memory memory;
	result_list results; /* by operation or benchmark */
	result_list tests;   /* the same work, by memory test */
	skip_list skipped;
	struct faults faults;
	struct fault_extent extent;
	struct onset onset;
	investigation_list inquiries;
	struct arithmetic *arithmetic;
	struct arithmetic *datapath;
	load_steps_list load_steps;
	struct generated *generated;
	struct repro *repro;
	struct probes *probes;
	struct replay_loop *replay_loop;
	known_bug_list known_bugs;
	struct fuzz *fuzz;
	struct device device;
	struct board board;
	struct health health;
	text_list libraries; /* the driver's files that the worker really loaded */
};

enum record_kind {
	KIND_TEST,	  /* the host's GPUs were tested */
	KIND_DESCRIPTION, /* they were only described */
	KIND_COMPARISON,  /* the record was made from other records */
	KIND_UNKNOWN,
};

/* What a pass leaves for a longer run to try. */
enum untried { UNTRIED_NOTHING, UNTRIED_HEAT, UNTRIED_TESTS_AND_HEAT };

struct record {
	char *format;
	uint64_t version;
	char *command;
	enum record_kind kind;
	char *tool_version;
	text_list argv;
	char *started;
	double seconds;
	struct host host;

	/* Derived from the rest by judge_record(). */
	enum verdict verdict;
	enum code code;
	char *reason;
	note_list warnings;

	bool complete; /* the run came to its end, and all that was asked for ran */
	bool injected;
	bool simulated;
	uint64_t seed;
	char *level;
	uint64_t jit_level; /* UNKNOWN where none was asked for */
	enum untried untried;
	char *repeat; /* a shell command that runs it again with the same data */
	note_list problems;
	note_list remarks;
	struct driver driver;
	text_list unseen_gpus; /* those that NVML shows and CUDA does not */
	LIST_OF(struct nvlink_card) nvlink_cards;
	LIST_OF(struct gpu_record) gpus;
	path_list topology;
	link_list links;
	LIST_OF(struct load_period) load_periods;
	struct comparison *comparison;
	struct doctor *doctor;
	LIST_OF(struct record) rounds; /* the sub-runs of drivers or doctor */
	enum stage stage;	       /* of a sub-run of doctor */
};

extern const struct schema note_schema, driver_schema, memory_schema, repro_schema,
	gpu_record_schema, record_schema;

#define RUN_KEY(member) FIELD_NAME(record, member)
#define GPU_KEY(member) FIELD_NAME(gpu_record, member)

/* A list keeps the first note of each code, which bounds it. */
void notes_add(note_list *notes, enum code code, const char *format, ...) PRINTF_LIKE(3);
void notes_add_of_link(note_list *notes, enum code code, const char *format, ...) PRINTF_LIKE(3);
void notes_add_copy(note_list *notes, const struct note *note);
/* Appends the text to an earlier note of the same code, if any, so that no remark is lost. */
void notes_join(note_list *notes, enum code code, const char *format, ...) PRINTF_LIKE(3);
void notes_add_error(note_list *notes, const struct error *error);
const struct note *notes_find(const note_list *notes, enum code code);
/* The note whose code outranks the others; NULL for an empty list. */
struct note *notes_worst(const note_list *notes);
void notes_free(note_list *notes);

bool record_is_stress(const struct record *record);

/* NULL if the run has none. */
const struct gpu_record *gpu_with_index(const struct record *record, uint64_t index);
const struct gpu_record *gpu_with_uuid(const struct record *record, const char *uuid);

/* 86 for compute capability 8.6, and 0 if it is not known. */
unsigned int device_capability(const struct device *device);

/* Whether the tensor cores have instructions of their own, beside the mma that we run. */
static inline bool device_has_tcgen05(const struct device *device)
{
	return device_capability(device) >= 100 && device_capability(device) < 120;
}

/* Two transfers a clock over the bus that CUDA reports; NAN if it reports none. */
double device_bus_gbps(const struct device *device);

/* Whether so little was tested that it may have stayed in L2. */
bool tested_only_cache(const struct gpu_record *gpu);

/* The user's kernel that the GPU ran, or NULL. */
static inline struct probe *user_kernel_of(const struct gpu_record *gpu)
{
	return probes_user_kernel(gpu->probes);
}

/* The program whose captured kernels the GPU replayed, or NULL. */
static inline const struct replayed_program *program_of_gpu(const struct gpu_record *gpu)
{
	return gpu->probes ? gpu->probes->program : NULL;
}

/* Whether the GPU ran the user's own code, from --ptx or from a capture. */
static inline bool ran_user_code(const struct gpu_record *gpu)
{
	return user_kernel_of(gpu) || program_of_gpu(gpu);
}

static inline bool gpu_ran_arithmetic(const struct gpu_record *gpu)
{
	return gpu->arithmetic && gpu->arithmetic->launches > 0;
}

/* CAUSE_UNKNOWN also if the GPU has no diagnosis. */
static inline enum cause diagnosed_cause(const struct gpu_record *gpu)
{
	return gpu->diagnosis ? gpu->diagnosis->cause : CAUSE_UNKNOWN;
}

static inline bool gpu_has_wrong_data(const struct gpu_record *gpu)
{
	return gpu->faults.bad_words > 0 || loop_count_wrong(gpu->replay_loop) > 0;
}

/* The check of the card after the probes or the fuzzing, or NULL. */
static inline const struct card_check *card_check_of(const struct gpu_record *gpu)
{
	if (gpu->fuzz)
		return gpu->fuzz->card_check;
	return gpu->probes ? gpu->probes->card_check : NULL;
}

/* Whether the record or any of its GPUs is marked as simulated. */
bool record_is_simulated(const struct record *record);

/* Whether the record has no GPU and no comparison, and so only a reason to show. */
bool record_is_empty(const struct record *record);

#endif
