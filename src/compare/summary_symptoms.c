/*
 * Turns a run's failures and warnings into symptoms: a code with a signature, such as the bad bit
 * or the Xid, by which a comparison tells an old problem from a new one.
 */
#include <inttypes.h>

#include "compare/summary.h"

/* A later release may have codes that we do not know, and its failures must still fail. */
static void set_verdict(struct summary *summary, struct name_index *texts, enum verdict verdict,
			enum code code, const char *reason)
{
	if (code == CODE_NONE && verdict == VERDICT_WARN)
		verdict = VERDICT_PASS;
	if (verdict == VERDICT_FAIL &&
	    (code == CODE_UNKNOWN ||
	     (code_verdict(code) != VERDICT_FAIL && code_verdict(code) != VERDICT_WARN)))
		code = CODE_GPU_FAULT;
	if (verdict == VERDICT_INCONCLUSIVE && code_verdict(code) != VERDICT_INCONCLUSIVE)
		code = CODE_NO_PROOF;
	summary->verdict = verdict;
	summary->code = verdict == VERDICT_PASS ? CODE_NONE : code;
	if (verdict != VERDICT_PASS)
		summary->reason = name_index_keep(texts, text_or(reason, "no reason was recorded"));
}

void summarise_problem(struct summary *summary, struct name_index *texts, enum verdict verdict,
		       enum code code, const char *reason)
{
	set_verdict(summary, texts, verdict, code, reason);
	if (summary->code != CODE_NONE)
		*LIST_ADD(summary->symptoms) =
			(struct symptom){summary->code, summary->verdict, .signature = "",
					 .reason = summary->reason};
}

/* Each direction has its own signature, made of UUIDs since indexes may change. */
static void add_link_signatures(const struct record *run, const struct gpu_record *gpu,
				enum code code, text_list *signatures)
{
	LIST_EACH(const struct peer_link, link, run->links) {
		const struct gpu_record *from = gpu_with_index(run, link->from);
		const struct gpu_record *to = gpu_with_index(run, link->to);
		const bool has_it = code == CODE_WRONG_DATA ? link->bad_words > 0
							    : code == CODE_LOW_RATE && link->slow;

		if (has_it && from && to && link_touches(link, gpu->index))
			texts_add(signatures, "the link from %s to %s",
				  text_or(from->uuid, "a GPU"), text_or(to->uuid, "a GPU"));
	}
}

/* The signatures tell symptoms of one code apart. A symptom is listed once for each. */
static text_list signatures_of(const struct gpu_record *gpu, enum code code)
{
	const enum cause cause = diagnosed_cause(gpu);
	const char *origin = gpu->probes ? "probe" : "test";
	text_list signatures = {0};

	if (code != CODE_WRONG_DATA) {
		texts_add(&signatures, "%s", origin);
		LIST_EACH(const struct known_bug, bug, gpu->known_bugs)
			if (code == CODE_MISCOMPILE && bug->state == BUG_DIFFERENT)
				texts_add(&signatures, "%s", text_or(bug->name, ""));
		LIST_EACH(const struct xid, xid, gpu->health.xids)
			if (code_verdict(code) == VERDICT_FAIL)
				texts_add(&signatures, "Xid %" PRIu64, xid->code);
		return signatures;
	}
	texts_add(&signatures, "%s %s", origin, cause_names[cause]);
	/* Offsets change from run to run, and so does all else for the other causes. */
	LIST_EACH(const struct bin, bit, gpu->faults.by_bit)
		if (cause == CAUSE_STORED_BIT)
			texts_add(&signatures, "bit %" PRIu64, bit->index);
	LIST_EACH(const struct bin, sm, gpu->faults.by_sm)
		if (cause == CAUSE_ONE_SM)
			texts_add(&signatures, "SM %" PRIu64, sm->index);
	if (gpu->diagnosis && gpu->diagnosis->sm != UNKNOWN && cause != CAUSE_ONE_SM)
		texts_add(&signatures, "SM %" PRIu64 " %s", gpu->diagnosis->sm,
			  text_or(sm_unit_names[gpu->diagnosis->unit], ""));
	return signatures;
}

/* A user's kernel may be wrong by itself, unless our tests failed or the error follows an SM. */
static bool may_be_user_code(const struct gpu_record *gpu)
{
	return (ran_user_code(gpu) || loop_count_wrong(gpu->replay_loop) > 0) &&
	       gpu->faults.bad_words == 0 && (!gpu->diagnosis || gpu->diagnosis->sm == UNKNOWN);
}

static enum fault_origin origin_of(const struct gpu_record *gpu, enum code code)
{
	const enum cause cause = diagnosed_cause(gpu);

	if (code == CODE_MISCOMPILE || code == CODE_KNOWN_MISCOMPILE || code == CODE_UNDEFINED)
		return ORIGIN_SOFTWARE;
	if (code == CODE_ECC || code == CODE_REMAP || code == CODE_GPU_FAULT)
		return ORIGIN_HARDWARE;
	if (code != CODE_WRONG_DATA)
		return ORIGIN_UNKNOWN;
	if (cause == CAUSE_COMPILER)
		return ORIGIN_SOFTWARE;
	return cause == CAUSE_UNKNOWN && may_be_user_code(gpu) ? ORIGIN_UNKNOWN : ORIGIN_HARDWARE;
}

static void add_symptom(struct summary *summary, struct name_index *texts, const struct record *run,
			const struct gpu_record *gpu, struct symptom symptom)
{
	text_list signatures = signatures_of(gpu, symptom.code);

	add_link_signatures(run, gpu, symptom.code, &signatures);
	symptom.origin = origin_of(gpu, symptom.code);
	choose_remedy(&symptom, gpu);
	LIST_EACH(char *const, signature, signatures) {
		symptom.signature = name_index_keep(texts, *signature);
		*LIST_ADD(summary->symptoms) = symptom;
	}
	texts_free(&signatures);
}

static void add_notes(struct summary *summary, struct name_index *texts, const struct record *run,
		      const struct gpu_record *gpu, const note_list *notes)
{
	LIST_EACH(const struct note, note, *notes)
		if (note->code != CODE_NONE && note->code != summary->code)
			add_symptom(summary, texts, run, gpu,
				    (struct symptom){note->code, code_verdict(note->code),
						     .reason = name_index_keep(
							     texts, text_or(note->reason, ""))});
}

void summarise_symptoms(struct summary *summary, struct name_index *texts, const struct record *run,
			const struct gpu_record *gpu)
{
	/* The reason of a GPU that warned goes on with its remarks, which are no evidence. */
	const struct note *warning = notes_find(&gpu->warnings, gpu->code);

	if ((run->kind == KIND_DESCRIPTION || run->kind == KIND_UNKNOWN) &&
	    gpu->verdict < VERDICT_INCONCLUSIVE)
		set_verdict(summary, texts, VERDICT_INCONCLUSIVE, CODE_NO_PROOF,
			    run->kind == KIND_DESCRIPTION
				    ? "the record is of info, which tests nothing"
				    : "the record is of a kind that this release does not know");
	else
		set_verdict(summary, texts, gpu->verdict, gpu->code,
			    warning ? warning->reason : gpu->reason);
	if (summary->code != CODE_NONE)
		add_symptom(summary, texts, run, gpu,
			    (struct symptom){summary->code, summary->verdict,
					     .reason = summary->reason});
	summary->cause = gpu->diagnosis ? cause_names[gpu->diagnosis->cause] : NULL;
	add_notes(summary, texts, run, gpu, &gpu->problems);
	add_notes(summary, texts, run, gpu, &gpu->warnings);
}

bool summary_has_hardware_fault(const struct summary *summary)
{
	LIST_EACH(const struct symptom, symptom, summary->symptoms)
		if (symptom->origin == ORIGIN_HARDWARE)
			return true;
	return false;
}
