/* Compares saved runs: as a fleet (card against card), or as sides (old runs against new). */
#include "compare/compare.h"

#include <inttypes.h>
#include <stdlib.h>

void compare_run_set(const struct run_set *run_set, const text_list *expected_hosts)
{
	struct comparison *comparison = run_set->comparison;
	selection all = select_side(run_set, ANY_SIDE);

	comparison->hosts = count_distinct(&all, key_host);
	comparison->gpus = count_distinct(&all, key_uuid);
	if (run_set->copies > 0)
		texts_add(&comparison->remarks,
			  "Left out as copies of other runs that were given: %" PRIu64 ".",
			  run_set->copies);
	if (!any_ran_tests(&all))
		texts_add(&comparison->remarks, "None of the runs tested the card's memory and "
						"arithmetic; gpumemstress check does.");
	if (comparison->kind == COMPARISON_FLEET) {
		compare_fleet(&all, &run_set->limits, expected_hosts, comparison);
		LIST_EACH(struct side, side, comparison->sides)
			schema_clear(&side_schema, side);
		comparison->sides.count = 0;
	} else {
		compare_sides(run_set);
	}
	find_clock_sweeps(&all, comparison);
	findings_sort(&comparison->findings);
	free(all.items);
}
