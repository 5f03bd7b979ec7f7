/* What the parser reads, what it says of a kernel, and what it does with text that it cannot use.
 */
#include <stdlib.h>

#include "base/text.h"
#include "interpreter/harness.h"

static char *sample(void)
{
	return read_text(source_path("tests/interpreter/compiled.ptx"));
}

static const struct ptx_instruction *find(const struct ptx_kernel *kernel, const char *opcode)
{
	LIST_EACH(const struct ptx_instruction, in, kernel->code)
		if (text_starts(in->opcode, opcode))
			return in;
	ck_abort_msg("there is no %s", opcode);
	return NULL;
}

static const char *const line_ends[] = {"\n", "\r\n", "\r"};

START_TEST(reads_what_compilers_write)
{
	char *text = text_copy("\xef\xbb\xbf/* caf\xc3\xa9 */");

	for (const char *at = sample(); *at; at++)
		text_append(&text, "%s", *at == '\n' ? line_ends[_i] : (char[]){*at, '\0'});
	struct test_launch *test = launch_of(keep(text), 1, 64);
	test->launch.dynamic_shared_bytes = 2;
	assert_runs(test);
	ck_assert_uint_eq(test->data[63], 3 * 63 + 7);
	ck_assert_uint_eq(find(test->launch.kernel, "red")->line, 57);
}
END_TEST

START_TEST(describes_a_kernel)
{
	const struct ptx_module *module = &launch_of(sample(), 1, 1)->module;
	const struct ptx_kernel *kernel = ptx_kernel_named(module, "shapes");
	const struct ptx_parameter *parameters = kernel->parameters.items;
	char *names = NULL;

	ck_assert(module->version == 90 && module->target == 120 && module->target_suffix == 'f');
	ck_assert_uint_eq(module->kernels.count, 2);
	ck_assert_uint_eq(ptx_kernel_named(module, "other")->required_block[0], 64);
	ck_assert_uint_eq(kernel->max_threads, 256);
	ck_assert_uint_eq(kernel->parameter_bytes, 44);
	ck_assert(parameters[1].type.id == U8 && parameters[1].offset == 8);
	ck_assert(parameters[2].is_array && parameters[2].offset == 16 &&
		  parameters[2].bytes == 24);
	LIST_EACH(const struct ptx_variable, variable, kernel->variables)
		text_append(&names, " %s", variable->name);
	ck_assert_str_eq(keep(names), " __local_depot0 tile global_smem pointers seven");
}
END_TEST

START_TEST(knows_where_an_instruction_came_from)
{
	const struct ptx_module *module = &launch_of(sample(), 1, 1)->module;
	const struct ptx_instruction *sum = find(module->kernels.items, "red");
	const struct ptx_instruction *store = find(module->kernels.items, "st.global");

	ck_assert_str_eq(ptx_file_name(module, sum->source.file), "detail.hpp");
	ck_assert_uint_eq(sum->source.line, 55);
	ck_assert_str_eq(ptx_file_name(module, sum->own_source.file), "C:\\work\\größe.cu");
	ck_assert_uint_eq(sum->own_source.line, 4);
	ck_assert_uint_eq(store->own_source.line, 12);
	ck_assert_uint_eq(find(module->kernels.items, "mul.lo")->source.line, 30);
	ck_assert_str_eq(kept("%.*s", (int)(store->end - store->start), store->start),
			 "@!%p1 st.global.u32 [%rd4-4], %r2;");
}
END_TEST

START_TEST(decodes_only_the_kernel_that_is_asked_for)
{
	struct ptx_module module;
	struct ptx_error error;

	ck_assert(ptx_module_parse(&module, sample(), (struct ptx_parse_options){"other"}, &error));
	ck_assert_uint_eq(ptx_kernel_named(&module, "shapes")->code.count, 0);
	ck_assert_uint_eq(ptx_kernel_named(&module, "shapes")->parameters.count, 4);
	ck_assert_uint_gt(ptx_kernel_named(&module, "other")->code.count, 0);
	ptx_module_free(&module);
}
END_TEST

static const struct {
	const char *declarations, *statement, *named;
} gaps[] = {
	{NULL, "tex.2d.v4.f32.f32 {%r0, %r1, %r2, %r3}, [%d0, {%r4, %r5}];", "'tex.2d.v4.f32.f32'"},
	{NULL, "mov.u32 %r0, %pm0;", "'%pm0'"},
	{".extern .func free(.param .b64 p);", "call free, (p);", "'free' has no body"},
	{".global .surfref plane;", "mov.u64 %d0, plane;", "'plane'"},
};

START_TEST(a_lacking_instruction_stops_only_the_threads_that_reach_it)
{
	const char *text = wrapped(gaps[_i].declarations,
				   kept("setp.eq.u32 %%p0, %%t, 40; @%%p0 %s", gaps[_i].statement));
	const struct ptx_stop stop = run_grid(launch_of(text, 1, 64)).stop;

	assert_runs(launch_of(text, 1, 40));
	ck_assert(stop.kind == PTX_LACKING && stop.in->line == 6 && stop.thread == 40);
	assert_contains(stop.text, gaps[_i].named);
}
END_TEST

static const struct {
	const char *text, *complaint;
	uint32_t line;
} broken[] = {
	{"", ".version", 1},
	{"\n#include <cuda.h>", ".version", 2},
	{".version 8.0\n.target gfx90a", "no .target gfx90a", 2},
	{".version 8.0 .target sm_80\n.address_size 32", "'64'", 2},
	{PTX_HEADER ".entry k() {\n{ ret; }", "expected '}'", 5},
	{PTX_HEADER ".entry k() { /* }", "expected '}'", 4},
	{PTX_HEADER ".global .u32 x", "does not end", 4},
};

START_TEST(refuses_what_is_no_module)
{
	struct ptx_module module;
	struct ptx_error error;

	ck_assert(
		!ptx_module_parse(&module, broken[_i].text, (struct ptx_parse_options){0}, &error));
	assert_contains(error.text, broken[_i].complaint);
	ck_assert_uint_eq(error.line, broken[_i].line);
	ptx_module_free(&module);
}
END_TEST

static char *repeated(const char *text, size_t count)
{
	const size_t length = strlen(text);
	char *all = keep(calloc(count * length + 1, 1));

	for (size_t i = 0; i < count * length; i++)
		all[i] = text[i % length];
	return all;
}

START_TEST(a_kernel_beyond_the_limits_says_so)
{
	const char *bodies[][2] = {
		{".reg .b32 %many<4000000000>;", "too many registers"},
		{kept("%s%s", repeated("{", 100000), repeated("}", 100000)), "nested too deeply"},
		{kept("mov.b32 %%r0, %s1;", repeated("-", 100000)), "nested too deeply"},
	};

	for (size_t i = 0; i < ARRAY_LENGTH(bodies); i++) {
		const struct ptx_stop stop =
			run_grid(launch_of(wrapped(NULL, bodies[i][0]), 1, 1)).stop;

		ck_assert_int_eq(stop.kind, PTX_LACKING);
		assert_contains(stop.text, bodies[i][1]);
	}
}
END_TEST

START_TEST(long_code_needs_no_deep_stack)
{
	const struct test_launch *test =
		launch_of(wrapped(NULL, kept("mov.b32 %%r0, 0; %s%s",
					     repeated("add.u32 %r0, %r0, 1;", 100000), STORE_R0)),
			  1, 1);

	assert_runs(test);
	ck_assert_uint_eq(test->data[0], 100000);
}
END_TEST

TEST_MAIN(EACH(reads_what_compilers_write, line_ends), ONCE(describes_a_kernel),
	  ONCE(knows_where_an_instruction_came_from),
	  ONCE(decodes_only_the_kernel_that_is_asked_for),
	  EACH(a_lacking_instruction_stops_only_the_threads_that_reach_it, gaps),
	  EACH(refuses_what_is_no_module, broken), ONCE(a_kernel_beyond_the_limits_says_so),
	  ONCE(long_code_needs_no_deep_stack))
