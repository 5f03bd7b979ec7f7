/*
 * Finds the compiler bugs ("families") that the new runs fix or bring, against the old. A probe is
 * a known bug's fixed test program, and a search is a run of random programs. A change counts only
 * if the same program is wrong on one side and right on the other.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "compare/sides/sides.h"

/* What one side's runs know of one family, through one compiler. */
struct bug_view {
	const selection *side;
	const struct known_bug *probe; /* the worst */
	const struct fuzz_finding *finding;
	const struct summary *search; /* the run with the finding */
};

struct tally {
	uint64_t fixed;
	uint64_t brought;
	uint64_t in_both;
};

static struct bug_view view_of(const selection *side, const char *name, enum compiler compiler)
{
	struct bug_view view = {side};

	EACH_SUMMARY(run, *side) {
		LIST_EACH(const struct known_bug, bug, run->known_bugs)
			if (text_equal(bug->name, name) && bug->compiler == compiler &&
			    bug->state < BUG_UNSTEADY &&
			    (!view.probe || bug->state > view.probe->state))
				view.probe = bug;
		if (!view.finding && run->fuzz && run->fuzz->compiler == compiler) {
			const struct fuzz_finding *finding = fuzz_find(run->fuzz, name);

			view.finding = finding && !finding->unconfirmed ? finding : NULL;
			view.search = run;
		}
	}
	return view;
}

static bool has_bug(const struct bug_view *view)
{
	return view->finding || (view->probe && view->probe->state > BUG_ABSENT);
}

/* A search that does not give its generator's version can be matched only by its release. */
static bool has_same_generator(const struct summary *a, const struct summary *b)
{
	return a->fuzz->generator == b->fuzz->generator &&
	       (a->fuzz->generator != UNKNOWN || text_equal(a->tool_version, b->tool_version));
}

static bool has_same_instructions(const struct fuzz *a, const struct fuzz *b)
{
	return text_equal(text_or(a->instruction_set, ""), text_or(b->instruction_set, ""));
}

static bool is_same_search(const struct summary *a, const struct summary *b)
{
	return a->fuzz && b->fuzz && a->fuzz->seed == b->fuzz->seed &&
	       a->fuzz->level == b->fuzz->level && a->fuzz->compiler == b->fuzz->compiler &&
	       has_same_generator(a, b) && has_same_instructions(a->fuzz, b->fuzz);
}

/* What the side must do to try the programs of that search. The caller frees it. */
static char *advice_to_share(const struct summary *search, const selection *side)
{
	const struct fuzz *fuzz = search->fuzz;
	const struct summary *own = NULL;

	EACH_SUMMARY(run, *side)
		if (run->fuzz && (!own || has_same_generator(run, search)))
			own = run;
	if (own && !has_same_generator(own, search))
		return text_copy("the two releases of gpumemstress make different programs of a "
				 "seed, so run both sides with one");

	char *advice =
		text_format("that takes the same release, compiler and level, and --seed 0x%" PRIx64
			    " --programs %" PRIu64,
			    fuzz->seed, fuzz->programs);

	if (own && !has_same_instructions(own->fuzz, fuzz))
		text_append(&advice,
			    "; one side had the instructions of %s and the other those of %s, so "
			    "give both the older as --instructions",
			    text_or(fuzz->instruction_set, "?"),
			    text_or(own->fuzz->instruction_set, "?"));
	return advice;
}

static bool only_its_probe_is_wrong(const struct bug_view *bad, const struct bug_view *other)
{
	for (uint64_t i = 0; bad->probe && other->probe && i < bad->probe->wrong_levels.count; i++)
		if (numbers_contain(&other->probe->right_levels, bad->probe->wrong_levels.items[i]))
			return true;
	return false;
}

/* A bug that both have may spoil other programs, or be reduced to another name, on each. */
static bool only_its_program_is_wrong(const struct bug_view *bad, const struct bug_view *other)
{
	if (!bad->finding || has_bug(other))
		return false;
	EACH_SUMMARY(run, *other->side)
		LIST_EACH(const uint64_t, program, bad->finding->programs)
			if (run->is_complete && is_same_search(run, bad->search) &&
			    fuzz_was_right(run->fuzz, *program))
				return true;
	return false;
}

static bool shares_a_program(const struct bug_view *bad, const selection *side)
{
	EACH_SUMMARY(run, *side)
		LIST_EACH(const uint64_t, program, bad->finding->programs)
			if (is_same_search(run, bad->search) &&
			    numbers_contain(&run->fuzz->wrong_programs, *program))
				return true;
	return false;
}

/* A shorter search may have ended before the programs that show a new family. */
static bool is_untried(const struct bug_view *bad, const struct bug_view *other)
{
	return bad->finding && !bad->finding->known && !has_bug(other) &&
	       !shares_a_program(bad, other->side);
}

static char *view_text(const struct bug_view *view)
{
	const struct fuzz_finding *finding = view->finding;

	if (view->probe && view->probe->state > BUG_ABSENT) {
		char *levels = levels_text(&view->probe->wrong_levels);
		char *text = text_format("wrong at level%s %s",
					 plural(view->probe->wrong_levels.count), levels);

		free(levels);
		return text;
	}
	if (!finding)
		return text_copy("right");
	return text_format("%swrong in %" PRIu64 " random program%s",
			   view->probe ? "right in its probe, but " : "", finding->hits,
			   plural(finding->hits));
}

struct bug_diff {
	struct comparison *comparison;
	const struct match *match;
	difference_list *differences;
	bool share_search;
	struct tally tally;
};

static const char *by_words(enum compiler compiler)
{
	if (compiler == COMPILER_UNKNOWN)
		return " by an unknown compiler";
	return compiler == COMPILER_PTXAS ? " by ptxas" : "";
}

static void note_untried(const struct bug_diff *diff, const struct bug_view *bad,
			 const struct bug_view *other, const char *label, const char *other_side)
{
	char *advice = advice_to_share(bad->search, other->side);

	finding_add(diff->comparison, bad->search, CODE_UNCLEAR,
		    "%s has the miscompile %s%s, in a program that the %s side did not try; %s",
		    label, bad->finding->family, by_words(bad->search->fuzz->compiler), other_side,
		    advice);
	free(advice);
}

static void compare_family(struct bug_diff *diff, const char *name, enum compiler compiler)
{
	const struct match *match = diff->match;
	const char *label = side_label(diff->comparison, match->side);
	const char *by = by_words(compiler);
	const struct bug_view old = view_of(&match->old, name, compiler);
	const struct bug_view new = view_of(&match->new, name, compiler);
	enum difference_kind kind = DIFFERENCE_BROUGHT;

	if (only_its_probe_is_wrong(&new, &old) || only_its_program_is_wrong(&new, &old)) {
		diff->tally.brought++;
		finding_add(diff->comparison, match->new.items[0], CODE_REGRESSION,
			    "%s introduces the miscompile %s%s", label, name, by);
	} else if (only_its_probe_is_wrong(&old, &new) || only_its_program_is_wrong(&old, &new)) {
		kind = has_bug(&new) ? DIFFERENCE_PROBE : DIFFERENCE_FIXED;
		diff->tally.fixed += !has_bug(&new);
		diff->tally.in_both += has_bug(&new);
	} else {
		diff->tally.in_both += has_bug(&old) && has_bug(&new);
		if (is_untried(&new, &old))
			note_untried(diff, &new, &old, label, "old");
		if (is_untried(&old, &new) && diff->share_search)
			note_untried(diff, &old, &new, "the old side", "new");
		return;
	}
	*LIST_ADD(*diff->differences) = (struct difference){kind, text_format("%s%s", name, by),
							    view_text(&old), view_text(&new)};
}

static void add_names(text_list *names, const selection *side)
{
	EACH_SUMMARY(run, *side) {
		LIST_EACH(const struct known_bug, bug, run->known_bugs)
			texts_add_once(names, bug->name);
		for (uint64_t i = 0; run->fuzz && i < run->fuzz->findings.count; i++)
			texts_add_once(names, run->fuzz->findings.items[i].family);
	}
}

/* A search of the old side that the new one lacks, or NULL. Sets `any` if they share one. */
static const struct summary *lacking_search(const struct match *match, bool *any)
{
	const struct summary *lacking = NULL;

	EACH_SUMMARY(old, match->old) {
		lacking = old->fuzz ? old : lacking;
		EACH_SUMMARY(new, match->new)
			*any |= is_same_search(old, new);
	}
	return *any ? NULL : lacking;
}

/* A known bug that only the old side probed, or NULL. Sets `any` if both probed one. */
static const char *lacking_probe(const struct match *match, bool *any)
{
	const char *lacking = NULL;

	EACH_SUMMARY(old, match->old)
		LIST_EACH(const struct known_bug, bug, old->known_bugs) {
			const bool is_shared = view_of(&match->new, bug->name, bug->compiler).probe;

			*any |= is_shared;
			lacking = lacking || is_shared ? lacking : bug->name;
		}
	return lacking;
}

static void remark_on_counts(const struct bug_diff *diff)
{
	struct comparison *comparison = diff->comparison;
	const struct tally *tally = &diff->tally;
	char *remark = text_format("Of the compiler's miscompiles, %s fixes %" PRIu64
				   " and introduces %" PRIu64 "; both sides have %" PRIu64 ".",
				   side_label(comparison, diff->match->side), tally->fixed,
				   tally->brought, tally->in_both);

	if (tally->fixed + tally->brought + tally->in_both > 0)
		texts_add_once(&comparison->remarks, remark);
	free(remark);
}

bool compare_miscompiles(struct comparison *comparison, const struct match *match,
			 difference_list *differences)
{
	const char *label = side_label(comparison, match->side);
	struct bug_diff diff = {
		.comparison = comparison, .match = match, .differences = differences};
	bool share_probe = false;
	const struct summary *search = lacking_search(match, &diff.share_search);
	const char *probe = lacking_probe(match, &share_probe);
	text_list names = {0};

	add_names(&names, &match->old);
	add_names(&names, &match->new);
	LIST_EACH(char *const, name, names)
		for (enum compiler compiler = 0; compiler < COMPILER_COUNT; compiler++)
			compare_family(&diff, *name, compiler);
	texts_free(&names);
	if (search) {
		char *advice = advice_to_share(search, &match->new);

		finding_add(comparison, match->new.items[0], CODE_UNCLEAR,
			    "%s did not try the old side's random programs; %s", label, advice);
		free(advice);
	}
	if (probe)
		finding_add(comparison, match->new.items[0], CODE_UNCLEAR,
			    "%s lacks probes of known bugs, such as %s", label, probe);
	if (diff.share_search || share_probe)
		remark_on_counts(&diff);
	return diff.share_search || share_probe || search;
}
