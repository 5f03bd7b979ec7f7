/* How the marks of an exam enter the record. */
#include <math.h>

#include "workload/compute/rig.h"

static void add_to_row(struct pass *pass, struct ledger *ledger, const char *name,
		       uint64_t operations, const struct marks *marks)
{
	struct result *row = ledger_row(ledger, name);

	if (!row->group) {
		row->group = text_copy(pass->turn.test->group);
		row->counted = text_copy("multiply + add");
		row->unit = UNIT_TFLOPS;
		row->flags = pass->turn.is_benchmark ? RESULT_BENCHMARK : 0;
	}
	row->operations = fmax(row->operations, 0) + (double)operations;
	row->bad_words += marks->wrong_threads;
	row->seconds += fmax(marks->seconds, 0);
}

static void compare_times(struct compute_rig *rig, const struct marks *marks,
			  uint64_t fp32_operations)
{
	double times[SM_SLOTS];
	double cycles[SM_SLOTS];
	uint64_t count = 0;

	for (size_t sm = 0; sm < SM_SLOTS; sm++) {
		if (marks->sms[sm].blocks > 1)
			return;
		if (marks->sms[sm].blocks == 0)
			continue;
		cycles[count] = (double)marks->sms[sm].cycles;
		times[count++] = (double)marks->sms[sm].nanoseconds;
	}

	const double median = median_of(times, count);

	if (!(median > 0))
		return;

	const double median_cycles = median_of(cycles, count);

	rig->findings->core_mhz =
		fmax(rig->findings->core_mhz, round(1000 * median_cycles / median));
	if (fp32_operations > 0)
		rig->findings->fp32_per_cycle =
			fmax(rig->findings->fp32_per_cycle,
			     (double)fp32_operations / 2 / (double)count / median_cycles);
	rig->findings->timed_launches++;
	rig->median_nanoseconds += median;
	for (size_t sm = 0; sm < SM_SLOTS; sm++) {
		const double time = (double)marks->sms[sm].nanoseconds;

		rig->nanoseconds[sm] += time;
		rig->slow_launches[sm] += time > SLOW_SM_RATIO * median;
	}
}

void note_failure(struct arithmetic *findings, const struct marks *marks)
{
	findings->failed_launches++;
	findings->failed_alike += marks->alike;
	for (size_t sm = 0; sm < SM_SLOTS && !marks->alike; sm++) {
		const bool failed = marks->sms[sm].wrong_threads > 0;

		bins_add(&findings->failed_by_sm, sm, failed);
		bins_add(&findings->confirmed_by_sm, sm, failed && marks->by_cpu);
	}
}

static void follow_up(struct pass *pass, const struct exam *exam, const struct marks *marks)
{
	struct session *session = pass->session;
	struct faults *faults = &session->record->faults;

	pass->saw_fault = true;
	faults->bad_words += marks->wrong_threads;
	session->compute->findings->wrong_words += marks->wrong_threads;
	for (size_t sm = 0; sm < SM_SLOTS; sm++)
		bins_add(&faults->by_sm, sm, marks->sms[sm].wrong_threads);
	note_failure(session->compute->findings, marks);
	/* At once, in case the GPU does not survive what follows. */
	session_report(session);
	inquire(session, exam, marks, pass_random(pass));
	session->stop_for_fault = session->job->stop_on_error;
}

void account_exam(struct pass *pass, const struct exam *exam, const struct marks *marks,
		  const char *row)
{
	struct session *session = pass->session;
	struct compute_rig *rig = session->compute;
	const struct test *test = pass->turn.test;
	const bool is_told = !pass->turn.is_silent || marks->wrong_threads > 0;
	const uint64_t operations = dose_of(rig, exam->calculation)->operations *
				    exam->work.rounds * exam->work.depth *
				    larger(exam->blocks, rig->room.fewest_blocks);

	rig->findings->launches++;
	rig->findings->operations = fmax(rig->findings->operations, 0) + (double)operations;
	if (marks->seconds > 0)
		compare_times(rig, marks, exam->calculation == &fp32_fma ? operations : 0);
	if (test->needs_no_memory && !pass->turn.is_benchmark && is_told)
		add_to_row(pass, &session->tests, test->name, operations, marks);
	if (row && is_told) {
		add_to_row(pass, &session->results, row, operations, marks);
		if (marks->wrong_threads == 0)
			sampler_add(ledger_samples(&session->results, row),
				    (double)operations / marks->seconds / 1e12);
	}
	if (marks->wrong_threads > 0)
		follow_up(pass, exam, marks);
}
