/* The state of the stand-in libcuda, and its API. Only one thread may call it at a time. */
#ifndef SIM_DRIVER_H
#define SIM_DRIVER_H

#include <pthread.h>
#include <sys/types.h>

#include "../exec/launch.h"
#include "../machine/identity.h"
#include "driver/cuda_replay_api.h"

#define DECLARE(ours, theirs, parameters) \
	__attribute__((visibility("default"))) cuda_status theirs parameters;
CUDA_FUNCTIONS(DECLARE)
CUDA_REPLAY_FUNCTIONS(DECLARE)
CUDA_NEWER_FUNCTIONS(DECLARE)
/* These three are for the programs that the tests capture. */
DECLARE(, cuMemAllocManaged, (cuda_address * address, size_t bytes, unsigned int flags))
__attribute__((visibility("default"))) __typeof__(cuLaunchKernel) cuLaunchKernel_ptsz;
__attribute__((visibility("default"))) __typeof__(cuStreamSynchronize) cuStreamSynchronize_ptsz;
#undef DECLARE

enum { HOPPER_MAJOR = 9 };

enum handle_kind {
	HANDLE_STREAM,
	HANDLE_EVENT,
	HANDLE_MODULE,
	HANDLE_FUNCTION,
	HANDLE_LINK,
	HANDLE_BACKING,
	HANDLE_DESTROYED
};

/* The first member of whatever the caller holds a pointer to. */
struct handle {
	enum handle_kind kind;
	void (*clear)(void *object); /* frees what the object owns; may be NULL */
	struct handle *next;
};

struct CUstream_st {
	struct handle handle;
	bool blocking; /* takes turns with the default stream */
	bool in_graph, graph_spoiled;
	double end_ns;
};

struct CUevent_st {
	struct handle handle;
	bool timed, queried, done;
	uint64_t record; /* the number of its last record operation, or 0 */
	double time_ns;
};

struct CUmod_st {
	struct handle handle;
	struct program program;
	struct region *variables;
	cuda_function *functions; /* one for each kernel */
};

struct CUfunc_st {
	struct handle handle;
	cuda_module module;
	const struct kernel *kernel;
	uint64_t max_dynamic_shared;
	uint32_t cluster[3]; /* as cuFuncSetAttribute or the PTX gave it; else zeros */
	bool has_large_clusters;
};

enum operation_kind { OP_LAUNCH, OP_COPY, OP_PEER_COPY, OP_SET, OP_RECORD, OP_FOLLOW };

struct operation {
	enum operation_kind kind;
	cuda_context context; /* set by queue_submit, like the next five */
	cuda_stream stream;
	uint64_t number;
	double ready_ns, idle_ns;
	struct operation *next;

	struct launch launch;
	uint64_t launch_number;
	const struct fault *fault; /* planned for this launch, or NULL */

	struct place to, from; /* pageable memory has no region until the copy runs */
	uint8_t *pageable;
	uint64_t bytes;
	uint32_t value;

	cuda_event event;
	uint64_t awaited;
	void *owned; /* freed with the operation */
};

/* What operations of different streams compete for. */
enum engine {
	ENGINE_MEMORY,
	ENGINE_UPLOAD,
	ENGINE_DOWNLOAD,
	ENGINE_SEND,
	ENGINE_RECEIVE,
	ENGINE_ARITHMETIC,
	ENGINES
};

struct CUctx_st {
	cuda_context next;
	pthread_t thread;
	bool on_stack;	/* of that thread; the first such in the list is its current one */
	uint64_t space; /* which part of the addresses is its own */
	const struct gpu_settings *gpu;
	struct memory memory;
	cuda_status sticky;
	struct handle *handles;
	struct CUstream_st default_stream, thread_stream; /* all threads share the second */
	double engine_end_ns[ENGINES];
	double created_seconds, busy_seconds; /* real time */
	double reckoning_seconds;	      /* of those: in kernels that let the memory age */
	double process_noise;
	uint64_t random;
};

struct device {
	size_t gpu;
	uint64_t slice;
};

struct driver {
	struct settings settings;
	bool loaded, settings_good, holds_bad_code;
	pid_t initialised_in;
	struct device devices[MAX_GPUS];
	int device_count;
	uint64_t calls, launches;
	cuda_context contexts; /* the one that was last made or made current is first */
	struct operation *queue, *last_queued; /* of all contexts */
	uint64_t submitted, queued;
	cuda_library libraries;
	unsigned int graph_mode;
	double host_ns; /* the virtual time up to which the host has waited */
};

extern struct driver driver;

/* driver.c: every API function starts with an enter function. */
cuda_status enter(const char *function);
cuda_status enter_initialised(const char *function);
cuda_status enter_context(const char *function, cuda_context *context);
cuda_status enter_handle(const char *function, cuda_context *context, const void *object,
			 enum handle_kind kind);
/* Also turns NULL into the default stream. */
cuda_status enter_stream(const char *function, cuda_context *context, cuda_stream *stream);
/* Complains of a call that breaks the API's rules, and returns `status`. */
cuda_status misuse(cuda_status status, const char *what);
bool error_is_sticky(cuda_status status);

/* context.c */
cuda_context context_current(void);
bool context_exists(cuda_context context);
void *handle_create(cuda_context context, enum handle_kind kind, size_t size,
		    void (*clear)(void *object));
cuda_status handle_check(cuda_context context, const void *object, enum handle_kind kind);
/* The same for a handle that may be of any context. */
cuda_status handle_check_any(const void *object, enum handle_kind kind);
void handle_destroy(cuda_context context, void *object);

/* device.c */
void devices_enumerate(void);
cuda_status enter_device(const char *function, cuda_device device);
uint32_t device_sms(const struct gpu_settings *gpu);
/* Looks the attribute up among pairs of attribute and value. */
cuda_status answer_attribute(const uint64_t answers[][2], size_t count, unsigned int attribute,
			     int *value);

/* queue.c */
/* Queues a copy of `op`. Its number is then `driver.submitted`. */
cuda_status queue_submit(cuda_context context, cuda_stream stream, const struct operation *op);
/* Runs the operation of that number and all that it depends on; DRIVER_NOT_READY if one hangs. */
cuda_status queue_run(cuda_context context, uint64_t number);
/* Waits for a stream, or with NULL for all of them and for copies of the context's memory. */
cuda_status queue_drain(cuda_context context, cuda_stream stream);
cuda_status queue_wait(cuda_context context, uint64_t number);
void queue_discard(cuda_context context);

/* peer.c */
void peer_copy_run(const struct operation *op);
/* Of the two that own the memory of a copy, the one that does not make it. */
cuda_context peer_far_end(const struct operation *op);
/* Takes away what access others have to a context that is to go. */
void peer_forget(cuda_context context);

/* lookup.c: as enter_initialised(), for a function that older drivers lack. */
cuda_status enter_newer(const char *function);

/* pointer.c */
cuda_device device_of(cuda_context context);

/* mapping.c: how many of these bytes lie in the first mapping. A copy may go on into the next. */
uint64_t mapping_part(cuda_context context, uint64_t address, uint64_t bytes);

/* library.c */
bool is_library_kernel(const void *handle);

/* function.c: cuLaunchKernelEx, for a caller of that name. */
cuda_status launch_configured(const char *name, const struct cuda_launch_config *config,
			      cuda_function function, void **arguments, void **extra);

/* tensor_map.c: the `find` of a launch's tensor maps. */
bool tensor_map_decode(const void *context, const uint8_t bytes[TENSOR_MAP_BYTES],
		       struct ptx_tensor_map *map);

/* launch_forms.c: the packed parameters, or NULL if they are not all there. */
const void *extra_parameters(const struct kernel *kernel, void *const *extra);

/* cost.c */
struct cost {
	double ns;
	enum engine engine;
};

/* What the operation that has just run took, going by the memory's traffic counters. */
struct cost cost_of(cuda_context context, const struct operation *op);

#endif
