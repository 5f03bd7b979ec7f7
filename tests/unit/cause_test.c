/* The rules of diagnosis, in cases that the simulator cannot readily make. */
#include <math.h>

#include "analysis/cause/cause.h"
#include "analysis/cause/places.h"
#include "analysis/cause/traits.h"
#include "analysis/statistics/significance.h"
#include "base/alloc.h"
#include "support/suite.h"

static double choose(uint64_t all, uint64_t some)
{
	double ways = 1;

	for (uint64_t i = 1; i <= some; i++)
		ways = ways * (double)(all - some + i) / (double)i;
	return ways;
}

static double fisher(struct error_count seen, struct error_count control)
{
	const uint64_t wrong = seen.wrong + control.wrong;
	double ways = 0;

	for (uint64_t mine = seen.wrong; mine <= smaller(wrong, seen.tried); mine++)
		ways += choose(seen.tried, mine) * choose(control.tried, wrong - mine);
	return ways / choose(seen.tried + control.tried, wrong);
}

START_TEST(a_count_stands_out_only_beyond_chance)
{
	for (uint64_t tried = 1; tried <= 40; tried += 3) {
		for (uint64_t i = 0; i < (tried + 1) * 25; i++) {
			const struct error_count seen = {tried, i / 25};
			const struct error_count control = {24, i % 25};
			const double chance = fisher(seen, control);

			ck_assert(is_significant(seen, control, 1) ? chance <= CHANCE
								   : chance > CHANCE / 2);
		}
	}
	/* One in 12,870, which is no surprise as the worst of two. */
	ck_assert(is_significant((struct error_count){8, 8}, (struct error_count){8, 0}, 1));
	ck_assert(!is_significant((struct error_count){8, 8}, (struct error_count){8, 0}, 2));
	ck_assert(exceeds_share((struct error_count){7, 7}, 0.25, 1));
	ck_assert(!exceeds_share((struct error_count){6, 6}, 0.25, 1));
	ck_assert(!exceeds_share((struct error_count){99, 99}, 1, 1));
	ck_assert_uint_eq(rounds_to_detect(0.25), 33);
}
END_TEST

START_TEST(every_cause_has_a_row)
{
	for (enum cause cause = 0; cause < CAUSE_COUNT; cause++) {
		const struct cause_row *row = cause_row(cause);

		ck_assert_int_eq(row->cause, cause);
		ck_assert(row->meaning && row->advice[0]);
	}
}
END_TEST

/* One flipped bit, read by one of 132 multiprocessors, that no experiment brought back. */
static struct investigation lone_flip(bool stored)
{
	const enum answer wrong = stored ? ANSWER_YES : ANSWER_NO;
	struct investigation observed;

	schema_init(&investigation_schema, &observed);
	observed.fault = (struct fault){.offset = 4096, .expected = 0, .actual = 32, .sm = 17};
	observed.multiprocessors = 132;
	observed.bad_words = observed.sms = observed.places_so_far = 1;
	observed.evicted = observed.is_credible = observed.is_complete = true;
	observed.as_it_lies = observed.after_eviction =
		(struct rereads){132, stored ? 132 : 0, UNKNOWN, wrong, wrong};
	observed.experiments = SET_OF(EXPERIMENT_COUNT) - 1;
	observed.replays.rounds = 3;
	return observed;
}

START_TEST(a_flip_that_does_not_come_back_is_transient)
{
	struct investigation observed = lone_flip(true);

	ck_assert_int_eq(investigation_cause(&observed), CAUSE_TRANSIENT);

	/* A burst falls within one block, and says nothing against its multiprocessor. */
	observed.bad_words = 40;
	ck_assert_int_eq(investigation_cause(&observed), CAUSE_TRANSIENT);

	/* Nor does one flip after a copy say anything against the copy engine. */
	observed.moved_by = MOVED_BY_ENGINE;
	ck_assert_int_eq(investigation_cause(&observed), CAUSE_TRANSIENT);

	/* With no chance to come back, it is not known that it would not. */
	observed.replays.rounds = 0;
	ck_assert_int_eq(investigation_cause(&observed), CAUSE_UNKNOWN);
}
END_TEST

START_TEST(a_lone_misread_leaves_its_causes_open)
{
	struct investigation observed = lone_flip(false);
	const uint32_t open = causes_open(&(investigation_list){&observed, 1});

	ck_assert_int_eq(investigation_cause(&observed), CAUSE_UNKNOWN);
	ck_assert(open & SET_OF(CAUSE_READ_PATH) && open & SET_OF(CAUSE_ONE_SM));
	ck_assert(!(open & (SET_OF(CAUSE_WRITE_PATH) | SET_OF(CAUSE_HOST_LINK))));
}
END_TEST

START_TEST(marginal_hardware_that_slower_code_hides_is_not_the_compiler)
{
	static const struct jit_trial short_of_proof[] = {
		{4, 0, .rounds = 7, .failed = 7, .places = 50, .sms = 9},
		{4, 0, .rounds = 32, .failed = 15, .places = 50, .sms = 9},
		{4, 0, .rounds = 32, .failed = 32, .places = 1, .sms = 9},
		{4, 0, .rounds = 32, .failed = 32, .places = 50, .sms = 1},
		{4, 0, .rounds = 32, .failed = 32, .places = 50, .sms = 9, .other_failed = 1},
	};
	struct investigation observed = lone_flip(false);

	observed.replays = (struct replays){.rounds = 3, .failed = 3, .fleeting = 3};
	for (size_t i = 0; i < ARRAY_LENGTH(short_of_proof); i++) {
		observed.jit = short_of_proof[i];
		ck_assert_int_eq(investigation_cause(&observed), CAUSE_UNKNOWN);
	}
	observed.jit = (struct jit_trial){4, 0, .rounds = 8, .failed = 8, .places = 50, .sms = 9};
	ck_assert_int_eq(investigation_cause(&observed), CAUSE_COMPILER);
}
END_TEST

START_TEST(no_hardware_is_blamed_before_the_jit_trial)
{
	struct investigation observed = lone_flip(true);

	observed.cell.writes = observed.cell.dropped_writes = 16;
	ck_assert_int_eq(investigation_cause(&observed), CAUSE_WRITE_PATH);
	observed.experiments &= ~SET_OF(EXPERIMENT_JIT);
	ck_assert_int_eq(investigation_cause(&observed), CAUSE_UNKNOWN);
	ck_assert_int_eq(experiment_next(&observed, observed.experiments), EXPERIMENT_JIT);
}
END_TEST

START_TEST(rare_flips_add_up_over_a_long_run)
{
	struct investigation flips[] = {lone_flip(true), lone_flip(true)};
	const investigation_list both = {flips, 2};

	flips[1].cell.waited.tried = 1;
	ck_assert_int_eq(cause_of(&both, true), CAUSE_TRANSIENT);
	ck_assert_int_eq(cause_of(&both, false), CAUSE_UNKNOWN);
	flips[1].earlier_inquiries = 1;
	ck_assert_int_eq(cause_of(&both, false), CAUSE_STORED_BIT);
}
END_TEST

START_TEST(bits_name_their_wire)
{
	ck_assert_uint_eq(wire_of(0x0020000000200020), 5);
	ck_assert_uint_eq(wire_of(0x000000007f000000), PINS + 1);
	ck_assert_uint_eq(wire_of(0x0000000000000060), UNKNOWN);
	ck_assert(!is_garbled(0xff) && is_garbled(0x1f0f));
}
END_TEST

START_TEST(the_list_of_places_is_bounded)
{
	struct places *places = keep(allocate(1, sizeof(*places)));
	struct fault_extent extent = {0};

	for (uint64_t word = MOST_PLACES + 100; word >= 100; word--)
		places_add(places, 64 * GIB + word * WORD_BYTES, 0, 1);
	places_add(places, 64 * GIB + 200 * (uint64_t)WORD_BYTES, 0, 1);
	places_describe(places, &extent);
	ck_assert(places->overflowed);
	ck_assert_uint_eq(extent.listed, MOST_PLACES);
	ck_assert_uint_eq(extent.repeated, 1);
	ck_assert_uint_eq(extent.lowest_offset, 64 * GIB + 101 * (uint64_t)WORD_BYTES);
	ck_assert_uint_eq(extent.sectors, MOST_PLACES / SECTOR_WORDS + 1);
	ck_assert_uint_eq(extent.whole_sectors, MOST_PLACES / SECTOR_WORDS - 1);
}
END_TEST

TEST_MAIN(ONCE(a_count_stands_out_only_beyond_chance), ONCE(every_cause_has_a_row),
	  ONCE(a_flip_that_does_not_come_back_is_transient),
	  ONCE(a_lone_misread_leaves_its_causes_open),
	  ONCE(marginal_hardware_that_slower_code_hides_is_not_the_compiler),
	  ONCE(no_hardware_is_blamed_before_the_jit_trial), ONCE(rare_flips_add_up_over_a_long_run),
	  ONCE(bits_name_their_wire), ONCE(the_list_of_places_is_bounded))
