/* Pure rules, in cases that the simulator cannot readily make: real sizes, and rare faults. */
#include <math.h>

#include "gpu/sizing.h"
#include "kernel/sink.h"
#include "support/suite.h"

static const struct {
	struct memory_request request;
	struct memory_state state;
	enum code code;
	uint64_t wanted;
} sizings[] = {
	{{0, NAN}, {80 * GIB, 79 * GIB, UNKNOWN, false}, CODE_NONE, 79 * GIB},
	{{0, NAN}, {8 * GIB, 7 * GIB, UNKNOWN, true}, CODE_NONE, 6 * GIB},
	{{0, NAN}, {24 * GIB, 20 * GIB, UNKNOWN, true}, CODE_NONE, 18 * GIB},
	{{0, NAN}, {64 * GIB, 60 * GIB, 8 * GIB, false}, CODE_NONE, 6 * GIB},
	/* Page cache: a GB10, and a GB200. */
	{{0, NAN}, {120 * GIB, 3 * GIB, 112 * GIB, false, 109 * GIB}, CODE_NONE, 84 * GIB},
	{{50 * GIB, NAN}, {120 * GIB, 3 * GIB, 112 * GIB, false, 109 * GIB}, CODE_NONE, 50 * GIB},
	{{0, NAN}, {184 * GIB, 80 * GIB, UNKNOWN, false, 100 * GIB}, CODE_NONE, 180 * GIB},
	/* Under Windows no request may fill the card. */
	{{0, 100}, {24 * GIB, 23 * GIB, UNKNOWN, true, 0, true}, CODE_NONE, 20 * GIB},
	{{22 * GIB, NAN}, {24 * GIB, 23 * GIB, UNKNOWN, true, 0, true}, CODE_NO_MEMORY, 0},
	{{0, 90}, {80 * GIB, 10 * GIB, UNKNOWN, true}, CODE_NONE, 9 * GIB},
	{{16401 * MIB + 1, NAN}, {80 * GIB, 79 * GIB, UNKNOWN, false}, CODE_NONE, 16401 * MIB + 8},
	{{70 * GIB, NAN}, {80 * GIB, 4 * GIB, UNKNOWN, false}, CODE_NO_MEMORY, 0},
	{{9 * GIB, NAN}, {64 * GIB, 60 * GIB, 8 * GIB, false}, CODE_NO_MEMORY, 0},
};

START_TEST(memory_is_sized_by_the_rules)
{
	struct error error = {0};
	struct memory_plan plan;
	const bool planned = memory_plan(&sizings[_i].request, &sizings[_i].state, &plan, &error);

	ck_assert_int_eq(error.code, sizings[_i].code);
	ck_assert_uint_eq(planned ? plan.wanted : 0, sizings[_i].wanted);
	if (planned && sizings[_i].request.bytes > 0)
		ck_assert_uint_eq(plan.least, plan.wanted);
}
END_TEST

START_TEST(more_than_2_to_the_32_faults_are_counted)
{
	const struct proof expected = {10 * GIB, 77};
	struct sink sink = {.rows[3].signature = expected.signature,
			    .claims = 1,
			    .records = {{80 * GIB - 8, 1, 0, 2}}};
	struct outcome outcome;

	sink.rows[2].faults = sink.rows[131].faults = sink.bits[0][0] = sink.bits[7][0] = 5 * GIB;
	sink_interpret(&sink, &expected, &outcome);
	ck_assert(outcome.proven);
	ck_assert_uint_eq(outcome.bad_words, 10 * GIB);
	ck_assert_uint_eq(outcome.found[0].offset, 80 * GIB - 8);

	sink_interpret(&sink, &(struct proof){10 * GIB, 78}, &outcome);
	ck_assert(!outcome.proven);
}
END_TEST

TEST_MAIN(EACH(memory_is_sized_by_the_rules, sizings),
	  ONCE(more_than_2_to_the_32_faults_are_counted))
