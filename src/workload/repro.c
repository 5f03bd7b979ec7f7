/*
 * The smallest program that has shown a GPU corrupting data: upload once, then over and over copy
 * `in` to `out` and compare the two on the device. That cannot say which of them is wrong, so a
 * mismatch is then held against the formula that made the data.
 */

#include "kernel/catalog.h"
#include "workload/engine/plant.h"
#include "workload/engine/runner.h"
#include "workload/memtest/memtest.h"
#include "workload/workloads.h"

enum { DEFAULT_WORDS = 500000, DEFAULT_ITERATIONS = 500 };
#define FIRST_WORD UINT64_C(0x123456789)
#define WORD_STEP UINT64_C(0x9e3779b97f4a7c15)

struct buffers {
	struct region in;
	struct region out;
	struct repro *report; /* NULL in an experiment */
};

static void note_words(struct repro *report, uint64_t index, uint64_t in, uint64_t out)
{
	report->index = index;
	report->in = in;
	report->out = out;
	report->expected = FIRST_WORD + index * WORD_STEP;
	if (in == report->expected)
		report->wrong_buffer = BUFFER_OUT;
	else
		report->wrong_buffer = out == report->expected ? BUFFER_IN : BUFFER_BOTH;
}

/* The kernel records `in` as found and `out` as expected. Make that a fault of one of them. */
static void blame(const struct buffers *buffers, struct bad_word *wrong)
{
	const uint64_t expected = pattern_word(&buffers->in.holds, wrong->offset / WORD_BYTES);

	if (wrong->actual == expected) {
		wrong->offset += buffers->in.bytes;
		wrong->actual = wrong->expected;
	}
	wrong->expected = expected;
}

static bool launch(struct pass *pass, const struct step *step, struct outcome *outcome)
{
	const struct buffers *buffers = step->context;
	const struct sweep sweep = {step->sweep.kernel, buffers->in.offset, buffers->out.offset,
				    buffers->in.bytes};

	if (!sweep_run(pass->loader, &pass->session->arena, &sweep, outcome))
		return false;
	if (outcome->found_count > 0 && buffers->report && !pass->planted_flip) {
		const struct bad_word *first = &outcome->found[0];

		buffers->report->mismatch = true;
		buffers->report->iteration = pass->params.number;
		note_words(buffers->report, first->offset / WORD_BYTES, first->actual,
			   first->expected);
	}
	for (uint64_t i = 0; i < outcome->found_count; i++)
		blame(buffers, &outcome->found[i]);
	return true;
}

/* Neither step checks against a computed value, so none of their bytes counts as verified. */
static void copy_and_compare(struct pass *pass, struct buffers *buffers, bool plant)
{
	struct step step = {
		.name = "plain-copy",
		.counted = "read + written",
		.sweep = {&kernel_plain_copy},
		.writes = &buffers->out,
		.leaves = pattern_moved(buffers->in.holds, 0, buffers->in.bytes / WORD_BYTES),
		.bytes_unchecked = 2 * buffers->in.bytes,
		.run = launch,
		.context = buffers,
	};

	pass_step(pass, &step);
	if (plant)
		pass_plant(pass, &buffers->in);
	step.name = "compare";
	step.counted = "read";
	step.sweep.kernel = &kernel_compare;
	step.checks = &buffers->in;
	step.compared = &buffers->out;
	step.writes = NULL;
	pass_step(pass, &step);
}

/* A word that was already wrong in `in` is copied faithfully, and passes every comparison. */
static void check_against_formula(struct pass *pass, struct buffers *buffers)
{
	pass_verify(pass, &buffers->in);
	if (!pass->saw_fault)
		pass_verify(pass, &buffers->out);
	if (!pass->saw_fault || !buffers->report)
		return;

	const struct bad_word *first = &pass->mismatch.outcome.found[0];
	const uint64_t index = first->offset % buffers->in.bytes / WORD_BYTES;

	/* The last comparison found the two equal. */
	note_words(buffers->report, index, first->actual, first->actual);
}

static void iterate(struct pass *pass, struct buffers *buffers)
{
	const uint64_t given = pass->session->job->passes;
	const uint64_t iterations = given == UNKNOWN ? DEFAULT_ITERATIONS : given;

	for (uint64_t i = 0; i < iterations && !pass->saw_fault && pass_is_live(pass); i++) {
		pass->params.number = i;
		copy_and_compare(pass, buffers, false);
		if (buffers->report && (!pass->over || pass->saw_fault))
			buffers->report->iterations = pass->session->record->passes = i + 1;
	}
	if (!pass->saw_fault)
		check_against_formula(pass, buffers);
	/* The case ends at its first mismatch, and leaves the rest unchecked. */
	pass->over |= pass->saw_fault;
}

static void repro_test_run(struct pass *pass)
{
	const uint64_t bytes = round_down(pass->params.bytes / 2, WORD_BYTES);
	struct buffers buffers = {pass_part(pass, 0, bytes), pass_part(pass, bytes, bytes),
				  pass->is_experiment ? NULL : pass->session->record->repro};
	const struct pattern formula = pattern_moved(pattern_linear(FIRST_WORD, WORD_STEP), 0,
						     buffers.in.offset / WORD_BYTES);
	struct host_buffer host;

	if (session_pin(pass->session, &host, bytes)) {
		pass_upload(pass, &buffers.in, &host, formula);
		iterate(pass, &buffers);
	}
	session_unpin(pass->session, &host);
}

static void prove_compare_run(struct pass *pass)
{
	const uint64_t half = pass_half(pass);
	struct buffers buffers = {pass_part(pass, 0, half), pass_part(pass, half, half)};

	pass_fill(pass, &buffers.in, pass_random_pattern(pass));
	pass_verify(pass, &buffers.in);
	copy_and_compare(pass, &buffers, true);
}

static const struct test repro_test = {"repro", .run = repro_test_run, .module = &module_memtest};
static const struct test prove_compare = {"self-test", .run = prove_compare_run};

static uint64_t bytes_wanted(const struct job *job)
{
	if (job->words == UNKNOWN && memory_is_explicit(&job->memory))
		return 0;
	return (job->words == UNKNOWN ? DEFAULT_WORDS : job->words) * 2 * WORD_BYTES;
}

void repro_run(struct session *session)
{
	const struct test *test = &repro_test;
	test_list tests = {&test, 1};
	struct gpu_record *record = session->record;

	if (!runner_prepare(session, &tests, bytes_wanted(session->job)))
		return;

	struct pass_params params = default_params(session, &prove_compare, 0);

	params.bytes = SMALLEST_MEMORY;
	params.is_silent = true;
	(void)runner_run(session, &params);

	record->repro = schema_new(&repro_schema);
	record->repro->words = session->arena.bytes / 2 / WORD_BYTES;
	record->repro->fits_in_l2 = session->arena.bytes <= record->device.l2_bytes;
	params = default_params(session, test, 0);
	record->complete = runner_run(session, &params) || record->repro->index != UNKNOWN;
	/* Both buffers hold the same words, so only other data shows if they alias. */
	params = default_params(session, &memtest_random, record->passes);
	if (record->complete && record->faults.bad_words == 0)
		record->complete = runner_run(session, &params);
	if (record->repro->mismatch)
		record->memory.tested_bytes = session->arena.bytes;
}
