/* Every fault against every command: once from the start, and once beginning partway through. */
#include <stdlib.h>

#include "support/blame_matrix.h"

/* No rule was written with these runs in view. Whoever changes the rules draws a new one. */
#define FIRST_SEED UINT64_C(61417)

START_TEST(no_command_blames_the_wrong_party)
{
	struct matrix_run runs[2 * MATRIX_COMMANDS];

	for (size_t i = 0; i < ARRAY_LENGTH(runs); i++)
		runs[i] = (struct matrix_run){.fault = (size_t)_i,
					      .command = i / 2,
					      .seed = FIRST_SEED + i,
					      .begins_later = i % 2};
	ck_assert_uint_gt(assert_blame_is_right(runs, ARRAY_LENGTH(runs)), 0);
}
END_TEST

TEST_MAIN({no_command_blames_the_wrong_party, MATRIX_FAULTS})
