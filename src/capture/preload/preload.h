/*
 * The library that runs inside the user's program. It needs only libc, prints nothing, and gives
 * up the capture rather than disturb the program. Its state is global, since the driver's API has
 * no argument that could carry it.
 */
#ifndef CAPTURE_PRELOAD_PRELOAD_H
#define CAPTURE_PRELOAD_PRELOAD_H

#include <pthread.h>

#include "capture/preload/protocol.h"
#include "driver/cuda_replay_api.h"

#define EXPORTED __attribute__((visibility("default")))
#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

/* driver.c: the driver's own functions. One that it lacks fails with DRIVER_NOT_SUPPORTED. */

struct real_driver {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */
#define REAL_POINTER(ours, theirs, parameters) cuda_status(*ours) parameters;
	CUDA_FUNCTIONS(REAL_POINTER)
	CUDA_REPLAY_FUNCTIONS(REAL_POINTER)
	CUDA_NEWER_FUNCTIONS(REAL_POINTER)
#undef REAL_POINTER
};

extern struct real_driver real;

#define REAL(function, ...) (real.function ? real.function(__VA_ARGS__) : DRIVER_NOT_SUPPORTED)

typedef void *symbol_finder(void *library, const char *name);

symbol_finder *libc_dlsym(void);

/* NULL until the program has loaded the driver, which we never do for it. Fills in `real`. */
void *driver_symbol(const char *name);

/* The name of the driver's file, which ends in its version. */
void driver_file_name(char *name, size_t size);

/* connection.c: the way to the recorder. */

/* Connects at the first call. NULL once there is no recorder. */
struct shared_area *connection_area(void);

/* After a failure of either, the connection is over. */
bool connection_send(enum message_kind kind, uint32_t value);
bool connection_receive(struct protocol_message *message);

/* handles.c: which code and name lie behind the program's handles. */

struct loaded_code {
	uint64_t number;
	const void *image;
	uint64_t size;
	bool is_copy;
	struct shared_settings jit_options;
};

struct known_handle {
	struct loaded_code *code; /* NULL if we did not see it loaded */
	void *owner;		  /* the module or library that has its variables */
	bool is_in_library;
	bool is_kernel; /* a CUkernel, and not a CUfunction */
	char *name;
	uint64_t generation; /* changes when the handle comes to mean something else */
};

struct launch_site {
	uint32_t number;
	uint64_t generation;
	uint32_t repetitions; /* launches that could have been saved */
	uint32_t next;	      /* the one to offer, or 0 */
	uint32_t told;	      /* a bit for each obstacle that the recorder has heard of */
};

/* It guards the tables of all files, and is never held during a call of the driver that may wait.
 */
void tables_lock(void);
void tables_unlock(void);

/* These take the lock themselves. */
void handles_add_code(void *owner, bool is_library, struct loaded_code code);
void handles_remove_code(void *owner);
void handles_add_part(void *handle, void *parent, const char *name, bool is_kernel);

/* These need the lock. What they give lasts for ever, and is NULL if there is no memory. */
struct known_handle *handles_kernel(void *handle);
struct launch_site *handles_site(const struct known_handle *kernel, cuda_context context);

/* images.c: keeping a module's code, which the program may free once it is loaded. */

struct loaded_code code_from_memory(const void *image, bool is_kept);
struct loaded_code code_from_file(const char *path);
void code_add_options(struct loaded_code *code, unsigned int count, const unsigned int *options,
		      void *const *values);

/* gate.c: keeps other threads from giving the GPU work while a launch is being saved. */

/* Round each call that starts work or frees memory. */
void gate_enter(void);
void gate_leave(void);

/* False if another thread has kept it closed for too long. */
bool gate_close(void);
void gate_open(void);

/* Whether any other thread has been inside since it was closed. */
bool gate_was_passed(void);

/* Sleeps for a growing time. False once the sleeps add up to the limit. */
bool pause_within(uint64_t *slept_ns, uint64_t limit_ns);

/* streams.c: where work may be running, and so what may have caused a fault. */

/* NULL becomes the default stream that the call means by it. */
cuda_stream stream_named(cuda_stream stream, bool is_per_thread);

/* These two need the lock. The site is MOST_SITES for work that is no launch of one kernel. */
void streams_note_use(cuda_context context, cuda_stream stream);
void streams_note_launch(uint32_t site);

/* The stream was destroyed; with NULL, any may have been. */
void streams_forget(cuda_stream stream);

/* The program has waited for the stream; with NULL, for the whole context. */
void streams_note_idle(cuda_stream stream);

bool stream_is_in_graph(cuda_stream stream);

/* Polls for at most so long. Gives the last status. */
cuda_status stream_await(cuda_stream stream, uint64_t limit_ns);

/* With the gate closed: whether all other streams of the context have soon become idle. */
bool streams_await_others(cuda_context context, cuda_stream own);

/* Tells the recorder of the first status that is a fault. Gives the status back. */
cuda_status note_status(cuda_status status);

/* memory.c: the recorder's requests about memory. */

void memory_find_all(struct shared_area *area, uint32_t count);
void memory_find_variables(struct shared_area *area, const struct known_handle *kernel,
			   uint32_t count);

/* The stream is ours alone, and is made if it is NULL. */
enum unsaved_reason memory_read(struct shared_area *area, uint32_t count, cuda_stream *stream);

/* launch.c and exchange.c */

struct launch_call {
	struct cuda_launch_config config;
	cuda_function function;
	void **arguments, **extra;
	bool is_per_thread, is_cooperative;

	/* Passes the call on to the driver as the program made it. */
	cuda_status (*pass_on)(const struct launch_call *call);
	void (*target)(void);
	const struct cuda_launch_config *given_config;
};

cuda_status launch_watch(const struct launch_call *call);
void launch_note_graph_node(void *function);

struct offered_launch {
	const struct launch_call *call; /* NULL if the offer has an obstacle */
	struct known_handle kernel;
	struct loaded_code code;
	cuda_context context;
	cuda_stream stream, copy_stream;
	uint32_t site;
	bool was_made;
	cuda_status status; /* of the launch, if it was made */
};

/* With the gate closed and the offer filled in. Gives the next repetition to offer. */
uint32_t exchange_serve(struct shared_area *area, struct offered_launch *launch);

/* tensor_maps.c: lists those in the packed parameters, and then the latest. */
void describe_tensor_maps(struct shared_area *area);

/* describe.c */
void describe_launch(struct shared_area *area, const struct offered_launch *launch);
enum unsaved_reason pack_parameters(struct shared_area *area, const struct launch_call *call,
				    uint32_t count);

#endif
