/* Generates random PTX to test the compiler: short chains of values, which a compiler folds. */
#include "generator/generate.h"

#include "base/number.h"
#include "generator/rng.h"
#include "reference/pattern.h"

/* The most that one step of the generator adds, with what it needs and what closes its blocks. */
enum { RESERVE = 24 };

struct builder {
	struct rng rng;
	struct program *program;
	unsigned int immediate_share;
	register_set unread;
	register_set usable; /* all but the predicates that may be unset here */
	enum bank last_bank;
	unsigned int chain; /* the flags of the carry that can be read, or 0 */
	unsigned int depth;
	bool in_loop;
	bool divergent;
};

static uint8_t new_register(struct builder *builder, enum bank bank)
{
	struct program *program = builder->program;

	program->registers[program->register_count] =
		(struct program_register){bank, true, random_next(&builder->rng.state) >> 40};
	builder->usable |= register_bit(program->register_count);
	return (uint8_t)program->register_count++;
}

static register_set in_bank(const struct builder *builder, enum bank bank)
{
	register_set found = 0;

	for (unsigned int i = 0; i < builder->program->register_count; i++)
		if (builder->program->registers[i].bank == bank)
			found |= register_bit(i);
	return found & builder->usable;
}

static uint8_t newest(register_set registers)
{
	return (uint8_t)(63 - __builtin_clzll(registers));
}

static uint8_t any_of(struct builder *builder, register_set registers)
{
	for (unsigned int skip = pick(&builder->rng, (unsigned int)count_bits(registers)); skip;
	     skip--)
		registers &= registers - 1;
	return (uint8_t)__builtin_ctzll(registers);
}

static uint8_t add_operation(struct builder *builder, struct opcode code, bool may_guard);

static uint8_t pick_register(struct builder *builder, enum bank bank)
{
	const register_set known = in_bank(builder, bank);
	uint8_t number;

	if (known & builder->unread && chance(&builder->rng, 75))
		number = newest(known & builder->unread);
	else if (known && chance(&builder->rng, bank == BANK_PREDICATE ? 40 : 65))
		number = any_of(builder, known);
	else if (bank == BANK_PREDICATE)
		number = add_operation(builder, pick_comparison(&builder->rng, builder->last_bank),
				       false);
	else
		number = new_register(builder, bank);
	builder->unread &= ~register_bit(number);
	return number;
}

static bool is_pair_of_halves(const struct builder *builder, enum scalar type)
{
	return type_bits(type) == 32 && type_lanes(type) == 2 &&
	       (builder->rng.features & FEATURE_PAIRING) == FEATURE_PAIRING;
}

/* The flag is OP_PACKS or OP_UNPACKS. */
static uint8_t add_pairing(struct builder *builder, unsigned int flag)
{
	struct opcode code = pick_flagged(&builder->rng, flag, 0, BANK_COUNT);

	code.type = TYPE_B16;
	return add_operation(builder, code, false);
}

static struct operand pick_source(struct builder *builder, const struct instruction *instruction,
				  unsigned int index, const struct operand *earlier)
{
	const struct opcode *code = &instruction->code;
	const enum bank bank = scalar_types[source_type(code, index)].bank;
	const char letter = code->row->shape[index + 1];
	const bool is_count = letter == 'N' || letter == 'B' || letter == 'Y';
	const unsigned int share = is_count ? 70 : builder->immediate_share / (index ? 1 : 3);

	if (source_is_literal(code, index) ||
	    (bank != BANK_PREDICATE && chance(&builder->rng, share)))
		return (struct operand){false, pick_immediate(&builder->rng, code, index)};
	if (earlier && earlier->is_register &&
	    builder->program->registers[earlier->value].bank == bank && chance(&builder->rng, 8))
		return *earlier;
	if (is_pair_of_halves(builder, source_type(code, index)) && chance(&builder->rng, 15)) {
		const uint8_t pair = add_pairing(builder, OP_PACKS);

		builder->unread &= ~register_bit(pair);
		return (struct operand){true, pair};
	}
	return (struct operand){true, pick_register(builder, bank)};
}

/* In a block, a value mostly replaces an older one, so that paths and trips meet in it. */
static uint8_t pick_result(struct builder *builder, const struct instruction *instruction)
{
	const enum bank bank = scalar_types[result_type(&instruction->code)].bank;
	const register_set known = in_bank(builder, bank);
	const register_set own = known & instruction_reads(instruction);
	const bool merges = builder->depth > 0 || instruction->guard;

	if (own && merges && chance(&builder->rng, 35))
		return any_of(builder, own);
	if (known && merges && chance(&builder->rng, instruction->guard ? 70 : 35))
		return any_of(builder, known);
	return new_register(builder, bank);
}

static void pick_guard(struct builder *builder, struct instruction *instruction)
{
	instruction->predicate = pick_register(builder, BANK_PREDICATE);
	instruction->guard = chance(&builder->rng, 50) ? GUARD_IF_TRUE : GUARD_IF_FALSE;
}

static void append(struct builder *builder, const struct instruction *instruction)
{
	builder->program->code[builder->program->length++] = *instruction;
	builder->unread |= instruction_writes(instruction);
	if (instruction_is(instruction, OP_CARRY_OUT | OP_FLOW))
		builder->chain = instruction->code.row->flags & (OP_CARRY_OUT | OP_BORROWS);
}

static uint8_t add_operation(struct builder *builder, struct opcode code, bool may_guard)
{
	struct instruction instruction = {code};
	const unsigned int count = source_count(&code);
	const unsigned int first = pick(&builder->rng, count);
	const enum scalar result = result_type(&code);
	const struct operand *earlier = NULL;

	for (unsigned int i = 0; i < count; i++) {
		const unsigned int index = (first + i) % count;

		instruction.sources[index] = pick_source(builder, &instruction, index, earlier);
		earlier = &instruction.sources[index];
	}
	if (may_guard && builder->rng.features & FEATURE_PREDICATES &&
	    !instruction_is(&instruction, OP_WARP) && chance(&builder->rng, 10))
		pick_guard(builder, &instruction);
	if (result) {
		const register_set known = builder->usable;

		instruction.result = pick_result(builder, &instruction);
		builder->rng.last_type = result;
		if (result != TYPE_PRED)
			builder->last_bank = scalar_types[result].bank;
		else if (!(known & register_bit(instruction.result)))
			instruction.guard = GUARD_NONE;
	}
	append(builder, &instruction);
	return instruction.result;
}

/* A carry needs an instruction that sets it, a store a load, and a pair is often taken apart. */
static void add_with_partners(struct builder *builder, struct opcode code)
{
	const unsigned int flags = code.row->flags;
	const unsigned int kind = OP_CARRY_OUT | (flags & OP_BORROWS);
	struct rng *rng = &builder->rng;

	if (flags & OP_CARRY_IN && (builder->chain != kind || chance(rng, 20))) {
		const unsigned int unwanted = OP_CARRY_IN | (~kind & OP_BORROWS);

		add_operation(builder, pick_flagged(rng, kind, unwanted, builder->last_bank),
			      false);
	}
	add_operation(builder, code, !(flags & OP_CARRY_OUT) || builder->chain == kind);
	if (is_pair_of_halves(builder, result_type(&code)) && chance(rng, 25))
		add_pairing(builder, OP_UNPACKS);
	if (flags & OP_STORES && chance(rng, 70)) {
		const unsigned int unwanted = OP_STORES | (builder->divergent ? OP_BARRIER : 0);
		struct opcode load = pick_flagged(rng, OP_LOADS, unwanted, BANK_COUNT);

		load.extra = code.extra;
		if (opcode_is_legal(&load))
			add_operation(builder, load, true);
	}
}

static void add_random_operation(struct builder *builder)
{
	const unsigned int barred = (builder->divergent ? OP_WARP | OP_BARRIER : 0) |
				    (builder->in_loop ? 0 : OP_IN_LOOP);
	const bool has_predicate = in_bank(builder, BANK_PREDICATE) & builder->unread;
	const struct program *program = builder->program;
	struct opcode code = {0};

	if (program->length && chance(&builder->rng, 8))
		code = program->code[program->length - 1].code;
	while (!code.row || code.row->flags & (barred | OP_FLOW))
		code = pick_opcode(&builder->rng,
				   has_predicate ? BANK_PREDICATE : builder->last_bank);
	add_with_partners(builder, code);
}

static bool has_room(const struct builder *builder)
{
	return builder->program->length + RESERVE < PROGRAM_MOST_INSTRUCTIONS &&
	       builder->program->register_count + RESERVE < PROGRAM_MOST_REGISTERS;
}

static void add_flow(struct builder *builder, unsigned int flag, enum loop_kind kind)
{
	struct instruction instruction = {pick_flagged(&builder->rng, flag, 0, BANK_COUNT)};

	instruction.code.mode = (uint8_t)kind;
	if (flag == OP_LOOP)
		instruction.sources[0].value = pick_immediate(&builder->rng, &instruction.code, 0);
	if (flag & (OP_IF | OP_BREAK))
		pick_guard(builder, &instruction);
	append(builder, &instruction);
}

static void add_steps(struct builder *builder, unsigned int count);

/* Predicates that are set in a block cannot be used after it. */
static void add_body(struct builder *builder, bool may_break)
{
	const register_set outer = in_bank(builder, BANK_PREDICATE);

	builder->depth++;
	add_steps(builder, 1 + pick(&builder->rng, 4));
	if (may_break && has_room(builder)) {
		add_flow(builder, OP_BREAK, 0);
		add_steps(builder, pick(&builder->rng, 3));
	}
	builder->depth--;
	builder->usable &= outer | ~in_bank(builder, BANK_PREDICATE);
}

static void add_block(struct builder *builder, bool is_loop)
{
	const bool was_divergent = builder->divergent;
	const bool was_in_loop = builder->in_loop;
	const enum loop_kind kind = is_loop ? pick(&builder->rng, LOOP_DIVERGENT + 1) : 0;
	const bool breaks =
		is_loop && builder->rng.features & FEATURE_BRANCHES && chance(&builder->rng, 30);

	add_flow(builder, is_loop ? OP_LOOP : OP_IF, kind);
	builder->divergent |= !is_loop || breaks || kind == LOOP_DIVERGENT;
	builder->in_loop |= is_loop;
	add_body(builder, breaks);
	if (!is_loop && chance(&builder->rng, 50)) {
		add_flow(builder, OP_ELSE, 0);
		add_body(builder, false);
	}
	add_flow(builder, OP_END, 0);
	builder->divergent = was_divergent;
	builder->in_loop = was_in_loop;
}

static void add_steps(struct builder *builder, unsigned int count)
{
	struct rng *rng = &builder->rng;
	const bool may_nest = builder->depth < PROGRAM_MOST_DEPTH;

	for (unsigned int i = 0; i < count && has_room(builder); i++) {
		if (may_nest && rng->features & FEATURE_BRANCHES && chance(rng, 12))
			add_block(builder, false);
		else if (may_nest && rng->features & FEATURE_LOOPS &&
			 chance(rng, builder->in_loop ? 4 : 12))
			add_block(builder, true);
		else
			add_random_operation(builder);
	}
}

/* The outputs are the values that nothing has read, and sometimes one more. */
static void pick_outputs(struct builder *builder)
{
	struct program *program = builder->program;
	register_set data = 0;

	for (enum bank bank = BANK_PREDICATE + 1; bank < BANK_COUNT; bank++)
		data |= in_bank(builder, bank);
	if (!data)
		data = register_bit(new_register(builder, BANK_32));
	program->outputs = builder->unread & data;
	if (!program->outputs || chance(&builder->rng, 25))
		program->outputs |= register_bit(any_of(builder, data));
	while (count_bits(program->outputs) > PROGRAM_MOST_OUTPUTS)
		program->outputs &= program->outputs - 1;
}

void program_generate(uint64_t seed, unsigned int features, struct program_target target,
		      struct program *program)
{
	struct builder builder = {.program = program, .last_bank = BANK_32};

	*program = (struct program){.architecture = target.architecture};
	rng_init(&builder.rng, seed, features, target.set);
	builder.immediate_share = 10 + 15 * pick(&builder.rng, 4);

	const unsigned int most_steps = 5 + pick(&builder.rng, 20);

	add_steps(&builder, 3 + pick(&builder.rng, most_steps));
	pick_outputs(&builder);
	program_renumber(program);
	program_fit_inputs(program);
}
