/* What the rows of the families ask of a chain's links, and the mistakes that several share. */
#include "generator/chain_match.h"

#include <fnmatch.h>
#include <string.h>

#include "generator/edit.h"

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

bool program_has_link(const struct program *program, const char *patterns)
{
	for (unsigned int i = 0; i < program->length; i++)
		if (link_is(&(struct chain_link){&program->code[i]}, patterns))
			return true;
	return false;
}
