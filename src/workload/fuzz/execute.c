#include "workload/fuzz/execute.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "generator/ptx.h"

/* In CPU time. A kernel takes about a hundredth of a second to compile. */
#define HANG_SECONDS 1.0
#define HANG_SECONDS_EACH 0.05

/* For the probe of a known hang. Optimising a few instructions takes less than twice as long. */
#define HANG_FACTOR 25
#define LEAST_HANG_SECONDS 0.25

/* Buffers shift from run to run, so that a bad memory cell hits another thread and row. */
enum { SHIFT_WORDS = PROGRAM_THREADS + 37, SHIFTS = 4 };

static double usual_limit(size_t count)
{
	return HANG_SECONDS + HANG_SECONDS_EACH * (double)count;
}

/*
 * A multiple of what level 0 takes here and now. The first attempt may have to load the
 * compiler, so the second counts.
 */
static double calibrated_limit(struct sandbox *sandbox, const char *ptx, size_t count)
{
	for (int attempt = 0; attempt < 2; attempt++)
		if (!sandbox_compile(sandbox, ptx, 0, usual_limit(count)))
			return usual_limit(count);
	return fmin(fmax(HANG_FACTOR * sandbox->compile_seconds, LEAST_HANG_SECONDS),
		    usual_limit(count));
}

bool programs_compile(struct compile_worker *worker, const struct program *programs, size_t count,
		      uint64_t level, unsigned int flags)
{
	char *ptx = programs_ptx(programs, count, flags & COMPILE_NAMES_SM);
	double cpu_seconds = flags & COMPILE_NO_LIMIT ? INFINITY : usual_limit(count);

	if (flags & COMPILE_EXPECTS_HANG && level > 0)
		cpu_seconds = calibrated_limit(&worker->sandbox, ptx, count);

	const bool ok = sandbox_compile(&worker->sandbox, ptx, level, cpu_seconds);

	free(ptx);
	return ok;
}

static uint64_t launch_end(const struct wire_launch *launch, const struct program *program)
{
	return launch->outputs_at + launch->blocks * program_output_words(program);
}

static struct wire_launch lay_out(const struct program *program, uint64_t entry, uint64_t blocks,
				  uint64_t at)
{
	return (struct wire_launch){.entry = entry,
				    .blocks = blocks,
				    .inputs_at = at,
				    .outputs_at = at + program_input_words(program)};
}

static void fill_image(uint64_t *image, const struct wire_launch *launch,
		       const struct program *program, const struct program_results *results)
{
	program_fill_inputs(program, image + launch->inputs_at);
	for (uint64_t block = 0; block < launch->blocks; block++)
		results_poison(results,
			       image + launch->outputs_at + block * program_output_words(program));
}

/* Each launch is one block, and its entry is an index into `programs` and `outcomes`. */
static bool run_together(struct compile_worker *worker, const struct program *programs,
			 const struct wire_launch *launches, size_t count,
			 struct wrong_value *outcomes, uint64_t *checked)
{
	const struct wire_launch *last = &launches[count - 1];
	const uint64_t words = launch_end(last, &programs[last->entry]);
	struct program_results *results = allocate(count, sizeof(*results));
	uint64_t *image = allocate(words, WORD_BYTES);

	for (size_t i = 0; i < count; i++) {
		program_evaluate(&programs[launches[i].entry], &results[i]);
		fill_image(image, &launches[i], &programs[launches[i].entry], &results[i]);
	}

	const bool ok = sandbox_run(&worker->sandbox, launches, count, image, words);

	for (size_t i = 0; ok && i < count; i++) {
		outcomes[launches[i].entry] =
			results_check(&results[i], image + launches[i].outputs_at);
		if (checked)
			*checked += results_checked(&results[i]);
	}
	free(image);
	free(results);
	return ok;
}

bool programs_run(struct compile_worker *worker, const struct program *programs, size_t count,
		  struct wrong_value *outcomes, uint64_t *checked)
{
	struct wire_launch *launches = allocate(count, sizeof(*launches));
	bool ok = true;

	for (size_t first = 0, end = 0; ok && first < count; first = end) {
		for (uint64_t words = 0; end < count; end++) {
			launches[end] = lay_out(&programs[end], end, 1, words);
			words = launch_end(&launches[end], &programs[end]);
			if (words > worker->image_words && end > first)
				break;
		}
		ok = run_together(worker, programs, launches + first, end - first, outcomes,
				  checked);
	}
	free(launches);
	return ok;
}

bool list_wrong_values(struct compile_worker *worker, const struct program *program,
		       wrong_value_list *values)
{
	const struct wire_launch launch = lay_out(program, 0, 1, 0);
	const uint64_t words = launch_end(&launch, program);
	struct program_results *results = allocate(1, sizeof(*results));
	uint64_t *image = allocate(words, WORD_BYTES);
	uint64_t *outputs = image + launch.outputs_at;

	program_evaluate(program, results);
	fill_image(image, &launch, program, results);

	const bool ok = sandbox_run(&worker->sandbox, &launch, 1, image, words);

	for (struct wrong_value wrong; ok && (wrong = results_check(results, outputs)).found;) {
		*LIST_ADD(*values) = wrong;
		outputs[wrong.output * PROGRAM_THREADS + wrong.thread] = wrong.expected;
	}
	free(image);
	free(results);
	return ok;
}

static uint64_t fitting_blocks(const struct compile_worker *worker, const struct rerun *rerun)
{
	const struct program *program = &rerun->programs[rerun->entry];
	const struct program *before = &rerun->programs[rerun->before];
	const uint64_t fixed = (uint64_t)SHIFTS * SHIFT_WORDS + program_input_words(program) +
			       program_input_words(before);
	const uint64_t each = program_output_words(program) +
			      (before == program ? 0 : program_output_words(before));

	return smaller(
		rerun->blocks,
		larger((worker->image_words - smaller(worker->image_words, fixed)) / each, 1));
}

bool programs_rerun(struct compile_worker *worker, const struct rerun *rerun,
		    block_result_list *outcomes)
{
	const struct program *program = &rerun->programs[rerun->entry];
	const struct program *before = &rerun->programs[rerun->before];
	const bool is_alone = before == program;
	const uint64_t blocks = fitting_blocks(worker, rerun);
	const uint64_t block_words = program_output_words(program);
	const struct wire_launch launch =
		lay_out(program, rerun->entry, blocks, (1 + rerun->round % SHIFTS) * SHIFT_WORDS);
	const uint64_t end = launch_end(&launch, program);
	const struct wire_launch launches[] = {lay_out(before, rerun->before, blocks, end), launch};
	const uint64_t words = is_alone ? end : launch_end(&launches[0], before);
	struct program_results *results = allocate(1, sizeof(*results));
	uint64_t *image = allocate(words, WORD_BYTES);

	program_evaluate(program, results);
	fill_image(image, &launch, program, results);
	if (!is_alone)
		program_fill_inputs(before, image + end);

	const bool ok = sandbox_run(&worker->sandbox, is_alone ? &launch : launches,
				    is_alone ? 1 : 2, image, words);

	for (uint64_t at = launch.outputs_at; ok && at < end; at += block_words)
		*LIST_ADD(*outcomes) = (struct block_result){results_check(results, image + at),
							     image[at + block_words - 1]};
	free(image);
	free(results);
	return ok;
}
