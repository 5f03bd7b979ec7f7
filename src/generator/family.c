/*
 * Matches a miscompiled program to a known compiler bug (a "family"). It looks for the bug's chain
 * of dependent instructions (the "links"), simulates the bug's mistake there on the CPU, and checks
 * that this gives the very value that the GPU gave.
 */
#include "generator/family.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"
#include "generator/chain_match.h"

/* How many instructions besides the chain any_value() accepts. */
enum { MOST_EXTRA = 2 };

/* Whether an unwritten register crashes the compiler depends on the code around it. */
enum { MOST_EXTRA_IN_CRASH = 6 };

const struct family *family_after(const struct family *family)
{
	static const struct family *const tables[] = {
		arithmetic_families, float_families,  bit_families,
		width_families,	     carry_families,  condition_families,
		loop_families,	     packed_families, half_families,
	};

	if (!family)
		return tables[0];
	if (family[1].name)
		return family + 1;
	for (size_t i = 0; i + 1 < ARRAY_LENGTH(tables); i++)
		for (const struct family *other = tables[i]; other->name; other++)
			if (other == family)
				return tables[i + 1];
	return NULL;
}

const struct family *family_named(const char *name)
{
	const struct family *family = family_after(NULL);

	while (family && !text_equal(family->name, name))
		family = family_after(family);
	return family;
}

bool family_breaks_compiler(const struct family *family)
{
	return !family->mistake;
}

bool family_takes_any_value(const struct family *family)
{
	return family->mistake == any_value || family->strays;
}

/* The latest values of a link, and of the links before it as they were when it read them. */
struct link_history {
	struct traced_instruction seen[MOST_LINKS];
};

struct search {
	const struct family *family;
	const struct wrong_value *wrong; /* NULL if the code alone decides */
	struct chain_match match;
	chain_visitor *visit; /* may be NULL */
	void *context;
	struct link_history (*histories)[MOST_LINKS]; /* for each thread */
	struct traced_instruction *trace;
};

static uint64_t mistake_after(struct search *search, const struct link_history *history)
{
	struct chain_match *match = &search->match;
	const enum bank bank = scalar_types[result_type(&match->last->instruction->code)].bank;

	for (struct chain_link *link = match->links; link <= match->last; link++)
		link->seen = history->seen[link - match->links];
	return search->family->mistake(match) & type_mask(register_banks[bank].type);
}

/* In a loop, one instruction can be several links: each has then seen an earlier trip. */
static void make_mistake(void *context, unsigned int thread, unsigned int pc,
			 struct traced_instruction *seen)
{
	struct search *search = context;
	const struct chain_match *match = &search->match;
	struct link_history *histories = search->histories[thread];

	for (ptrdiff_t i = match->last - match->links; i >= 0; i--) {
		if (match->links[i].instruction != &match->program->code[pc])
			continue;
		if (i > 0)
			histories[i] = histories[i - 1];
		histories[i].seen[i] = *seen;
		if (&match->links[i] == match->last && histories[i].seen[0].reached)
			seen->result = mistake_after(search, &histories[i]);
	}
}

/* The other threads' mistakes matter only if the wrong thread can read their values. */
static void follow_with_mistake(struct search *search, struct program_results *results)
{
	const struct program *program = search->match.program;
	const bool shares = program_flags(program) & (OP_WARP | OP_BARRIER);
	const struct step_observer observer = {shares ? 0 : search->wrong->thread,
					       shares ? PROGRAM_THREADS : 1, make_mistake, search};

	search->histories =
		allocate(observer.first_thread + observer.threads, sizeof(*search->histories));
	program_follow(program, &observer, results);
	free(search->histories);
}

static bool gives_wrong_value(struct search *search)
{
	const struct wrong_value *wrong = search->wrong;
	struct chain_match *match = &search->match;
	struct program_results results;

	if (!match->trace)
		program_trace(match->program, wrong->thread, search->trace);
	match->trace = search->trace;
	for (match->alternative = 0; match->alternative <= search->family->alternatives;
	     match->alternative++) {
		follow_with_mistake(search, &results);
		if (!results.unspecified[wrong->output][wrong->thread] &&
		    results_allow(&results, wrong->output, wrong->thread, wrong->actual))
			return true;
	}
	return false;
}

static bool feeds(const struct instruction *from, const struct instruction *to, unsigned int via)
{
	if (via == VIA_CARRY)
		return from < to && instruction_is(from, OP_CARRY_OUT) &&
		       instruction_is(to, OP_CARRY_IN);
	if (via == VIA_GUARD)
		return to->guard && instruction_writes(from) & register_bit(to->predicate);
	return to->sources[via].is_register &&
	       instruction_writes(from) & register_bit(to->sources[via].value);
}

/* A reduction cannot remove the mov that takes a value to a loop's next trip. */
static bool feeds_by_move(const struct program *program, const struct instruction *from,
			  const struct instruction *to, unsigned int via)
{
	for (const struct instruction *in = program->code; in < program->code + program->length;
	     in++)
		if (via < VIA_GUARD && !in->guard && feeds(from, in, 0) && feeds(in, to, via) &&
		    link_is(&(struct chain_link){in}, "mov.*"))
			return true;
	return false;
}

static bool follows_link(const struct search *search, const struct chain_link *link)
{
	const struct instruction *from = link[-1].instruction;

	return feeds(from, link->instruction, link->via) ||
	       (search->wrong &&
		feeds_by_move(search->match.program, from, link->instruction, link->via));
}

/* Tries every way to fill the chain from this link on, with the patterns from `index` on. */
static bool find_links(struct search *search, struct chain_link *link, unsigned int index)
{
	const struct family *family = search->family;
	struct chain_match *match = &search->match;
	const struct program *program = match->program;
	const bool is_first = link == match->links;

	if (index == MOST_LINKS || !family->chain[index]) {
		match->last = link - 1;
		return (!family->fits || family->fits(match)) &&
		       (!search->wrong || gives_wrong_value(search)) &&
		       (!search->visit || search->visit(search->context, match));
	}
	for (unsigned int pc = 0; pc < program->length; pc++) {
		link->instruction = &program->code[pc];
		for (link->via = 0; link->via <= (is_first ? 0 : VIA_CARRY); link->via++)
			if ((is_first || follows_link(search, link)) &&
			    link_is(link, family->chain[index]) &&
			    find_links(search, link + 1, index + 1))
				return true;
	}
	return text_starts(family->chain[index], OPTIONAL) && find_links(search, link, index + 1);
}

static bool has_chain(const struct family *family, const struct program *program,
		      const struct wrong_value *wrong)
{
	struct traced_instruction trace[PROGRAM_MOST_INSTRUCTIONS];
	struct search search = {
		family, wrong, {program, .actual = wrong ? wrong->actual : 0}, .trace = trace};

	return find_links(&search, search.match.links, 0);
}

bool family_has_chain(const struct family *family, const struct program *program)
{
	return has_chain(family, program, NULL);
}

void family_each_chain(const struct family *family, const struct program *program,
		       chain_visitor *visit, void *context)
{
	struct search search = {family, .match = {program}, .visit = visit, .context = context};

	(void)find_links(&search, search.match.links, 0);
}

unsigned int family_links(const struct family *family)
{
	unsigned int links = 0;

	while (links < MOST_LINKS && family->chain[links])
		links++;
	return links;
}

/* Branches and loops, with their tests and moves, decide only where the compiler makes a mistake.
 */
static unsigned int count_calculations(const struct program *program)
{
	unsigned int count = 0;

	for (const struct instruction *in = program->code; in < program->code + program->length;
	     in++)
		count += !instruction_is(in, OP_FLOW) &&
			 !link_is(&(struct chain_link){in}, "mov.* setp.??.[su]32");
	return count;
}

static bool may_crash_compiler(const struct family *family, const struct program *reduced)
{
	struct family crashing = *family;

	crashing.fits = family->reads_unwritten;
	return program_size(reduced) <= family_links(family) + MOST_EXTRA_IN_CRASH &&
	       has_chain(&crashing, reduced, NULL);
}

bool family_explains(const struct family *family, const struct program *reduced,
		     const struct wrong_value *wrong)
{
	const unsigned int most = family_links(family) + family->bystanders + MOST_EXTRA;

	if (!wrong && family->reads_unwritten)
		return may_crash_compiler(family, reduced);
	if (family_breaks_compiler(family) != !wrong)
		return false;
	if (!wrong && program_size(reduced) > most)
		return false;
	if (family->mistake == any_value && count_calculations(reduced) > most)
		return false;
	return has_chain(family, reduced, family->spreads ? NULL : wrong);
}

const struct family *family_find(const struct program *reduced, const struct wrong_value *wrong)
{
	const struct family *family = family_after(NULL);

	while (family && !family_explains(family, reduced, wrong))
		family = family_after(family);
	return family;
}

static int by_text(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

/* A small float or a pair has instructions of its own, and so bugs of its own. */
static void add_packed_types(const struct opcode *code, char *stem)
{
	char *end = stem + strlen(stem);

	if (type_is_packed(code->type))
		end = stpcpy(stpcpy(end, "."), scalar_types[code->type].name);
	if (type_is_packed(code->other_type) && code->other_type != code->type)
		stpcpy(stpcpy(end, "."), scalar_types[code->other_type].name);
}

char *program_signature(const struct program *reduced)
{
	text_list stems = {0};
	char *signature = NULL;

	for (unsigned int i = 0; i < reduced->length; i++) {
		const struct instruction *instruction = &reduced->code[i];
		char stem[1 + OPCODE_BYTES] = "@";
		const char *shown =
			stem + (!instruction->guard || instruction_is(instruction, OP_FLOW));

		operation_stem(instruction->code.row, stem + 1);
		add_packed_types(&instruction->code, stem);
		if (!instruction_is(instruction, OP_ELSE | OP_END))
			texts_add_once(&stems, shown);
	}
	LIST_SORT(stems, by_text);
	LIST_EACH(char *const, stem, stems)
		text_append(&signature, "%s%s", signature ? "+" : "", *stem);
	texts_free(&stems);
	return signature ? signature : text_copy("load+store");
}
