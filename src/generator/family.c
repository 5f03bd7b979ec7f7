/*
 * Matches a miscompiled program to a known compiler bug (a "family"). It looks for the bug's chain
 * of dependent instructions (the "links"), simulates the bug's mistake there on the CPU, and checks
 * that this gives the very value that the GPU gave.
 */
#include "generator/family.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"
#include "generator/chain_match.h"
#include "generator/edit.h"
#include "generator/generate.h"
#include "reference/pattern.h"

/* How many instructions besides the chain any_value() accepts. */
enum { MOST_EXTRA = 2 };

/* Whether an unwritten register crashes the compiler depends on the code around it. */
enum { MOST_EXTRA_IN_CRASH = 6 };

/* Only one program in this many may have the chain of a common family. */
enum { PLAIN_EVERY = 8 };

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

/* A pattern without an @ takes a guarded instruction too. */
bool link_is(const struct chain_link *link, const char *patterns)
{
	char spelling[OPCODE_BYTES];

	if (!link->instruction)
		return false;
	opcode_spell(&link->instruction->code, spelling);
	while (*patterns) {
		const bool needs_guard = *patterns == '@';
		const size_t length = strcspn(patterns += needs_guard, " ");
		char pattern[OPCODE_BYTES] = {0};

		memcpy(pattern, patterns, length);
		if ((!needs_guard || link->instruction->guard) &&
		    fnmatch(pattern, spelling, 0) == 0)
			return true;
		patterns += length + (patterns[length] != '\0');
	}
	return false;
}

struct chain_link link_producer(const struct chain_match *match, const struct chain_link *link,
				unsigned int source)
{
	const unsigned int pc = (unsigned int)(link->instruction - match->program->code);

	return (struct chain_link){
		program_producer(match->program, pc, link->instruction->sources[source])};
}

bool link_is_read_by(const struct chain_match *match, const struct chain_link *link,
		     const char *patterns)
{
	for (unsigned int i = 0; i < match->program->length; i++) {
		const struct chain_link reader = {&match->program->code[i]};

		if (instruction_reads(reader.instruction) & instruction_writes(link->instruction) &&
		    link_is(&reader, patterns))
			return true;
	}
	return false;
}

uint64_t link_as(const struct chain_link *link, struct opcode code, unsigned int source,
		 uint64_t value)
{
	uint64_t sources[PROGRAM_MOST_SOURCES];

	if (!link->seen.ran)
		return link->seen.result;
	for (unsigned int i = 0; i < PROGRAM_MOST_SOURCES; i++)
		sources[i] = type_extend(source_type(&code, i),
					 i == source ? value : link->seen.sources[i]);

	struct evaluation in = {.a = sources[0],
				.b = sources[1],
				.c = sources[2],
				.d = sources[3],
				.type = code.type,
				.other_type = code.other_type,
				.mode = code.mode,
				.extra = code.extra};

	return type_extend(result_type(&code), code.row->evaluate(&in));
}

uint64_t link_with(const struct chain_link *link, unsigned int source, uint64_t value)
{
	return link_as(link, link->instruction->code, source, value);
}

uint64_t link_reading(const struct chain_link *link, uint64_t value)
{
	const struct operand *sources = link->instruction->sources;
	struct chain_link changed = *link;

	for (unsigned int i = 0; i < PROGRAM_MOST_SOURCES && link->via < PROGRAM_MOST_SOURCES; i++)
		if (same_operand(sources[i], sources[link->via]))
			changed.seen.sources[i] = value;
	return link_with(&changed, link->via, value);
}

uint64_t chain_with(const struct chain_match *match, uint64_t first_result)
{
	for (const struct chain_link *link = match->links + 1; link <= match->last; link++)
		first_result = link_reading(link, first_result);
	return first_result;
}

bool is_tested(const struct program *program, struct operand operand)
{
	for (unsigned int i = 0; operand.is_register && i < program->length; i++) {
		const struct chain_link test = {&program->code[i]};

		if (instruction_reads(test.instruction) & register_bit(operand.value) &&
		    link_is(&test, "setp.eq.* setp.ne.*") && link_has_constant(&test))
			return true;
	}
	return false;
}

bool ends_in_loop(const struct chain_match *match)
{
	const unsigned int pc = (unsigned int)(match->last->instruction - match->program->code);

	return earliest_successor(match->program, pc) < pc;
}

bool compares_with_constant(const struct chain_match *match)
{
	return link_has_constant(match->last);
}

bool link_meets_constant(const struct chain_link *link, uint64_t mask, uint64_t bits)
{
	return link->via < 2 && link_has_immediate(link, !link->via) &&
	       (link->instruction->sources[!link->via].value & mask) == bits;
}

bool link_is_constant(const struct chain_link *link)
{
	const unsigned int has_other_inputs =
		OP_CARRY_IN | OP_WARP | OP_LOADS | OP_STORES | OP_CONSTANT;

	return link->instruction && !instruction_reads(link->instruction) &&
	       !instruction_is(link->instruction, has_other_inputs);
}

bool link_source_is_constant(const struct chain_match *match, const struct chain_link *link,
			     unsigned int source)
{
	const struct chain_link producer = link_producer(match, link, source);

	return link_has_immediate(link, source) || link_is_constant(&producer);
}

uint64_t inverted(const struct chain_match *match)
{
	return match->last->seen.result ^ match->last->seen.ran;
}

uint64_t other_source(const struct chain_match *match)
{
	return match->last->seen.sources[!match->last->via];
}

uint64_t not_written(const struct chain_match *match)
{
	return match->last->seen.replaced;
}

uint64_t read_as_signed(const struct chain_match *match)
{
	struct opcode code = match->last->instruction->code;

	code.other_type = TYPE_S32;
	return link_as(match->last, code, 0, match->last->seen.sources[0]);
}

uint64_t any_value(const struct chain_match *match)
{
	return match->actual;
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

static bool has_avoided_family(const struct program *program, bool avoids_common)
{
	for (const struct family *family = family_after(NULL); family;
	     family = family_after(family))
		if ((family_breaks_compiler(family) || family->bystanders ||
		     (avoids_common && family->common)) &&
		    has_chain(family, program, NULL))
			return true;
	return false;
}

bool program_has_link(const struct program *program, const char *patterns)
{
	for (unsigned int i = 0; i < program->length; i++)
		if (link_is(&(struct chain_link){&program->code[i]}, patterns))
			return true;
	return false;
}

/*
 * Where one reads the other, the compiler merges them into an instruction that the GPU does not
 * have. A reduction can connect any two instructions, so a program must not have both at all.
 */
static bool may_fault_gpu(const struct program *program)
{
	return program_has_link(program, "max.ftz.NaN.*") &&
	       program_has_link(program, BF16_ARITHMETIC);
}

/* If PTX leaves all its outputs open, a program is right even when it does not run. */
static bool can_be_checked(const struct program *program)
{
	struct program_results results;

	program_evaluate(program, &results);
	return results_checked(&results) > 0;
}

void program_of_search(uint64_t seed, uint64_t number, struct program_target target,
		       struct program *program)
{
	uint64_t state = scramble(scramble(seed) + number);

	do
		program_generate(random_next(&state), FEATURES_ALL, target, program);
	while (may_fault_gpu(program) || has_avoided_family(program, number % PLAIN_EVERY != 0) ||
	       !can_be_checked(program));
}
