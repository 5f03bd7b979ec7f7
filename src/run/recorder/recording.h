/* What the threads of one recording share, and the state of each process that they serve. */
#ifndef RUN_RECORDER_RECORDING_H
#define RUN_RECORDER_RECORDING_H

#include <pthread.h>

#include "base/name_index.h"
#include "capture/code/gpu_code.h"
#include "capture/preload/protocol.h"
#include "capture/writer.h"
#include "run/recorder/request.h"

struct recorded_kernel {
	struct seen_kernel seen;
	bool is_listed;
	text_list gpus; /* the UUID of each saved launch's */
};

struct recording {
	const struct capture_request *request;
	uint64_t start_ns;
	_Atomic uint64_t bytes_read, lost_processes;

	pthread_mutex_t lock; /* for all that follows */
	struct capture_writer writer;
	uint64_t stores; /* counts what has begun to use the writer */
	struct name_index kernel_numbers;
	LIST_OF(struct recorded_kernel) kernels;
	uint64_t graph_launches;
	bool has_fault;
};

/* These take the lock. A kernel is a name in one piece of code. */
uint64_t recording_kernel(struct recording *recording, const char *name, struct digest code);
void recording_omit(struct recording *recording, uint64_t kernel, enum unsaved_reason omission);

/* With the lock held: writes the kernel's entry, or what has changed in it. */
void recording_list_kernel(struct recording *recording, uint64_t kernel);
/* Also with the lock held. */
void recording_add_fault(struct recording *recording, struct program_fault fault);

struct cached_code {
	uint64_t number; /* the library's; 0 if it was found in a file */
	struct contents image;
	struct digest digest;
	uint64_t architecture; /* that it has been opened for, or 0 */
	struct gpu_code opened;
};

struct code_in_file {
	const char *path;
	uint64_t offset, size;
	struct digest kernel; /* of its machine code or PTX */
	bool is_ambiguous;
};

/* The kernels in the fat binaries of a process's program and libraries. */
struct file_kernels {
	text_list paths;
	struct name_index names;
	LIST_OF(struct code_in_file) places;
};

enum { CACHED_CODES = 16 };

struct recorded_process {
	struct recording *recording;
	uint64_t number;
	pid_t pid;
	int socket;
	pthread_t thread;
	atomic_bool has_ended;

	struct shared_area *area;
	LIST_OF(uint64_t) site_kernels; /* one more than each site's kernel, or 0 */
	struct cached_code codes[CACHED_CODES];
	uint64_t codes_read;
	struct file_kernels files;
};

/* process.c */

/* A thread's function: serves a recorded_process until it has gone, or its socket is shut down. */
void *process_serve(void *argument);

/* Makes one request of the library, and gives its answer. */
enum unsaved_reason process_ask(struct recorded_process *process, enum message_kind kind,
				uint64_t count);

/* code.c: these give NULL if there is none. What they give lasts until the next offer. */
struct cached_code *code_of_offer(struct recorded_process *process);
struct cached_code *code_from_files(struct recorded_process *process, const char *name,
				    uint64_t architecture);
void code_caches_free(struct recorded_process *process);

/* save.c: the launch has its name and numbers. Gives why it was not saved. */
enum unsaved_reason save_launch(struct recorded_process *process, struct kernel_launch *launch);

/* regions.c */

/* With the lock held: finds all that the launch can reach, and stores it. */
enum unsaved_reason store_regions(struct recorded_process *process, struct kernel_launch *launch,
				  const text_list *variables, uint64_t **sources);

/* transfer.c */

typedef LIST_OF(uint64_t) address_list;

/*
 * Reads the launch's regions from `first` on. A source is where a region lies on the host, or 0.
 * With a list, this stores them, and adds to it the words that may be pointers. Without, it sets
 * the hashes of their results.
 */
enum unsaved_reason transfer_regions(struct recorded_process *process, struct kernel_launch *launch,
				     const uint64_t *sources, uint64_t first,
				     address_list *pointers);

#endif
