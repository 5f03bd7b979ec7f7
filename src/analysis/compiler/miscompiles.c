/* What random programs and the probes of known bugs mean for the verdict. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/cause/explain.h"
#include "analysis/compiler/controls.h"
#include "analysis/verdict.h"
#include "base/number.h"

enum { MOST_NAMED = 3 };

/* Such as "a, b, c and 4 more"; NULL for none. */
static char *some_of(const text_list *names)
{
	char *text = NULL;

	for (uint64_t i = 0; i < smaller(names->count, MOST_NAMED); i++)
		text_append_item(&text, ", ", "%s", names->items[i]);
	if (names->count > MOST_NAMED)
		text_append(&text, " and %" PRIu64 " more", names->count - MOST_NAMED);
	return text;
}

static const char *compiler_words(enum compiler compiler)
{
	return compiler == COMPILER_JIT ? "the driver's compiler" : "ptxas";
}

/* A bad card explains neither a compiler's crash nor the value that a known bug predicts. */
static enum confidence confidence_in_case(enum symptom_kind symptom, bool is_known,
					  struct compiler_controls controls, enum card_status card)
{
	if (!symptom_needs_gpu(symptom))
		return CONFIDENCE_CERTAIN;
	if (is_known)
		return card == CARD_CLEARED || card == CARD_UNCHECKED ? CONFIDENCE_CERTAIN
								      : CONFIDENCE_NONE;
	return confidence_in_miscompile(controls, card);
}

/* Frees the names. */
static void note_known_families(note_list *notes, const char *compiler, text_list *names)
{
	char *list = some_of(names);

	if (names->count > 0)
		notes_add(notes, CODE_KNOWN_MISCOMPILE, "%s has %" PRIu64 " known miscompile%s: %s",
			  compiler, names->count, plural(names->count), list);
	free(list);
	texts_free(names);
}

static void append_mismatch(char **text, const struct fuzz_mismatch *mismatch)
{
	if (mismatch)
		text_append(text, ": thread %" PRIu64 " got 0x%" PRIx64 ", not 0x%" PRIx64,
			    mismatch->thread, mismatch->actual, mismatch->expected);
}

static void add_case(text_list *evidence, const char *name, enum symptom_kind symptom,
		     const number_list *levels, const struct fuzz_mismatch *mismatch)
{
	char *at = levels_text(levels);
	char *text = text_format("%s %s at level%s %s", text_or(name, "?"), symptom_words[symptom],
				 plural(levels->count), at);

	append_mismatch(&text, mismatch);
	texts_add(evidence, "%s.", text);
	free(text);
	free(at);
}

/* The cases of no known family, and the highest confidence in any of them. */
struct new_cases {
	text_list confirmed;
	text_list unconfirmed;
	text_list evidence;
	enum confidence confidence;
};

static void add_new_case(struct new_cases *cases, const char *name, enum confidence confidence)
{
	texts_add_once(confidence == CONFIDENCE_NONE ? &cases->unconfirmed : &cases->confirmed,
		       text_or(name, "?"));
	cases->confidence = confidence > cases->confidence ? confidence : cases->confidence;
}

static void diagnose_new_cases(const struct record *record, struct gpu_record *gpu,
			       const struct new_cases *cases)
{
	struct diagnosis *own = begin_diagnosis(
		gpu, cases->confidence == CONFIDENCE_CERTAIN ? CAUSE_COMPILER : CAUSE_UNKNOWN);

	if (!own)
		return;
	for (uint64_t i = 0; i < smaller(cases->evidence.count, MOST_NAMED); i++)
		texts_add(&own->evidence, "%s", cases->evidence.items[i]);
	if (cases->confidence != CONFIDENCE_CERTAIN)
		texts_add(&own->advice, CHECK_THE_CARD);
	if (cases->confidence != CONFIDENCE_NONE)
		texts_add(&own->advice,
			  "Report it to NVIDIA with %s. This is a compiler bug, so another card "
			  "would not help.",
			  gpu->fuzz ? "the files that fuzz --save DIR writes" : "this record");
	advise_repeat(record, gpu, own);
}

static void note_new_cases(const struct gpu_record *gpu, const struct new_cases *cases,
			   const char *compiler, note_list *notes)
{
	const bool is_shown = cases->confidence != CONFIDENCE_NONE;
	const text_list *names = is_shown ? &cases->confirmed : &cases->unconfirmed;
	const char *doubt = cases->confidence == CONFIDENCE_PROBABLE
				    ? "; but no level is right, so the card is not ruled out"
				    : "";
	char *list = some_of(names);

	if (!is_shown)
		notes_add(notes, CODE_WRONG_DATA,
			  "%s went wrong, but the compiler is not shown to be the cause; %s", list,
			  card_status_words(card_status_of(gpu)));
	else if (gpu->fuzz)
		notes_add(notes, CODE_MISCOMPILE,
			  "%s has %" PRIu64 " miscompile%s of a kind not seen before: %s%s",
			  compiler, names->count, plural(names->count), list, doubt);
	else
		notes_add(notes, CODE_MISCOMPILE,
			  "%s gets %s wrong, with other results than those known bugs give%s",
			  compiler, list, doubt);
	free(list);
}

/* Frees the cases. */
static void judge_new_cases(const struct record *record, struct gpu_record *gpu,
			    struct new_cases *cases, const char *compiler, note_list *notes)
{
	if (cases->evidence.count > 0) {
		diagnose_new_cases(record, gpu, cases);
		note_new_cases(gpu, cases, compiler, notes);
	}
	texts_free(&cases->confirmed);
	texts_free(&cases->unconfirmed);
	texts_free(&cases->evidence);
}

static void add_glitch(text_list *evidence, const struct fuzz_glitch *glitch)
{
	char *text = text_format("Program %" PRIu64 " was wrong", glitch->program);

	append_mismatch(&text, &glitch->mismatch);
	text_append(&text, ". Run again, it was wrong in %" PRIu64 " of %" PRIu64 " blocks",
		    glitch->wrong_repeats, glitch->repeats);
	if (glitch->sm != UNKNOWN)
		text_append(&text, ", all on multiprocessor %" PRIu64, glitch->sm);
	else if (glitch->wrong_sms > 0)
		text_append(&text, ", on %" PRIu64 " multiprocessor%s", glitch->wrong_sms,
			    plural(glitch->wrong_sms));
	if (glitch->misreads != ANSWER_UNKNOWN)
		text_append(&text, ", where a plain copy is %s",
			    glitch->misreads == ANSWER_YES ? "wrong too" : "right");
	texts_add(evidence, "%s.", text);
	free(text);
}

/*
 * Names the multiprocessor if all glitches point to the same one. The bad unit is left to the check
 * command, since a program has a control only for its loads.
 */
static void place_glitches(const struct fuzz *fuzz, struct diagnosis *diagnosis)
{
	const struct fuzz_glitch *first = fuzz->glitches.items;
	bool misreads = true;

	if (!first || first->sm == UNKNOWN)
		return;
	LIST_EACH(const struct fuzz_glitch, glitch, fuzz->glitches) {
		if (glitch->sm != UNKNOWN && glitch->sm != first->sm)
			return;
		misreads &= glitch->sm == UNKNOWN || glitch->misreads == ANSWER_YES;
	}
	diagnosis->sm = first->sm;
	diagnosis->cause = misreads ? CAUSE_ONE_SM : CAUSE_UNKNOWN;
	diagnosis->open = misreads ? 0 : diagnosis->open & ~SET_OF(CAUSE_COMPILER);
}

/* If the card check found wrong words, those have set the verdict and the cause. */
static void judge_glitches(const struct record *record, struct gpu_record *gpu, note_list *notes)
{
	const struct fuzz *fuzz = gpu->fuzz;
	struct diagnosis *own = begin_diagnosis(gpu, CAUSE_UNKNOWN);

	for (uint64_t i = 0; i < smaller(fuzz->glitches.count, MOST_NAMED); i++)
		add_glitch(&gpu->diagnosis->evidence, &fuzz->glitches.items[i]);
	if (!own)
		return;
	place_glitches(fuzz, own);
	texts_add(&own->advice, CHECK_THE_CARD);
	advise_repeat(record, gpu, own);

	if (own->sm == UNKNOWN)
		notes_add(notes, CODE_WRONG_DATA,
			  "%" PRIu64 " program%s went wrong, but not repeatably, which points to "
			  "the hardware; %s",
			  fuzz->unsteady, plural(fuzz->unsteady),
			  card_status_words(card_status_of(gpu)));
	else
		notes_add(notes, CODE_WRONG_DATA,
			  "%" PRIu64 " program%s went wrong on multiprocessor %" PRIu64
			  " alone: that is the hardware, not the compiler",
			  fuzz->unsteady, plural(fuzz->unsteady), own->sm);
}

void drop_findings_of_faulty_card(struct gpu_record *gpu)
{
	struct fuzz *fuzz = gpu->fuzz;
	uint64_t kept = 0;

	if (!fuzz || card_status_of(gpu) != CARD_FAULTY)
		return;
	LIST_EACH(struct fuzz_finding, finding, fuzz->findings) {
		if (symptom_needs_gpu(finding->symptom)) {
			fuzz->unsteady += finding->hits;
			schema_clear(&fuzz_finding_schema, finding);
		} else {
			fuzz->findings.items[kept++] = *finding;
		}
	}
	fuzz->findings.count = kept;
	fuzz->unsteady += fuzz->unlisted;
	fuzz->unlisted = 0;
}

/* A stop in an optimised build alone is blamed on the compiler only on a cleared card. */
static void withdraw_blame_for_stop(struct gpu_record *gpu)
{
	LIST_EACH(struct note, problem, gpu->problems)
		if (problem->code == CODE_MISCOMPILE) {
			problem->code = CODE_GPU_FAULT;
			text_append(&problem->reason, "; but %s",
				    card_status_words(card_status_of(gpu)));
		}
}

void judge_fuzz(const struct record *record, struct gpu_record *gpu, note_list *notes)
{
	const struct fuzz *fuzz = gpu->fuzz;
	const enum card_status card = card_status_of(gpu);
	struct new_cases cases = {0};
	text_list known = {0};

	LIST_EACH(struct fuzz_finding, finding, fuzz->findings) {
		const enum confidence confidence = confidence_in_case(
			finding->symptom, finding->known, finding->controls, card);

		finding->unconfirmed = confidence == CONFIDENCE_NONE;
		if (finding->known && !finding->unconfirmed) {
			texts_add(&known, "%s", text_or(finding->family, "?"));
			continue;
		}
		add_new_case(&cases, finding->family, confidence);
		add_case(&cases.evidence, finding->family, finding->symptom, &finding->levels,
			 finding->mismatch);
	}
	if (card != CARD_CLEARED)
		withdraw_blame_for_stop(gpu);
	if (fuzz->unsteady > 0)
		judge_glitches(record, gpu, notes);
	judge_new_cases(record, gpu, &cases, compiler_words(fuzz->compiler), notes);
	note_known_families(notes, compiler_words(fuzz->compiler), &known);
	if (gpu->complete && fuzz->values_checked == 0)
		notes_add(notes, CODE_NO_PROOF, "no value of any program was checked");
	if (gpu->complete && !gpu->reason)
		gpu->reason = text_format("%" PRIu64
					  " random program%s right through %s at level %" PRIu64,
					  fuzz->programs, plural(fuzz->programs),
					  compiler_words(fuzz->compiler), fuzz->level);
}

/* Lists the bugs in that state, and returns which compilers have them. */
static const char *list_bugs(const struct gpu_record *gpu, enum bug_state state, text_list *names)
{
	bool has[COMPILER_COUNT] = {false};

	LIST_EACH(const struct known_bug, bug, gpu->known_bugs) {
		has[bug->compiler] |= bug->state == state;
		if (bug->state == state)
			texts_add_once(names, text_or(bug->name, "?"));
	}
	return has[COMPILER_JIT] && has[COMPILER_PTXAS]
		       ? "the driver's compiler or ptxas"
		       : compiler_words(has[COMPILER_JIT] ? COMPILER_JIT : COMPILER_PTXAS);
}

static struct new_cases unexpected_bugs(struct gpu_record *gpu)
{
	const enum card_status card = card_status_of(gpu);
	struct new_cases cases = {0};

	LIST_EACH(struct known_bug, bug, gpu->known_bugs) {
		const enum confidence confidence =
			bug->state >= BUG_UNSTEADY
				? CONFIDENCE_NONE
				: confidence_in_case(bug->symptom, bug->state == BUG_PRESENT,
						     bug->controls, card);

		if (bug->state <= BUG_ABSENT ||
		    (bug->state == BUG_PRESENT && confidence != CONFIDENCE_NONE))
			continue;
		if (confidence == CONFIDENCE_NONE && bug->state != BUG_UNSTEADY)
			bug->state = BUG_UNCONFIRMED;
		add_new_case(&cases, bug->name, confidence);
		add_case(&cases.evidence, bug->name, bug->symptom, &bug->wrong_levels,
			 bug->mismatch);
	}
	return cases;
}

static void judge_unsteady_bugs(const struct record *record, struct gpu_record *gpu,
				const struct new_cases *cases, note_list *notes)
{
	struct new_cases unsteady = {.evidence = cases->evidence};

	(void)list_bugs(gpu, BUG_UNSTEADY, &unsteady.unconfirmed);

	char *list = some_of(&unsteady.unconfirmed);

	if (unsteady.unconfirmed.count > 0) {
		diagnose_new_cases(record, gpu, &unsteady);
		notes_add(notes, CODE_WRONG_DATA,
			  "%s went wrong in some blocks only, which points away from the compiler",
			  list);
	}
	free(list);
	texts_free(&unsteady.unconfirmed);
}

void judge_known_bugs(const struct record *record, struct gpu_record *gpu, note_list *notes)
{
	struct new_cases cases = unexpected_bugs(gpu);
	text_list different = {0};
	text_list present = {0};
	text_list absent = {0};

	judge_unsteady_bugs(record, gpu, &cases, notes);
	judge_new_cases(record, gpu, &cases, list_bugs(gpu, BUG_DIFFERENT, &different), notes);
	note_known_families(notes, list_bugs(gpu, BUG_PRESENT, &present), &present);
	texts_free(&different);
	LIST_EACH(const struct known_bug, bug, gpu->known_bugs)
		if (gpu->complete && (!bug->finished || bug->state == BUG_NOT_RUN))
			notes_add(notes, CODE_NO_PROOF, "not every known bug was probed");
	(void)list_bugs(gpu, BUG_ABSENT, &absent);
	if (gpu->complete && notes->count == 0)
		text_append(&gpu->reason, "%snone of %" PRIu64 " known miscompile%s",
			    gpu->reason ? ", and " : "", absent.count, plural(absent.count));
	texts_free(&absent);
}
