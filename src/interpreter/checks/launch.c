/* One check: its observers, its budget and its result. */
#include <stdlib.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "interpreter/checks/shadow.h"

enum { DEFAULT_SECONDS = 4, STEPS_PER_CLOCK_READ = 64 };

struct limits {
	struct checker *checker;
	double deadline;
	uint64_t bytes, steps;
	bool is_over;
};

static void *count_block(void *context, struct ptx_block *block)
{
	struct limits *limits = context;

	*LIST_ADD(limits->checker->outputs->started) = block->number;
	limits->checker->outputs->bytes_in_use += sizeof(block->number);
	limits->is_over = limits->checker->finding.defect != DEFECT_NONE;
	return limits;
}

static void keep_limits(void *context, struct ptx_warp *warp, const struct ptx_instruction *in,
			uint32_t lanes)
{
	struct limits *limits = context;
	const struct checker *checker = limits->checker;

	(void)lanes;
	if (limits->is_over)
		ptx_stop_at(warp, in, 0, PTX_OBSERVER_STOPPED, "there is a finding");
	else if (checker->outputs->bytes_in_use > limits->bytes)
		ptx_stop_at(warp, in, 0, PTX_OUT_OF_MEMORY,
			    "it needs more host memory than is allowed");
	else if (++limits->steps % STEPS_PER_CLOCK_READ == 0 &&
		 (clock_thread_seconds() > limits->deadline || checker->time > INT32_MAX))
		ptx_stop_at(warp, in, 0, PTX_OUT_OF_INSTRUCTIONS, "it takes too long on the CPU");
}

static struct ptx_result run_blocks(const struct ptx_check_request *request,
				    const struct ptx_launch *launch, const struct ptx_check *check,
				    struct ptx_budget budget)
{
	if (check->blocks_communicate || !check->blocks_in_grid)
		return ptx_run(launch, NULL, check->blocks_in_grid, budget);
	const block_list blocks = sample_blocks(request, check->blocks_in_grid);
	struct ptx_result result = ptx_run(launch, blocks.items, blocks.count, budget);

	if (!result.stop.kind && blocks.count < check->blocks_in_grid)
		result.stop = (struct ptx_stop){PTX_OUT_OF_INSTRUCTIONS,
						.text = "the grid has too many blocks to run all"};
	free(blocks.items);
	return result;
}

/* The blocks themselves get one half of the memory, and the shadows the other. */
static struct ptx_result run_observed(const struct ptx_check_request *request,
				      struct checker *checker, struct ptx_launch *launch,
				      const struct ptx_check *check)
{
	const struct ptx_budget budget = {
		request->budget.instructions ? request->budget.instructions : UINT64_MAX,
		(request->budget.bytes ? request->budget.bytes : GIB) / 2};
	const double seconds = request->seconds > 0 ? request->seconds : DEFAULT_SECONDS;
	struct limits limits = {checker, clock_thread_seconds() + seconds, budget.bytes};
	const struct ptx_observer observers[] = {
		{&limits, .start_block = count_block, .before = keep_limits},
		bounds_observer(checker),
		barrier_observer(checker),
		race_observer(checker),
		value_observer(checker),
	};

	launch->observers = observers;
	launch->observer_count = ARRAY_LENGTH(observers);
	const struct ptx_result result = run_blocks(request, launch, check, budget);
	launch->observers = NULL;
	return result;
}

static struct ptx_outputs *outputs_new(const struct ptx_check_request *request)
{
	struct ptx_outputs *outputs = allocate(1, sizeof(*outputs));

	*outputs = (struct ptx_outputs){
		.launch = request->launch,
		.buffers = request->buffers,
		.cells = {sizeof(struct shadow_cell), &outputs->bytes_in_use},
		.scatters = allocate(request->buffers.count, sizeof(struct scattered_buffer)),
		.paddings = allocate(request->buffers.count, sizeof(struct padded_buffer)),
	};
	return outputs;
}

void ptx_check_run(const struct ptx_check_request *request, struct ptx_check *check)
{
	struct ptx_outputs *outputs = outputs_new(request);
	struct ptx_launch launch = request->launch;
	struct checker checker = {
		.launch = &launch, .facts = code_facts_of(launch.kernel), .outputs = outputs};

	launch.memory = overrun_memory(&checker);
	*check = (struct ptx_check){.blocks_in_grid = blocks_in(launch.grid), .outputs = outputs};
	check->blocks_communicate = checker.facts.blocks_communicate && check->blocks_in_grid > 1;
	const struct ptx_result result = run_observed(request, &checker, &launch, check);
	const bool is_whole = result.finished_blocks == check->blocks_in_grid;

	report_stop(&checker, &result.stop);
	check->finding = checker.finding;
	if (!checker.finding.defect)
		check->stop = result.stop;
	check->blocks_run = is_whole || !check->blocks_communicate ? result.finished_blocks : 0;
	outputs->atomics_unspecified |= !is_whole;
	outputs->all_unspecified |=
		checker.finding.defect || !check->blocks_run || checker.facts.exposes_fragments;
	check->writes_are_known =
		is_whole && !outputs->all_unspecified && !outputs->writes_may_differ;
	/* Atomics are unspecified if a block did not run, or may take another path on a GPU. */
	scatters_conclude(outputs, !outputs->atomics_unspecified && !outputs->all_unspecified);
	check->stores_padding =
		!checker.finding.defect && paddings_conclude(outputs, check->writes_are_known);
	sparse_free(&checker.sums);
	sparse_free(&checker.accesses);
	free(checker.facts.of);
}

void ptx_check_free(struct ptx_check *check)
{
	if (!check->outputs)
		return;
	sparse_free(&check->outputs->cells);
	free(check->outputs->started.items);
	for (uint64_t i = 0; i < check->outputs->buffers.count; i++) {
		free(check->outputs->scatters[i].words.items);
		free(check->outputs->paddings[i].noted.items);
		free(check->outputs->paddings[i].pattern);
	}
	free(check->outputs->scatters);
	free(check->outputs->paddings);
	free(check->outputs);
	check->outputs = NULL;
}
