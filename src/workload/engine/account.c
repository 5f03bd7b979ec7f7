#include "workload/engine/account.h"

#include <math.h>

#include "kernel/word.h"
#include "record/arithmetic.h"

const char *account_row(const struct pass *pass, const struct step *step)
{
	return text_or(pass->count_as, step->name);
}

bool account_is_on(const struct pass *pass)
{
	return pass->measuring && !pass->is_experiment && !pass->params.is_silent;
}

/* Whether all of a memory test's steps, of every kind, count in one row. */
static bool has_one_row(const struct pass *pass)
{
	return pass->count_as && !pass->params.is_benchmark;
}

/* A row is described by the first step that is measured in it. */
static struct result *described_row(struct pass *pass, struct result_table *table, const char *name,
				    const struct step *step)
{
	struct result *row = result_row(table, name);

	if (row->reach != REACH_UNKNOWN)
		return row;
	row->reach = step->reach;
	if (row->reach == REACH_UNKNOWN)
		row->reach = pass->working_set_bytes >= eviction_size(pass->session) ? REACH_DRAM
										     : REACH_L2;
	row->working_set_bytes = pass->working_set_bytes;
	row->peak_gbps = row->reach == REACH_DRAM ? pass->session->record->peak_gbps : NAN;
	text_set(&row->group, pass->params.test->group);
	/* A memory test's own rows add up steps of every kind. */
	const bool is_own = pass->params.is_benchmark || table == &pass->session->tests;
	const bool is_mixed = has_one_row(pass) || table == &pass->session->tests;

	text_set(&row->counted, is_mixed ? "read + written" : step->counted);
	row->unit = step->unit;
	row->flags = (is_mixed ? 0 : step->flags) | (is_own ? pass->params.test->flags : 0) |
		     (pass->params.is_benchmark ? RESULT_BENCHMARK : 0);
	return row;
}

static void credit(struct pass *pass, const char *row, uint64_t bytes)
{
	struct session *session = pass->session;

	result_row(&session->results, row)->bytes_verified += bytes;
	if (!pass->params.is_benchmark)
		result_row(&session->tests, pass->params.test->name)->bytes_verified += bytes;
	session->progress.bytes_verified += bytes;
}

static void note_checked(struct pass *pass, struct region *region)
{
	struct memory *memory = &pass->session->record->memory;

	/* Tests go through memory from its start, so the furthest point is how much was tested. */
	if (!pass->is_experiment && !pass->params.is_silent)
		memory->tested_bytes =
			larger(memory->tested_bytes,
			       smaller(region->offset + region->bytes, pass->working_set_bytes));
	if (region->writer_measured)
		credit(pass, region->writer, region->unchecked_bytes);
	pass->unchecked_bytes -= region->unchecked_bytes;
	region->unchecked_bytes = 0;
}

static void add_work(struct result *row, uint64_t bytes, double seconds)
{
	row->bytes_moved += bytes;
	row->seconds += seconds;
}

static void add_sample(struct pass *pass, const struct step *step, uint64_t bytes, double seconds)
{
	struct sampler *samples = result_samples(&pass->session->results, account_row(pass, step));
	const struct region *region = step->checks ? step->checks : step->writes;

	if (step->unit == UNIT_NANOSECONDS)
		sampler_add(samples, seconds * 1e9 / (double)step->accesses);
	/* The odd words that are left over beside a large region say nothing about speed. */
	else if (!region || region->bytes >= pass->working_set_bytes / 4)
		sampler_add(samples, (double)bytes / seconds / 1e9);
}

void account_step(struct pass *pass, const struct step *step, const struct outcome *outcome)
{
	struct session *session = pass->session;
	const uint64_t bytes = step->bytes_checked + step->bytes_pending + step->bytes_unchecked;
	const char *row = account_row(pass, step);

	session_count_moved(session, bytes);
	if (step->checks && step->bytes_checked > 0)
		note_checked(pass, step->checks);
	if (!account_is_on(pass))
		return;
	add_work(described_row(pass, &session->results, row, step), bytes, outcome->seconds);
	if (!pass->params.is_benchmark)
		add_work(described_row(pass, &session->tests, pass->params.test->name, step), bytes,
			 outcome->seconds);
	credit(pass, row, step->bytes_checked);
	pass->bytes_moved += bytes;
	pass->seconds += outcome->seconds;
	if (outcome->bad_words == 0 && !has_one_row(pass))
		add_sample(pass, step, bytes, outcome->seconds);
}

struct result *account_operations(struct pass *pass, struct result_table *table, const char *name,
				  double operations, double seconds)
{
	struct result *row = result_row(table, name);

	if (!row->group) {
		row->group = text_copy(pass->params.test->group);
		row->counted = text_copy(result_is_of_path(row) ? "words moved" : "multiply + add");
		row->unit = UNIT_TFLOPS;
		row->flags = pass->params.is_benchmark ? RESULT_BENCHMARK : 0;
	}
	row->operations = fmax(row->operations, 0) + operations;
	row->seconds += fmax(seconds, 0);
	return row;
}

struct fault fault_from(const struct pass *pass, enum space space, const struct bad_word *wrong)
{
	return (struct fault){
		.test = text_copy(pass->params.test->name),
		.pass = pass->params.number,
		.space = space,
		.offset = wrong->offset,
		.expected = wrong->expected,
		.actual = wrong->actual,
		.sm = wrong->sm,
	};
}

static void account_extent(struct session *session, enum space space, const struct outcome *outcome)
{
	struct fault_extent *extent = &session->record->extent;
	struct places *places = &session->places;
	const bool was_exact = extent->sweeps++ == 0 || extent->is_exact;
	/* One sweep reads a word of shared memory many times, and any other once. */
	const uint64_t at_least = space == SPACE_SHARED ? 0 : outcome->bad_words;

	EACH_BAD_WORD(found, *outcome)
		places_add(places,
			   space == SPACE_SHARED ? shared_place(found->sm, found->offset)
						 : found->offset,
			   found->expected, found->actual);
	places_describe(places, extent);
	extent->is_exact =
		was_exact && outcome->found_count == outcome->bad_words && !places->overflowed;
	extent->places = extent->is_exact ? places->count
					  : larger(larger(extent->places, places->count), at_least);
}

void account_faults(struct pass *pass, const struct step *step, const struct outcome *outcome)
{
	struct session *session = pass->session;
	struct faults *faults = &session->record->faults;

	faults->bad_words += outcome->bad_words;
	result_row(&session->results, account_row(pass, step))->bad_words += outcome->bad_words;
	if (!pass->params.is_benchmark)
		result_row(&session->tests, pass->params.test->name)->bad_words +=
			outcome->bad_words;
	for (uint64_t i = 0; i < outcome->found_count && faults->first.count < FAULTS_LISTED; i++)
		*LIST_ADD(faults->first) = fault_from(pass, step->space, &outcome->found[i]);
	/* One wrong operand spoils a whole row of a product, wherever the fault itself lies. */
	if (step->space != SPACE_PRODUCT) {
		for (uint64_t bit = 0; bit < WORD_BITS; bit++)
			bins_add(&faults->by_bit, bit, outcome->by_bit[bit]);
		for (uint64_t sm = 0; sm < SM_SLOTS; sm++)
			bins_add(&faults->by_sm, sm, outcome->by_sm[sm]);
		account_extent(session, step->space, outcome);
	}
	session_report(session);
}

void account_test(struct pass *pass)
{
	const double gbps = (double)pass->bytes_moved / pass->seconds / 1e9;

	if (pass->params.is_benchmark || pass->bytes_moved == 0 || pass->saw_fault)
		return;
	sampler_add(result_samples(&pass->session->tests, pass->params.test->name), gbps);
	if (has_one_row(pass))
		sampler_add(result_samples(&pass->session->results, pass->count_as), gbps);
}
