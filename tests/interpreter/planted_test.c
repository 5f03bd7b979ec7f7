/* Bugs planted in CUDA kernels are named with their kind and line, and their twins are clean. */
#include <stdlib.h>

#include "base/alloc.h"
#include "base/text.h"
#include "interpreter/checks/checks.h"
#include "interpreter/harness.h"
#include "support/program.h"

enum { WORDS = 256, BUFFERS = 3 };

static const char *const files[] = {"races.cu", "values.cu"};

/* Takes the place of the harness's one buffer with the three that twins.cuh describes. */
static struct ptx_finding finding_of(const struct test_launch *test,
				     const struct ptx_kernel *kernel)
{
	const uint64_t variables = test->buffers.count - 1, bytes = WORDS * sizeof(uint32_t);
	struct ptx_buffer *buffers = keep(allocate(variables + BUFFERS, sizeof(*buffers)));
	uint32_t data[BUFFERS][WORDS] = {0};
	uint64_t parameters[BUFFERS];
	struct ptx_check_request request = {
		test->launch, {buffers, variables + BUFFERS}, .seconds = 600};
	struct ptx_check check;

	memcpy(buffers, test->buffers.items, variables * sizeof(*buffers));
	for (uint32_t i = 0; i < WORDS; i++)
		data[1][i] = i;
	for (size_t i = 0; i < BUFFERS; i++) {
		parameters[i] = DATA_ADDRESS + i * bytes;
		buffers[variables + i] =
			(struct ptx_buffer){parameters[i], bytes, (uint8_t *)data[i]};
	}
	request.launch.kernel = kernel;
	request.launch.parameters = (const uint8_t *)parameters;
	ptx_check_run(&request, &check);
	ptx_check_free(&check);
	ck_assert_msg(check.finding.defect || check.blocks_run == 4, "%s: %s", kernel->name,
		      check.stop.text);
	return check.finding;
}

static bool is_marked(const char *source, const char *name, const struct ptx_finding *finding)
{
	for (uint32_t line = 1; line < finding->at.line && strchr(source, '\n'); line++)
		source = strchr(source, '\n') + 1;
	const char *text = kept("%.*s", (int)strcspn(source, "\n"), source);

	return finding->defect &&
	       strstr(text, kept("// %.*s: %s", (int)(strlen(name) - strlen("_bug")), name,
				 ptx_defect_names[finding->defect]));
}

START_TEST(each_bug_is_placed_and_no_twin_is_blamed)
{
	const char *path = source_path(kept("tests/interpreter/kernels/%s", files[_i]));

	if (run_shell("", "test -n \"$NVCC\"").status != 0) {
		skip_case("configure found no nvcc");
		return;
	}
	const struct run compiler =
		run_shell("", "\"$NVCC\" -ptx -lineinfo -arch=sm_80 -o k.ptx '%s'", path);
	ck_assert_msg(compiler.status == 0, "%.2000s", compiler.err);
	const struct test_launch *test = launch_of(read_text("k.ptx"), 4, 64);
	const char *source = read_text(path);
	char *wrong = NULL;

	ck_assert_uint_ge(test->module.kernels.count, 30);
	LIST_EACH(const struct ptx_kernel, kernel, test->module.kernels) {
		const struct ptx_finding finding = finding_of(test, kernel);

		if (strstr(kernel->name, "_bug") ? !is_marked(source, kernel->name, &finding)
						 : finding.defect != DEFECT_NONE)
			text_append(&wrong, "%s: line %u: %s; ", kernel->name, finding.at.line,
				    finding.text);
	}
	ck_assert_msg(!wrong, "%s", wrong);
}
END_TEST

TEST_MAIN(EACH(each_bug_is_placed_and_no_twin_is_blamed, files))
