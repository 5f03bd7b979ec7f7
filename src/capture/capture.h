/* A folder of saved launches, and what else is known of the program that made them. */
#ifndef CAPTURE_CAPTURE_H
#define CAPTURE_CAPTURE_H

#include "capture/launch.h"
#include "capture/omission.h"

/* One name in one piece of code, whichever processes and GPUs ran it. */
struct seen_kernel {
	uint64_t number;
	char *name;
	uint64_t launches;  /* made directly, or put into a graph */
	uint32_t omissions; /* a bit for each enum unsaved_reason that kept a launch from being
			       saved */
	uint64_t saved;	    /* launches with a result; the reader counts them */
};

/* An error that ended one of the program's contexts. */
struct program_fault {
	uint64_t process;
	uint64_t status; /* the driver's */
	char *kernel;	 /* the last that was launched before it showed, or NULL */
	bool is_certain; /* nothing else can have been running */
};

enum program_end { END_UNKNOWN, END_EXITED, END_SIGNALLED };

struct capture {
	text_list command;
	char *started;
	uint64_t max_size;
	LIST_OF(struct seen_kernel) kernels;
	LIST_OF(struct kernel_launch) launches; /* in the order in which they ended */
	LIST_OF(struct program_fault) faults;

	enum program_end end; /* unknown if the recording itself was killed */
	uint64_t status;      /* the exit status, or the signal */
	uint64_t graph_launches;
	uint64_t unlisted_kernels; /* for whose names there was no room */
	uint64_t lost_processes;   /* that went on without being followed */

	char *folder;
	int data; /* a descriptor */
	uint64_t data_size, index_size;
};

extern const struct schema capture_schema, seen_kernel_schema, program_fault_schema;

/* Indexed by enum unsaved_reason. */
extern const char *const unsaved_reason_names[OMISSION_COUNT];
extern const char *const omission_words[OMISSION_COUNT];

/* Why none of the kernel's launches can be replayed, or NOT_OMITTED if one can. */
enum unsaved_reason kernel_omission(const struct seen_kernel *kernel);

/*
 * Reads and checks the index, and none of the data. Errors have the code bad-file. The capture
 * must be closed even then, and must not move while one of its launches is loaded.
 */
bool capture_open(const char *folder, struct capture *capture, struct error *error);
void capture_close(struct capture *capture);

/* Reads one launch's code, parameters and hashes. launch_read() then gives its memory. */
bool capture_load(const struct capture *capture, struct kernel_launch *launch, struct error *error);

/* Checks all data at once, so that damage is refused before any work begins. */
bool capture_verify(struct capture *capture, struct error *error);

/* Reads a piece of the data, and holds it to its hash. */
bool capture_read(const struct capture *capture, const struct stored_piece *piece, void *bytes,
		  struct error *error);

#endif
