/*
 * The wrapper of the calls that we only take note of. On every 64-bit processor that CUDA runs on,
 * six integers or pointers travel in registers, so six words pass any of these calls on unchanged.
 */
#include <string.h>

#include "capture/preload/hooks.h"

enum hook_role {
	WRITES,	    /* the argument is the stream */
	RUNS_GRAPH, /* likewise */
	EXCLUDED,   /* must not happen while a launch is being saved */
	ENDS_STREAMS,
	ADDS_FUNCTION, /* the argument describes a node of a graph */
	ADDS_KERNEL,
	ADDS_NODE,
	ALLOCATES,
	ALLOCATES_ROWS,
	MAPS,
	WAITS, /* for the argument's stream, or else for the context */
	ASKS,
};

/* Where a node's description has its CUkernel, and where a node of any type has that description.
 */
enum { AT_NODE_KERNEL = 56, AT_NODE_DESCRIPTION = 16 };

union call_word {
	uintptr_t number;
	void *pointer;
};

struct work_call {
	enum hook_number hook;
	bool is_per_thread;
	enum hook_role role;
	unsigned int place;
	union call_word words[ABSENT + 1];
};

static union call_word word_at(const void *address, size_t offset)
{
	union call_word word;

	memcpy(&word, (const char *)address + offset, sizeof(word));
	return word;
}

static void note_kernel_node(const void *description, bool may_have_kernel)
{
	void *function = word_at(description, 0).pointer;

	launch_note_graph_node(function || !may_have_kernel
				       ? function
				       : word_at(description, AT_NODE_KERNEL).pointer);
}

static void note_work(struct shared_area *area, const struct work_call *call, cuda_stream stream)
{
	cuda_context context = NULL;

	(void)REAL(context_current, &context);
	tables_lock();
	streams_note_use(context, stream);
	if (call->role == RUNS_GRAPH) {
		streams_note_launch(MOST_SITES);
		area->graph_launches++;
	}
	tables_unlock();
}

static void note_success(struct shared_area *area, const struct work_call *call)
{
	const union call_word *words = call->words;
	void *argument = words[call->place].pointer;

	switch (call->role) {
	case WRITES:
	case RUNS_GRAPH:
		note_work(area, call, stream_named(argument, call->is_per_thread));
		break;
	case ADDS_FUNCTION:
	case ADDS_KERNEL:
		note_kernel_node(argument, call->role == ADDS_KERNEL);
		break;
	case ADDS_NODE:
		if (*(const unsigned int *)argument == GRAPH_NODE_KERNEL)
			note_kernel_node((const char *)argument + AT_NODE_DESCRIPTION, true);
		break;
	case ALLOCATES:
		if (words[1].number > 0)
			zones_mark(area, word_at(words[0].pointer, 0).number, words[1].number);
		break;
	case ALLOCATES_ROWS:
		zones_mark(area, word_at(words[0].pointer, 0).number,
			   word_at(words[1].pointer, 0).number * words[3].number);
		break;
	case MAPS:
		zones_mark(area, words[0].number, words[1].number);
		break;
	case WAITS:
		streams_note_idle(
			call->place == ABSENT ? NULL : stream_named(argument, call->is_per_thread));
		break;
	case EXCLUDED:
	case ENDS_STREAMS:
	case ASKS:
		break;
	}
}

static cuda_status pass_on(const struct work_call *call)
{
	__typeof__(cuMemcpy) *target = (__typeof__(cuMemcpy) *)hook_target(call->hook);
	struct shared_area *area = target ? connection_area() : NULL;
	const bool is_gated = area && call->role <= ENDS_STREAMS;
	const union call_word *words = call->words;

	if (!target)
		return DRIVER_NOT_SUPPORTED;
	if (is_gated)
		gate_enter();
	if (area && call->role == ENDS_STREAMS)
		streams_forget(words[call->place].pointer);

	const cuda_status status = target(words[0].number, words[1].number, words[2].number,
					  words[3].number, words[4].number, words[5].number);

	if (area && status == DRIVER_OK)
		note_success(area, call);
	if (is_gated)
		gate_leave();
	return note_status(status);
}

#define WORK_WRAPPER(symbol, name, version, is_per_thread, role, place) \
	cuda_status symbol(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e, \
			   uintptr_t f) \
	{ \
		return pass_on(&(struct work_call){HOOK_##symbol, \
						   is_per_thread, \
						   role, \
						   place, \
						   {{a}, {b}, {c}, {d}, {e}, {f}}}); \
	}
WORK_HOOKS(WORK_WRAPPER)
