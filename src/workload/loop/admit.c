#include "workload/loop/admit.h"

#include <stdlib.h>

#include "analysis/compiler/cpu_words.h"

enum { TRIAL_RUNS = 32, RUNS_AFTER_A_DIFFERENCE = 20 };

static bool leave_out(struct looped_launch *seen, enum launch_role role, const char *reason)
{
	seen->role = role;
	text_set(&seen->reason, reason);
	return false;
}

static bool run_and_keep(struct loop_runner *runner, struct loop_launch *launch,
			 struct launch_result *result)
{
	if (!loop_run_fetched(runner, launch, result))
		return false;
	if (launch->has_copies || result->other_chunks > 0)
		return true;
	return launch->has_copies = copies_take(&runner->store, &launch->staged, &launch->copies);
}

/* Only a launch that has never run here may fault or hang without failing the card. */
static bool run_first(struct loop_runner *runner, struct loop_launch *launch)
{
	struct session *session = runner->session;
	struct launch_result result;

	session->progress.launch = launch->seen->number;
	session_announce(session, PHASE_WORKING);

	const bool ok = run_and_keep(runner, launch, &result);

	if (session->error.code == CODE_NONE) {
		session->progress.launch = UNKNOWN;
		session_announce(session, PHASE_WORKING);
	}
	return ok;
}

/* As for probe, only machine code that has no usual result may differ by design. */
static bool examine_difference(struct loop_runner *runner, struct loop_launch *launch, bool has_ptx)
{
	struct launch_result results[RUNS_AFTER_A_DIFFERENCE];
	uint64_t commonest = 0;

	for (size_t i = 0; i < ARRAY_LENGTH(results); i++) {
		uint64_t alike = 0;

		if (!run_and_keep(runner, launch, &results[i]))
			return false;
		for (size_t earlier = 0; earlier <= i; earlier++)
			alike += digest_equal(results[earlier].digest, results[i].digest);
		commonest = larger(commonest, alike);
	}
	if (!has_ptx && !has_usual_result(commonest, ARRAY_LENGTH(results)))
		return leave_out(launch->seen, ROLE_ORDER_DEPENDENT,
				 "it differs on most runs, as atomics can by design");
	launch->seen->is_steadily_wrong = !launch->has_copies && commonest == ARRAY_LENGTH(results);
	return !launch->seen->is_steadily_wrong || !launch->staged.launch->doubts ||
	       leave_out(
		       launch->seen, ROLE_NOT_REPLAYED,
		       "it does not give the program's result, and the capture may be incomplete");
}

/* Padding does not excuse a wrong word that has none. */
static bool padding_may_explain(const struct cpu_launch *cpu, uint64_t wrong_address)
{
	for (uint64_t i = 0; wrong_address != UNKNOWN && i < WORD_BYTES; i++)
		if (ptx_may_be_padding(&cpu->check, round_down(wrong_address, WORD_BYTES) + i))
			return true;
	return wrong_address == UNKNOWN;
}

/* The CPU takes too long to run every launch first, so it runs only those that differ. */
static bool is_left_out_by_cpu(struct loop_runner *runner, struct loop_launch *launch,
			       const struct captured_code *code)
{
	const struct cpu_request request = {.launch = launch->staged.launch,
					    .ptx = code->ptx_with_lines,
					    .seconds = CPU_SECONDS};
	struct cpu_launch cpu;
	struct cpu_run seen;

	if (!code->ptx || code->has_other_source)
		return false;
	session_announce(runner->session, PHASE_PREPARING);

	const bool found =
		cpu_launch_run(&cpu, &request, schema_init(&cpu_run_schema, &seen),
			       &runner->session->error) &&
		(seen.defect ||
		 (seen.stores_padding && padding_may_explain(&cpu, launch->seen->wrong_address)));

	if (found && seen.stores_padding) {
		(void)leave_out(launch->seen, ROLE_NOT_REPLAYED,
				"it stores the padding of structs, which may hold anything");
	} else if (found) {
		char *words = defect_words(&seen);
		char *reason = text_format("it has %s", words);

		(void)leave_out(launch->seen, ROLE_NOT_REPLAYED, reason);
		free(reason);
		free(words);
	}
	cpu_launch_free(&cpu);
	schema_clear(&cpu_run_schema, &seen);
	session_announce(runner->session, PHASE_WORKING);
	return found;
}

static bool is_admitted(struct loop_runner *runner, struct loop_launch *launch,
			struct captured_code *code)
{
	struct replay_source *source = &runner->session->replay;
	struct looped_launch *seen = launch->seen;
	struct kernel_launch *saved = &source->capture.launches.items[seen->number];

	if (!launch_stage(&launch->staged, source, saved))
		return false;
	if (!code->is_read)
		captured_code_read(code, saved, NULL);
	if (freedoms_allow_variation(code->traits.freedoms))
		return leave_out(seen, ROLE_ORDER_DEPENDENT,
				 "its atomics or clocks allow its results to vary");
	if (launch_memory_size(saved) == 0)
		return leave_out(seen, ROLE_NOT_REPLAYED, "it reaches no memory");
	if (!run_first(runner, launch) ||
	    (launch->has_copies && !loop_run_times(runner, launch, TRIAL_RUNS)))
		return false;
	if (seen->wrong_runs == 0)
		return loop_plant_error(runner, launch);
	return !is_left_out_by_cpu(runner, launch, code) &&
	       examine_difference(runner, launch, code->ptx != NULL);
}

void loop_admit(struct loop_runner *runner, struct loop_launch *launch, struct captured_code *code)
{
	struct looped_launch *seen = launch->seen;

	(void)session_enter(runner->session, PHASE_PREPARING);

	const bool admitted = is_admitted(runner, launch, code);

	/* What cuts the examination short does not excuse a difference. */
	if (admitted || (seen->role == ROLE_UNDECIDED && seen->wrong_runs > 0))
		seen->role = ROLE_KNOWN_ANSWER;
	else if (launch->staged.refusal)
		(void)leave_out(seen, ROLE_NOT_REPLAYED, launch->staged.refusal);
	launch->has_copies &= admitted;
	if (!launch->has_copies)
		launch_release(&launch->staged);
}

void loop_reconsider(struct loop_runner *runner, struct loop_launch *launch)
{
	struct captured_code code = {0};

	captured_code_read(&code, launch->staged.launch, NULL);
	if (is_left_out_by_cpu(runner, launch, &code))
		launch->has_copies = false;
	captured_code_free(&code, &runner->session->gpu);
}
