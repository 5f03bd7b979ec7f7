#include "cli/round.h"

#include "base/clock.h"
#include "cli/probe_card.h"
#include "run/signals.h"

void round_run(struct subrun *subrun, struct record *round, const struct backdrop *backdrop)
{
	subrun_observe(subrun, round, backdrop);
	check_suspect_cards(&subrun->settings, round);
	judge_record(round, &subrun->settings.policy);
	subrun_free(subrun);
}

bool round_may_start(const struct settings *settings, note_list *problems)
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
