/* What the experiments after a mismatch saw, and the diagnosis that is derived from it. */
#ifndef RECORD_INVESTIGATION_H
#define RECORD_INVESTIGATION_H

#include "record/arithmetic.h"
#include "record/extent.h"
#include "record/result.h"

/* Each cause has a row in analysis/cause/table.c. */
#define CAUSES(X) \
	X(CAUSE_UNKNOWN, "unknown") \
	X(CAUSE_STORED_BIT, "stored-bit") \
	X(CAUSE_ADDRESS_LINE, "address-line") \
	X(CAUSE_RETENTION, "retention") \
	X(CAUSE_READ_PATH, "read-path") \
	X(CAUSE_WRITE_PATH, "write-path") \
	X(CAUSE_TRANSIENT, "transient") \
	X(CAUSE_ONE_SM, "one-sm") \
	X(CAUSE_CACHE, "cache") \
	X(CAUSE_SHARED_MEMORY, "shared-memory") \
	X(CAUSE_COPY_ENGINE, "copy-engine") \
	X(CAUSE_HOST_LINK, "host-link") \
	X(CAUSE_HOST_MEMORY, "host-memory") \
	X(CAUSE_COMPILER, "compiler") \
	X(CAUSE_DATA_LINE, "data-line") \
	X(CAUSE_REGION, "region") \
	X(CAUSE_PEER_LINK, "peer-link") \
	X(CAUSE_ARITHMETIC, "arithmetic") \
	X(CAUSE_REGISTER_FILE, "register-file") \
	X(CAUSE_DATAPATH, "datapath")

/*
 * In the order in which they run, if they are needed. Those that need a hot card come before the
 * wait, and the JIT trial is last, since it may have to give up the memory for a while.
 */
#define EXPERIMENTS(X) \
	X(EXPERIMENT_REPLAY, "replay") \
	X(EXPERIMENT_SURVEY, "survey") \
	X(EXPERIMENT_READERS, "readers") \
	X(EXPERIMENT_LINK, "link") \
	X(EXPERIMENT_CELL, "cell") \
	X(EXPERIMENT_DISTURB, "disturb") \
	X(EXPERIMENT_MAP, "map") \
	X(EXPERIMENT_CACHE, "cache") \
	X(EXPERIMENT_TRAFFIC, "traffic") \
	X(EXPERIMENT_MARCH, "march") \
	X(EXPERIMENT_WAIT, "wait") \
	X(EXPERIMENT_JIT, "jit")

enum cause { CAUSES(AS_VALUE) CAUSE_COUNT };
enum experiment { EXPERIMENTS(AS_VALUE) EXPERIMENT_COUNT };

/* Sets of causes, and of experiments, have a bit for each. */
#define SET_OF(member) (UINT32_C(1) << (member))

/* What last moved the data before it was found wrong. */
enum transfer_method {
	MOVED_BY_KERNEL,
	MOVED_BY_ENGINE,
	MOVED_BY_UPLOAD,
	MOVED_BY_DOWNLOAD,
	MOVED_BY_UNKNOWN
};

struct error_count {
	uint64_t tried;
	uint64_t wrong;
};

/* The suspect word, read again several times by each multiprocessor and by the copy engine. */
struct rereads {
	uint64_t sms;
	uint64_t wrong_sms; /* those whose every read was wrong */
	uint64_t wrong_sm;  /* one of them */
	enum answer wrong;  /* by the majority of all reads */
	enum answer engine_wrong;
};

/* Reads of the rewritten word: by the multiprocessor that misread it most, and by the others. */
struct readers {
	uint64_t sm;
	struct error_count reads;
	struct error_count others;
};

/* One word downloaded to 16 places of the host's buffer: the worst of them, and the others. */
struct host_trial {
	struct error_count place;
	struct error_count others;
};

/* The clearest of a few wrong words, written by the driver and read by the copy engine. */
struct cell_trial {
	uint64_t offset;
	uint64_t bit; /* UNKNOWN where the word was garbled */

	/* Its whole sector is written with values and their inverses, and read back from DRAM. */
	uint64_t writes;
	uint64_t dropped_writes;     /* the whole word kept what it held */
	uint64_t neighbours_dropped; /* the same, summed over the sector's other words */
	uint64_t wrong;		     /* the bit was wrong */
	uint64_t neighbours_wrong;
	uint64_t wrong_in_cache; /* before it left L2, or when rewritten there */
	uint64_t stuck_bits;	 /* those that refused one value every time */
	uint64_t stuck_values;

	/* The value that the bit lost: read at once, after all else was rewritten, after a wait. */
	struct error_count at_once;
	struct error_count disturbed;
	struct error_count waited;
	double waited_seconds;
	uint64_t decayed_bits; /* right at first, wrong after a wait */

	uint64_t overwritten; /* how often it took the value that was written to all else */
};

struct round_counts {
	uint64_t rounds;
	uint64_t failed;
};

/* Reruns of a test, the failing one with the same data. The counts are of rounds. */
struct replays {
	uint64_t rounds;
	uint64_t failed;
	uint64_t same_cell;  /* failed at the same bit of the same word */
	uint64_t same_sm;    /* failed on the suspect's multiprocessor alone */
	uint64_t same_mover; /* failed after the same transfer method */
	uint64_t stored;     /* failed with a word that stayed wrong */
	uint64_t fleeting;   /* failed with a word that was right when read again */
};

/* The failing test on small buffers, at two JIT levels in turn. */
struct jit_trial {
	uint64_t level;
	uint64_t other_level;
	uint64_t rounds;
	uint64_t failed;
	uint64_t failed_widely; /* on several multiprocessors */
	uint64_t other_failed;
	bool always_alike; /* every round at both levels had the same number of wrong words */
	uint64_t places;   /* over all rounds at the first level */
	uint64_t sms;
};

/* All memory, written and checked with two patterns, twice each, to list more errors than a test.
 */
struct survey {
	uint64_t rounds;
	struct error_count words;
	struct error_count parts; /* equal ones, and how many held a wrong word */
	struct fault_extent extent;
};

/* Wrong words of one kind, by what they have in common. A sector counts once in a sweep. */
struct error_traits {
	uint64_t count;
	uint64_t sweeps;
	uint64_t misplaced; /* had the value of another offset */
	uint64_t slight;    /* had a few bits wrong, or those of one wire; of these: */
	uint64_t wires;	    /* how many had wrong bits */
	uint64_t wire;	    /* the commonest */
	uint64_t on_wire;
	uint64_t wire_positions; /* different bits of a sector, on that wire */
	uint64_t sms;
	uint64_t sm;
};

/* The memory around the suspect, written by the driver and checked by the CPU. */
struct memory_map {
	struct error_count words;
	struct error_count sectors; /* wrong: every word was garbled, every time */
	struct error_traits wrong;
};

/* Heavy traffic. It sorts the errors that, unlike a miscompile's, did not repeat. */
struct traffic {
	uint64_t rounds;
	bool on_every_sm;	     /* each sweep reached every multiprocessor */
	uint64_t cpu_words;	     /* checked by the CPU, because the kernels had no proof */
	uint64_t repeats;	     /* errors that did repeat */
	uint64_t unclear;	     /* errors of none of these kinds: */
	struct error_traits misread; /* by a kernel, while memory was right */
	struct error_traits misdownloaded; /* by the CPU, while memory was right */
	struct error_traits stored_by_driver;
	struct error_traits stored_by_kernel;
	struct error_traits copied; /* by the driver, from a source that was right */
};

struct link_trial {
	/* Rounds to the GPU and back by the copy engine, and the same data by kernels alone. */
	struct error_count transfers;
	struct error_count kernels;
	uint64_t places;    /* at which transfers failed */
	uint64_t positions; /* different bits of a sector among those */

	/* Words that a kernel wrote straight to the host, each twice, bypassing GPU memory. */
	struct error_count direct;
	uint64_t unlike_places;	      /* where the two differed */
	struct error_count on_device; /* words of the rounds by kernels alone */
};

struct investigation {
	struct fault fault; /* the suspect */
	enum transfer_method moved_by;
	double age_seconds; /* from its write to its check */
	bool is_credible;   /* the CPU agrees with what the kernel expected there */
	bool is_injected;   /* the run plants faults, so their number means nothing */
	uint64_t multiprocessors;

	/* The run until then: its wrong words and places, and investigations of the same cell. */
	uint64_t words_before;
	uint64_t places_so_far;
	uint64_t earlier_inquiries;
	uint64_t later_words; /* in the rest of the test */

	/* The errors of the sweep that found it. The offsets are those of the recorded words. */
	uint64_t bad_words;
	uint64_t bits;
	uint64_t sms;
	uint64_t lowest_offset;
	uint64_t highest_offset;

	bool is_old_value;  /* the word has what it held before its last write */
	uint64_t meant_for; /* the offset that the pattern gives this value to */
	struct rereads as_it_lies;
	bool evicted; /* whether there was enough other memory to empty L2 */
	struct rereads after_eviction;
	enum answer host_buffer_wrong;
	struct host_trial host;

	uint32_t experiments; /* those that finished; the members below are their results */
	bool is_complete;     /* no other was worth running */
	struct replays replays;
	struct survey survey;
	struct rereads after_rewrite;
	struct readers readers;
	struct link_trial link;
	struct cell_trial cell;
	uint64_t alias; /* an offset whose writes were seen to land on the cell's word */
	struct memory_map map;
	struct round_counts cache_only; /* failed: a new word was wrong only while in L2 */
	struct traffic traffic;
	struct replays kernel_only; /* the same memory, in a March test by kernels alone */
	struct jit_trial jit;
};
typedef LIST_OF(struct investigation) investigation_list;

struct diagnosis {
	enum cause cause;
	uint32_t open; /* if it is unknown, the causes that are not ruled out */
	uint64_t sm;   /* the multiprocessor at fault, or UNKNOWN */
	enum sm_unit unit;
	text_list evidence;
	text_list advice;
	char *repeat; /* a shell command for this GPU alone; if set, the last advice gives it too */
};

extern const char *const cause_names[CAUSE_COUNT];
extern const struct schema error_count_schema, investigation_schema, diagnosis_schema;

#endif
