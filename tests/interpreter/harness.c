#include "interpreter/harness.h"

#include <stdlib.h>

#include "base/alloc.h"

char *wrapped(const char *declarations, const char *body)
{
	return kept(PTX_HEADER
		    "%s\n.entry test(.param .u64 data) { .reg .pred %%p<4>; .reg .b16 %%h<4>;"
		    ".reg .b32 %%r<8>, %%t, %%b; .reg .b64 %%d<8>, %%data, %%slot;"
		    "ld.param.u64 %%data, [data]; mov.u32 %%t, %%tid.x; mov.u32 %%b, %%ctaid.x;"
		    "mad.wide.u32 %%slot, %%t, 4, %%data;\n%s\n}",
		    declarations ? declarations : "", body);
}

/* The variables lie far apart and in reverse order. One that is too big gets no memory. */
static void place_variables(struct test_launch *test)
{
	const uint64_t count = test->module.variables.count;
	struct ptx_buffer *buffers = allocate(count + 1, sizeof(*buffers));
	uint64_t *addresses = allocate(count, sizeof(*addresses));

	for (uint64_t i = 0; i < count; i++)
		addresses[i] = (count - i) * GIB;
	for (uint32_t i = 0; i < count; i++) {
		const uint64_t bytes = test->module.variables.items[i].bytes;
		struct ptx_buffer *buffer = &buffers[count - 1 - i];

		buffer->address = addresses[i];
		if (bytes > MIB)
			continue;
		buffer->bytes = bytes;
		buffer->data = allocate(bytes, 1);
		ptx_variable_fill(&test->module, i, addresses, buffer->data);
	}
	buffers[count] =
		(struct ptx_buffer){DATA_ADDRESS, sizeof(test->data), (uint8_t *)test->data};
	test->buffers = (struct ptx_buffers){buffers, count + 1};
	test->launch.variable_addresses = addresses;
}

void prepare_launch(struct test_launch *test, uint32_t blocks, uint32_t threads)
{
	const struct ptx_kernel *kernel = test->module.kernels.items;
	uint8_t *parameters = allocate(kernel->parameter_bytes, 1);

	LIST_EACH(const struct ptx_parameter, parameter, kernel->parameters)
		memcpy(parameters + parameter->offset, &(uint64_t){DATA_ADDRESS},
		       smaller(parameter->bytes, sizeof(uint64_t)));
	test->launch = (struct ptx_launch){
		.module = &test->module,
		.kernel = kernel,
		.grid = {blocks, 1, 1},
		.block = {threads, 1, 1},
		.parameters = parameters,
		.memory = ptx_memory_of(&test->buffers),
	};
	test->budget = (struct ptx_budget){4 * MIB, 64 * MIB};
	place_variables(test);
}

void release_launch(struct test_launch *test)
{
	for (uint64_t i = 0; i + 1 < test->buffers.count; i++)
		free(test->buffers.items[i].data);
	free((void *)test->buffers.items);
	free((void *)test->launch.variable_addresses);
	free((void *)test->launch.parameters);
	ptx_module_free(&test->module);
}

static void release(void *test)
{
	release_launch(test);
}

struct test_launch *launch_of(const char *text, uint32_t blocks, uint32_t threads)
{
	struct test_launch *test = keep(allocate(1, sizeof(*test)));
	struct ptx_error error = {0};

	ck_assert_msg(ptx_module_parse(&test->module, text, (struct ptx_parse_options){0}, &error),
		      "line %u: %s", error.line, error.text);
	prepare_launch(test, blocks, threads);
	at_case_end(release, test);
	return test;
}

struct ptx_result run_grid(const struct test_launch *test)
{
	return ptx_run(&test->launch, NULL, test->launch.grid[0], test->budget);
}

void assert_runs(const struct test_launch *test)
{
	const struct ptx_result result = run_grid(test);

	ck_assert_msg(result.stop.kind == PTX_RAN, "%s at %.60s", result.stop.text,
		      result.stop.in ? result.stop.in->start : "");
	ck_assert_uint_eq(result.finished_blocks, test->launch.grid[0]);
}

void assert_answer(const struct known_answer *row)
{
	const struct test_launch *test =
		launch_of(wrapped(row->declarations, kept("%s%s", row->body, STORE_R0)), 1, 64);

	assert_runs(test);
	ck_assert_uint_eq(test->data[0], row->of_thread_0);
	ck_assert_uint_eq(test->data[37], row->of_thread_37);
}
