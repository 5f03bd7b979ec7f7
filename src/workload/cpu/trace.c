/*
 * The CPU runs the block twice. The kernel as it is gives the order of the entries and the source
 * of each load. The kernel with the log gives their values, and how well those can be compared.
 */
#include "workload/cpu/trace.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

enum { MOST_THREADS = PTX_MAX_WARPS * LANES, WRITER_BITS = 16 };

/* No instruction or entry becomes more instructions than this, with a function's prologue. */
enum { LOGGING_COST = 24 };

#define LOGGED_SECONDS 10.0

/* Generic addresses of shared, local and .param memory lie in this range. */
#define OWN_ADDRESSES (UINT64_C(1) << 62)
#define OWN_ADDRESS_BYTES (UINT64_C(1) << 35)

/* A store or a shuffle's other lane, which a value came from. */
struct sender {
	bool is_known;
	uint32_t thread;
	const struct ptx_instruction *store;
};

struct writer {
	uint64_t word;
	struct sender sender;
};

struct event {
	const struct ptx_instruction *in;
	uint32_t thread, entry;
	uint64_t time;
	struct sender sender;
};

struct recording {
	const struct traced_block *block;
	const struct log_window *window;
	LIST_OF(struct event) events;
	uint64_t time, steps;
	uint32_t entries[MOST_THREADS];
	struct sender senders[LANES][MAX_OUTPUTS]; /* of the current instruction */
	struct writer writers[1 << WRITER_BITS];   /* a cache: of words that collide, the latest */
};

static uint64_t block_number(const struct traced_block *block)
{
	return number_in_grid(block->index, block->request.launch->grid);
}

/* Each run has parsed the text for itself. */
static const struct ptx_instruction *original(const struct recording *recording,
					      const struct ptx_instruction *in)
{
	return &recording->block->sites->kernel->code.items[in->number];
}

static void *start_block(void *context, struct ptx_block *block)
{
	const struct recording *recording = context;

	return block->number == block_number(recording->block) ? context : NULL;
}

static void add_entries(struct recording *recording, const struct ptx_warp *warp,
			const struct ptx_instruction *in, uint32_t lanes, uint64_t count)
{
	const struct log_window *window = recording->window;

	if (!recording->block->sites->numbers[in->number])
		return;
	for (uint32_t i = 0; i < count; i++) {
		recording->time++;
		EACH_LANE(lane, lanes)
		{
			const uint32_t thread = warp->index * LANES + lane;
			const uint32_t entry = recording->entries[thread]++;

			if (thread - window->first_thread < window->threads &&
			    entry - window->first_entry < window->entries)
				*LIST_ADD(recording->events) = (struct event){
					original(recording, in), thread, entry, recording->time,
					recording->senders[lane][i % MAX_OUTPUTS]};
		}
	}
}

/* A lane whose guard is false makes its entries too. */
static void before(void *state, struct ptx_warp *warp, const struct ptx_instruction *in,
		   uint32_t lanes)
{
	struct recording *recording = state;

	if (!recording)
		return;

	const uint32_t results = logged_results(warp->block->launch->kernel, in);

	recording->steps++;
	add_entries(recording, warp, in, results ? warp->active & ~lanes : warp->active,
		    larger(results, 1));
}

static void after(void *state, struct ptx_warp *warp, const struct ptx_instruction *in,
		  uint32_t lanes)
{
	struct recording *recording = state;

	if (!recording)
		return;
	add_entries(recording, warp, in, lanes, logged_results(warp->block->launch->kernel, in));
	EACH_LANE(lane, in->role == ROLE_MEMORY || in->role == ROLE_EXCHANGE ? lanes : 0)
	{
		memset(recording->senders[lane], 0, sizeof(recording->senders[lane]));
	}
}

static void note_access(void *state, struct ptx_warp *warp, const struct ptx_access *access)
{
	struct recording *recording = state;

	EACH_LANE(lane, recording ? access->lanes : 0)
	{
		const uint32_t thread = warp->index * LANES + lane;
		const uint64_t space = access->space == PTX_LOCAL ? thread + 8 : access->space;

		for (uint64_t i = 0; i < smaller(access->count, MAX_OUTPUTS); i++) {
			const uint64_t word =
				element_address(access, lane, (uint32_t)i) ^ space << 48;
			struct writer *writer =
				&recording->writers[word * UINT64_C(0x9e3779b97f4a7c15) >>
						    (64 - WRITER_BITS)];

			if (access->kind == PTX_LOAD && writer->word == word)
				recording->senders[lane][i] = writer->sender;
			else if (access->kind == PTX_STORE)
				*writer = (struct writer){
					word, {true, thread, original(recording, access->in)}};
			else if (writer->word == word)
				*writer = (struct writer){0}; /* many threads may add to it */
		}
	}
}

static void note_shuffle(void *state, struct ptx_warp *warp, const struct ptx_meeting *meeting)
{
	struct recording *recording = state;

	EACH_LANE(lane, recording && meeting->sources ? meeting->lanes : 0)
	{
		recording->senders[lane][0] =
			(struct sender){true, warp->index * LANES + meeting->sources[lane]};
	}
}

static void recording_free(struct recording *recording)
{
	free(recording->events.items);
	free(recording);
}

/* NULL if the block did not run to its end. */
static struct recording *record_block(const struct traced_block *block,
				      const struct log_window *window)
{
	struct recording *recording = allocate(1, sizeof(*recording));
	const struct ptx_observer observer = {.context = recording,
					      .start_block = start_block,
					      .before = before,
					      .after = after,
					      .access = note_access,
					      .meet = note_shuffle};
	const uint64_t number = block_number(block);
	struct cpu_launch cpu;

	recording->block = block;
	recording->window = window;

	const bool ran = cpu_launch_observe(
		&cpu, &block->request, block->needs_grid ? NULL : &number, &observer, block->error);

	cpu_launch_free(&cpu);
	if (ran)
		return recording;
	recording_free(recording);
	return NULL;
}

uint32_t trace_length(const struct traced_block *block)
{
	struct recording *recording = record_block(block, &(struct log_window){0});
	uint64_t length = 0;

	if (!recording)
		return 0;
	for (size_t thread = 0; thread < MOST_THREADS; thread++)
		length = larger(length, recording->entries[thread]);
	recording_free(recording);
	return (uint32_t)length;
}

struct log_pair {
	const struct recording *recording;
	struct cpu_launch cpu;
	const struct ptx_buffer *expected;
	const uint8_t *found;
};

static bool run_with_log(struct log_pair *logs)
{
	const struct recording *recording = logs->recording;
	const struct traced_block *block = recording->block;
	char *ptx = ptx_with_log(block->request.ptx, block->sites, NULL, recording->window);
	const uint64_t number = block_number(block);
	const struct cpu_request request = {
		.launch = block->request.launch,
		.ptx = ptx,
		.seconds = LOGGED_SECONDS,
		.instructions =
			block->needs_grid ? 0 : LOGGING_COST * (recording->steps + recording->time),
		.first_blocks = &number,
		.first_block_count = 1,
	};
	struct cpu_run seen;
	const bool ok = cpu_launch_run(&logs->cpu, &request, schema_init(&cpu_run_schema, &seen),
				       block->error);

	schema_clear(&cpu_run_schema, &seen);
	free(ptx);
	logs->expected =
		ok && logs->cpu.is_reference ? cpu_variable(&logs->cpu, LOG_VARIABLE) : NULL;
	return logs->expected != NULL;
}

/* A pointer may have come through memory or a call, and so have been logged after all. */
static bool is_movable_address(const struct cpu_launch *cpu, uint64_t value)
{
	LIST_EACH(const struct ptx_variable, variable, cpu->module.variables)
		if (value - cpu->variable_addresses[variable->number] <= variable->bytes)
			return true;
	return value - OWN_ADDRESSES < OWN_ADDRESS_BYTES;
}

enum entry_state { ENTRY_AGREES, ENTRY_OPEN, ENTRY_WRONG_VALUE, ENTRY_WRONG_SITE };

static enum entry_state state_of(const struct log_pair *logs, const struct event *event)
{
	const struct recording *recording = logs->recording;
	const uint64_t offset = log_offset(recording->window, event->thread, event->entry);
	const uint64_t address = logs->expected->address + offset;
	struct ptx_comparison comparison = {0};
	struct log_entry expected, found;

	memcpy(&expected, logs->expected->data + offset, sizeof(expected));
	memcpy(&found, logs->found + offset, sizeof(found));
	if (expected.site != recording->block->sites->numbers[event->in->number] ||
	    ptx_output_at(&logs->cpu.check, address).kind != OUTPUT_EXACT)
		return ENTRY_OPEN;
	if (found.site != expected.site)
		return ENTRY_WRONG_SITE;
	if (found.value == expected.value || is_movable_address(&logs->cpu, expected.value))
		return ENTRY_AGREES;
	/* How often a thread polls an mbarrier depends on the moment. */
	if (text_equal(event->in->form->name, "mbarrier") && expected.value <= 1)
		return ENTRY_OPEN;
	ptx_check_compare(&logs->cpu.check,
			  &(struct ptx_buffer){address, sizeof(found), (uint8_t *)&found},
			  &comparison);
	return comparison.differing > 0 ? ENTRY_WRONG_VALUE : ENTRY_AGREES;
}

/* A store that went wrong spoils what other loads read of it too. */
static bool is_store_likelier(const struct log_pair *logs, const struct event *load)
{
	int64_t votes = 0;

	LIST_EACH(const struct event, event, logs->recording->events)
		if (event->sender.store == load->sender.store &&
		    event->in->start != load->in->start)
			votes += state_of(logs, event) == ENTRY_AGREES ? -1 : 1;
	return votes > 0;
}

static struct trace_difference wrong_value_at(const struct log_pair *logs,
					      const struct event *event)
{
	const struct ptx_instruction *in = event->in;
	const struct sender sender = event->sender;
	const bool reads_others =
		in->form->effect >= EFFECT_BARRIER ||
		(in->role == ROLE_MEMORY &&
		 !(in->modifiers & (MOD(PARAM) | MOD(CONST) | MOD(LOCAL) | MOD(NC))));

	return (struct trace_difference){
		.in = in,
		.time = event->time,
		.may_come_from_others = reads_others,
		.knows_source = sender.is_known,
		.source_thread = sender.is_known ? sender.thread : event->thread,
		.store = sender.store,
		.is_store_likelier = sender.store && is_store_likelier(logs, event),
	};
}

/* A thread that comes to another site has left its previous one the wrong way. */
static struct trace_difference wrong_path_after(const struct event *previous)
{
	if (!previous || previous->in->form->flow == FLOW_ONWARD)
		return (struct trace_difference){.is_unexplained = true};
	return (struct trace_difference){previous->in, previous->time};
}

static struct trace_difference first_difference(const struct log_pair *logs)
{
	const struct event *previous[MOST_THREADS] = {0};
	bool is_open[MOST_THREADS] = {0};
	bool any_agreed = logs->recording->events.count == 0;

	LIST_EACH(const struct event, event, logs->recording->events) {
		const enum entry_state state =
			is_open[event->thread] ? ENTRY_OPEN : state_of(logs, event);

		if (state == ENTRY_WRONG_VALUE)
			return wrong_value_at(logs, event);
		if (state == ENTRY_WRONG_SITE)
			return wrong_path_after(previous[event->thread]);
		any_agreed |= state == ENTRY_AGREES;
		is_open[event->thread] = state == ENTRY_OPEN;
		previous[event->thread] = event;
	}
	return (struct trace_difference){.is_unexplained = !any_agreed};
}

struct trace_difference trace_compare(const struct traced_block *block,
				      const struct log_window *window, const uint8_t *log)
{
	struct recording *recording = record_block(block, window);
	struct trace_difference difference = {.is_unexplained = true};
	struct log_pair logs = {recording, .found = log};

	if (!recording)
		return difference;
	if (run_with_log(&logs))
		difference = first_difference(&logs);
	cpu_launch_free(&logs.cpu);
	recording_free(recording);
	return difference;
}
