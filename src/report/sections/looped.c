/* The captured launches that stress repeated, and those that it left out. */
#include <inttypes.h>

#include "analysis/cause/looped.h"
#include "report/sections/sections.h"

enum { MOST_ROWS = 8 };

/* Wrong launches come first, and right ones have no row. */
static void add_rows(struct table *table, const struct replay_loop *loop, uint64_t most)
{
	uint64_t rows = 0;

	LIST_EACH(const struct looped_launch, launch, loop->launches)
		if (looped_launch_is_wrong(launch) && rows++ < most) {
			table_add(table, TONE_BAD, "wrong");
			table_add(table, TONE_PLAIN, "%s: in %" PRIu64 " of %" PRIu64 " runs",
				  or_unknown(launch->kernel), launch->wrong_runs, launch->runs);
		}
	LIST_EACH(const struct looped_launch, launch, loop->launches)
		if (launch->role > ROLE_KNOWN_ANSWER && rows++ < most) {
			table_add(table, TONE_MUTED, "%s", launch_role_names[launch->role]);
			table_add(table, TONE_PLAIN, "%s: %s", or_unknown(launch->kernel),
				  or_unknown(launch->reason));
		}
	if (rows > most)
		table_add(table, TONE_MUTED, "\tand %" PRIu64 " more", rows - most);
}

void show_replay_loop(struct document *document, const struct gpu_record *gpu)
{
	static const struct column columns[] = {{"Launch", .width = 15}, {"Kernel", COLUMN_PROSE}};
	const struct replay_loop *loop = gpu->replay_loop;
	struct table table = TABLE_OF(columns);
	uint64_t runs = 0;

	if (!loop)
		return;

	const struct small_grids grids = count_small_grids(gpu);

	LIST_EACH(const struct looped_launch, launch, loop->launches)
		runs += launch->role == ROLE_KNOWN_ANSWER ? launch->runs : 0;
	show_heading(document, 3, "The program's launches");
	show_fact(document, "Replayed", "replayed",
		  "%" PRIu64 " of %" PRIu64 " captured launches, in %" PRIu64 " runs",
		  loop_count_role(loop, ROLE_KNOWN_ANSWER), loop->launches.count, runs);
	show_fact(document, "Captured on", NULL, "%s", or_unknown(loop->captured_on));
	if (grids.count > 0)
		show_fact(document, "Small grids", "grids",
			  "%" PRIu64 " of %" PRIu64
			  " small ones were moved over every multiprocessor",
			  grids.everywhere, grids.count);
	add_rows(&table, loop, document->terse ? MOST_ROWS : UINT64_MAX);
	show_table(document, &table);
}
