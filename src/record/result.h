/* What a test or benchmark measured, and the wrong words that it found. */
#ifndef RECORD_RESULT_H
#define RECORD_RESULT_H

#include "schema/schema.h"

/* The part of the memory system that a rate says something about. */
enum reach { REACH_UNKNOWN, REACH_DRAM, REACH_L2, REACH_SHARED, REACH_LINK, REACH_PEER };

/* Reading this many times L2's size of other memory is sure to empty L2. */
enum { L2_MULTIPLE = 4 };

struct spread {
	double median;
	double min;
	double max;
};

/* A new unit is a row of `unit_table` in result.c, and a spread in struct result. */
enum unit { UNIT_GBPS, UNIT_NANOSECONDS, UNIT_TFLOPS, UNIT_PER_SECOND, UNIT_UNKNOWN, UNIT_COUNT };

struct unit_info {
	const char *label;    /* for people: "GB/s" */
	const char *quantity; /* "bandwidth" */
	const char *counts;   /* the heading over the results' `counted` */
	bool lower_is_better;
	const char *base_unit; /* without a prefix, as metrics have it: "bytes_per_second" */
	double in_base_units;
	size_t spread; /* where in a result its figures are */
};

enum result_flag {
	RESULT_BENCHMARK = 1 << 0, /* timed for its own sake, after a warm-up */
	RESULT_HEADLINE = 1 << 1,  /* pure reading, which stands for the memory's speed */
	RESULT_STEADY = 1 << 2,	   /* its samples are all of the same work, so a fall is a sag */
	RESULT_SWEPT = 1 << 3,	   /* one of a series over the size of the working set */
	RESULT_BOTH_WAYS = 1 << 4, /* the sum of a link's two directions */
	RESULT_HOST_BOUND =
		1 << 5,		   /* the host's CPU limits its rate, as for a call of the driver */
	RESULT_STREAMING = 1 << 6, /* a healthy card comes near its peak bandwidth in it */
	RESULT_IN_TURN = 1 << 7,   /* a test timed the host link while no other GPU used its own */
};

/* The group of the test that multiplies whole matrices, and the row of its rate. */
#define GEMM_GROUP "gemm"
#define GEMM_ROW "gemm-bf16"

struct result {
	char *name;
	char *group;
	char *counted; /* in words: what the figure counts */
	enum unit unit;
	uint32_t flags;
	enum reach reach;
	uint64_t working_set_bytes;
	uint64_t bytes_moved;
	uint64_t bytes_verified; /* of those moved: as they were read, or by the next reader */
	double operations;	 /* of arithmetic, all verified */
	uint64_t bad_words;
	uint64_t samples;
	double seconds;	    /* on the GPU's clock */
	struct spread gbps; /* of these, only that of the unit is known */
	struct spread latency_ns;
	struct spread tflops;
	struct spread per_second;
	double peak_gbps;  /* the ceiling that this rate is held against, if it has one */
	double slot_gbps;  /* a link's peak at the best generation of its slot, if that is higher */
	double early_gbps; /* medians of the first and the last samples of a long run */
	double late_gbps;
};
typedef LIST_OF(struct result) result_list;

static inline bool result_is_of_product(const struct result *result)
{
	return text_equal(result->group, GEMM_GROUP) || text_equal(result->name, GEMM_ROW);
}

/* A test, or a part of one, that does not apply to this GPU or driver. */
struct skip {
	char *name;
	char *reason;
	bool asked_for; /* by a name that selected nothing else that could run */
};
typedef LIST_OF(struct skip) skip_list;

/*
 * What an offset counts from: the memory under test, or a block's shared memory. The output of a
 * matrix product lies in the former, but may have gone wrong anywhere on its way there.
 */
enum space { SPACE_DEVICE, SPACE_SHARED, SPACE_PRODUCT, SPACE_UNKNOWN };

struct fault {
	char *test;
	uint64_t pass;
	enum space space;
	uint64_t offset;
	uint64_t expected;
	uint64_t actual;
	uint64_t sm; /* the multiprocessor that read it, or made a product; UNKNOWN for the host */
};

struct bin {
	uint64_t index;
	uint64_t count;
};
typedef LIST_OF(struct bin) bin_list;

enum { FAULTS_LISTED = 64 };

struct faults {
	uint64_t bad_words;
	LIST_OF(struct fault) first;
	bin_list by_bit; /* sorted by index, without empty bins */
	bin_list by_sm;
};

extern const char *const reach_names[REACH_PEER + 1];
extern const char *const unit_names[UNIT_COUNT];
extern const struct unit_info unit_table[UNIT_COUNT];
extern const struct schema spread_schema, result_schema, skip_schema, bin_schema, fault_schema,
	faults_schema;

const struct result *result_find(const result_list *results, const char *name);

/* The first result that has the flag, or NULL. */
const struct result *result_with(const result_list *results, enum result_flag flag);

/* NAN for a NULL result, and for one in another unit. */
struct spread result_gbps(const struct result *result);

/* The result's figures in its own unit; NAN if that unit is unknown. */
struct spread result_spread(const struct result *result);
void result_set_spread(struct result *result, struct spread spread);

/* The median as a percentage of the result's peak, or of its slot's; or NAN. */
double result_share(const struct result *result);

void bins_add(bin_list *bins, uint64_t index, uint64_t count);
uint64_t bins_count(const bin_list *bins, uint64_t index);

#endif
