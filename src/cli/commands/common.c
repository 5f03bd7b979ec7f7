/* What the commands that work on GPUs have in common. */
#include <math.h>
#include <stdlib.h>

#include "cli/commands/card_check.h"
#include "cli/commands/command.h"
#include "cli/deliver.h"
#include "cli/live.h"
#include "cli/replay_input.h"
#include "workload/bench/bench.h"
#include "workload/memtest/memtest.h"

static bool validate_names(const struct settings *settings, bool are_benchmarks,
			   struct error *error)
{
	test_list selected = {0};

	LIST_EACH(char *const, name, settings->job.tests)
		if (are_benchmarks ? !tests_select(&selected, bench_table, *name)
				   : !memtests_select(&selected, *name))
			refuse(error,
			       "--test '%s': %s has no %s of that name; gpumemstress list shows "
			       "them",
			       *name, settings->command->name,
			       are_benchmarks ? "benchmark" : "test");
	free(selected.items);
	return !error->reason[0];
}

bool validate_memtests(struct settings *settings, struct error *error)
{
	return validate_names(settings, false, error);
}

bool validate_benchmarks(struct settings *settings, struct error *error)
{
	return validate_names(settings, true, error);
}

void observe_gpus(const struct settings *settings, struct record *record)
{
	struct supervision supervision = settings->supervision;

	/* Only a timed run stops at a limit: a fixed amount of work must finish to be judged. */
	if (settings->job.workload == WORKLOAD_STRESS || !isnan(settings->job.duration))
		supervision.stop_at = settings->limits;
	supervise_live(settings, &supervision, NULL, record);
	check_suspect_cards(settings, record);
}

int run_on_gpus(const struct settings *settings)
{
	struct record record;
	struct replay_input input;

	if (replay_input_begin(&input, settings, &record))
		observe_gpus(&input.settings, &record);
	replay_input_end(&input);
	return deliver(&record, settings);
}
