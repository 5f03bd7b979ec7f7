#include "cli/subrun_record.h"

#include "base/clock.h"
#include "cli/commands/card_check.h"
#include "run/signals.h"

void subrun_run(struct subrun *subrun, struct record *run, const struct outer_run *outer)
{
	subrun_observe(subrun, run, outer);
	check_suspect_cards(&subrun->settings, run);
	judge_record(run, &subrun->settings.policy);
	subrun_free(subrun);
}

bool subrun_may_start(const struct settings *settings, note_list *problems)
{
	if (signals_count() > 0)
		notes_add(problems, CODE_INTERRUPTED, "%s ended the run before it was done",
			  signals_last_name());
	else if (clock_now() >= settings->supervision.deadline)
		notes_add(problems, CODE_DEADLINE, "--timeout ended the run before it was done");
	else
		return true;
	return false;
}
