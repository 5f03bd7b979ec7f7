/* The compiler's bugs: the known ones that probe looked for, and what random programs found. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "report/sections/sections.h"

/* A terminal shows the programs of at most this many new families. */
enum { CASES_SHOWN = 5 };

static void add_levels(struct table *table, enum tone tone, const number_list *levels)
{
	char *text = levels_text(levels);

	table_add(table, tone, "%s", levels->count > 0 ? text : "-");
	free(text);
}

static void add_outcome(struct table *table, enum symptom_kind symptom,
			const struct fuzz_mismatch *mismatch)
{
	if (mismatch)
		table_add(table, TONE_PLAIN, "0x%" PRIx64 ", not 0x%" PRIx64, mismatch->actual,
			  mismatch->expected);
	else
		table_add(table, TONE_PLAIN, "%s", symptom_kind_names[symptom]);
}

static void add_bug(struct table *table, const struct known_bug *bug)
{
	static const enum tone tones[BUG_STATE_COUNT] = {TONE_MUTED, TONE_GOOD, TONE_WARN,
							 TONE_BAD,   TONE_BAD,	TONE_BAD};

	table_add(table, TONE_PLAIN, "%s\t%s", or_unknown(bug->name),
		  compiler_names[bug->compiler]);
	table_add(table, tones[bug->state], "%s", bug_state_names[bug->state]);
	add_levels(table, TONE_PLAIN, &bug->wrong_levels);
	if (bug->state > BUG_ABSENT)
		add_outcome(table, bug->symptom, bug->mismatch);
	else
		table_add(table, TONE_PLAIN, "-");
	table_add(table, TONE_PLAIN, "%s", or_unknown(bug->description));
}

void show_known_bugs(struct document *document, const struct gpu_record *gpu)
{
	const bool is_terse = document->terse;
	const struct column columns[] = {
		{"Known bug", .width = 27},   {"By", .width = 5},
		{"State", .width = 11},	      {"Levels", .width = 6},
		{"Gave", .hidden = is_terse}, {"What goes wrong", .hidden = is_terse}};
	struct table table = TABLE_OF(columns);
	uint64_t counts[BUG_STATE_COUNT] = {0};

	LIST_EACH(const struct known_bug, bug, gpu->known_bugs) {
		counts[bug->state]++;
		if (!is_terse || bug->state > BUG_ABSENT)
			add_bug(&table, bug);
	}
	if (gpu->known_bugs.count == 0)
		return;
	show_heading(document, 3, "Known bugs of the compiler");
	show_table(document, &table);
	show_gap(document);
	show_fact(document, "Probed", "known",
		  "%" PRIu64 " of %" PRIu64 " probes of known bugs were right%s",
		  counts[BUG_ABSENT], gpu->known_bugs.count - counts[BUG_NOT_RUN],
		  is_terse && counts[BUG_PRESENT] > 0 ? "; gpumemstress list says what each bug is"
						      : "");
	show_gap(document);
}

static void add_finding(struct table *table, const struct fuzz_finding *finding)
{
	table_add(table, TONE_PLAIN, "%s", or_unknown(finding->family));
	if (finding->unconfirmed)
		table_add(table, TONE_BAD, "unconfirmed");
	else
		table_add(table, finding->known ? TONE_WARN : TONE_BAD,
			  finding->known ? "known" : "NEW");
	table_add(table, TONE_PLAIN, "%" PRIu64 "\t%" PRIu64, finding->hits, finding->instructions);
	add_levels(table, TONE_PLAIN, &finding->levels);
	table_add(table, TONE_PLAIN, "%s\t%s", time_label(finding->first_seconds).text,
		  or_unknown(finding->description));
}

static void show_case(struct document *document, const struct fuzz_finding *finding)
{
	const struct fuzz_mismatch *mismatch = finding->mismatch;
	text_list lines = {0};

	show_heading(document, 3, "%s %s", finding->unconfirmed ? "Unconfirmed" : "Miscompile",
		     or_unknown(finding->family));
	show_fact(document, "Case", "case", "%s, from program %" PRIu64,
		  or_unknown(finding->description), finding->program);
	if (mismatch)
		show_fact(document, "Gave", "gave", "0x%" PRIx64 ", not 0x%" PRIx64,
			  mismatch->actual, mismatch->expected);
	for (const char *at = text_or(finding->source, ""); *at; at += strspn(at, "; ")) {
		const int length = (int)strcspn(at, ";");

		texts_add(&lines, "%.*s", length, at);
		at += length;
	}
	show_code(document, "program", &lines);
	show_gap(document);
	texts_free(&lines);
}

static void show_search(struct document *document, const struct fuzz *fuzz)
{
	show_heading(document, 3, "Random programs");
	show_fact(document, "Compiler", "compiler",
		  "%s%s%s at level %" PRIu64 ", in %" PRIu64 " process%s",
		  fuzz->compiler == COMPILER_JIT ? "the driver's" : compiler_names[fuzz->compiler],
		  fuzz->ptxas_version ? " " : "", text_or(fuzz->ptxas_version, ""), fuzz->level,
		  fuzz->processes, plural_es(fuzz->processes));
	if (fuzz->target)
		show_fact(document, "Target", ", for ", "%s%s%s", fuzz->target,
			  text_equal(fuzz->target, fuzz->instruction_set)
				  ? ""
				  : " with the instructions of ",
			  text_equal(fuzz->target, fuzz->instruction_set)
				  ? ""
				  : text_or(fuzz->instruction_set, "?"));
	show_fact(document, "Programs", "programs",
		  "%" PRIu64 " in %s (%s), with %s values checked; %" PRIu64 " wrong",
		  fuzz->programs, time_label(fuzz->seconds).text,
		  real_label((double)fuzz->programs / fuzz->seconds, 0, " a second").text,
		  large_count_label((double)fuzz->values_checked).text, fuzz->wrong);
	if (fuzz->unsteady > 0)
		show_fact(document, "By the hardware", ", by the hardware ", "%" PRIu64,
			  fuzz->unsteady);
	if (fuzz->unlisted > 0)
		show_fact(document, "Of families not listed", ", of families not listed ",
			  "%" PRIu64, fuzz->unlisted);
	show_gap(document);
}

void show_fuzz(struct document *document, const struct gpu_record *gpu)
{
	const struct column columns[] = {{"Family", .width = 27},
					 {"Kind", .width = 11},
					 {"Programs", COLUMN_NUMBER, 8},
					 {"Instructions", COLUMN_NUMBER, 12},
					 {"Levels", .width = 6},
					 {"First after", COLUMN_NUMBER, 11},
					 {"What goes wrong", .hidden = document->terse}};
	const struct fuzz *fuzz = gpu->fuzz;
	struct table table = TABLE_OF(columns);
	uint64_t shown = 0;

	if (!fuzz)
		return;
	show_search(document, fuzz);
	LIST_EACH(const struct fuzz_finding, finding, fuzz->findings)
		add_finding(&table, finding);
	show_table(document, &table);
	show_gap(document);
	LIST_EACH(const struct fuzz_finding, finding, fuzz->findings)
		if (!document->terse || (!finding->known && shown++ < CASES_SHOWN))
			show_case(document, finding);
	show_card_check(document, fuzz->card_check);
}
