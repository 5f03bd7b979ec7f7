/*
 * Interprets a random test program on the CPU, all threads in lockstep, to get the results that the
 * GPU must give. It tracks which values the PTX ISA leaves unspecified. A trip is a loop iteration.
 */
#include "generator/evaluate.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "generator/operation.h"

enum certainty { EXACT, OVERFLOWED /* a 16-bit register that may hold more */, UNSPECIFIED };

/* After a branch on an unspecified value a thread may be active; its writes are unspecified. */
enum presence { ABSENT, PRESENT, MAYBE };

struct lanes {
	uint64_t values[PROGRAM_THREADS];
	uint8_t certainty[PROGRAM_THREADS];
};

struct threads {
	uint8_t presence[PROGRAM_THREADS];
};

struct machine {
	const struct program *program;
	struct memory_cell cells[CELL_SPACES][PROGRAM_THREADS];
	struct lanes carry;
	const struct step_observer *observer; /* may be NULL */
	struct lanes registers[];
};

/* Returns the threads whose guard for the instruction equals `wanted`. */
static struct threads guarded(const struct machine *machine, const struct instruction *instruction,
			      struct threads threads, bool wanted)
{
	const struct lanes *predicate = &machine->registers[instruction->predicate];

	for (unsigned int t = 0; t < PROGRAM_THREADS && instruction->guard; t++) {
		if (threads.presence[t] && predicate->certainty[t] == UNSPECIFIED)
			threads.presence[t] = MAYBE;
		else if ((predicate->values[t] == (instruction->guard == GUARD_IF_TRUE)) != wanted)
			threads.presence[t] = ABSENT;
	}
	return threads;
}

/* Reads one source for all threads. A result is no more certain than its sources. */
static void fetch(const struct machine *machine, const struct instruction *instruction,
		  unsigned int index, uint64_t *values, uint8_t *certainty)
{
	const struct operand *source = &instruction->sources[index];
	const struct lanes *held = source->is_register ? &machine->registers[source->value] : NULL;
	const enum scalar type = source_type(&instruction->code, index);
	const bool shows_bits = index == 0 && instruction_is(instruction, OP_BIT_CAST);
	const bool truncates = instruction_is(instruction, OP_TRUNCATES) &&
			       type_bits(result_type(&instruction->code)) <= 16;
	const uint8_t after_overflow = truncates				  ? EXACT
				       : instruction_is(instruction, OP_LOW_BITS) ? OVERFLOWED
										  : UNSPECIFIED;

	for (unsigned int t = 0; t < PROGRAM_THREADS; t++) {
		uint8_t own = held ? held->certainty[t] : EXACT;

		values[t] = type_extend(type, held ? held->values[t] : source->value);
		if (own == OVERFLOWED)
			own = after_overflow;
		if (shows_bits && type_is_nan(type, values[t]))
			own = UNSPECIFIED;
		if (own > certainty[t])
			certainty[t] = own;
	}
}

static void spread_over_warps(uint8_t *certainty)
{
	for (uint8_t *warp = certainty; warp < certainty + PROGRAM_THREADS; warp += PROGRAM_WARP)
		if (memchr(warp, UNSPECIFIED, PROGRAM_WARP))
			memset(warp, UNSPECIFIED, PROGRAM_WARP);
}

static void store_result(struct machine *machine, const struct instruction *instruction,
			 const struct evaluation *in, uint64_t value, uint8_t certainty)
{
	const enum scalar type = result_type(&instruction->code);
	const enum bank bank = scalar_types[type].bank;
	struct lanes *result = &machine->registers[instruction->result];

	if (instruction_is(instruction, OP_CARRY_OUT)) {
		machine->carry.values[in->thread] = in->carry;
		machine->carry.certainty[in->thread] = in->unspecified ? UNSPECIFIED : EXACT;
	}
	if (!type)
		return;
	if (bank == BANK_16 && type_extend(type, value) != value &&
	    !instruction_is(instruction, OP_TRUNCATES))
		certainty = OVERFLOWED;
	result->values[in->thread] =
		type_extend(type, value) & type_mask(register_banks[bank].type);
	result->certainty[in->thread] = in->unspecified ? UNSPECIFIED : certainty;
}

static void run_operation(struct machine *machine, const struct instruction *instruction,
			  const struct threads *threads, uint64_t trip)
{
	const struct opcode *code = &instruction->code;
	const bool takes_carry = instruction_is(instruction, OP_CARRY_IN);
	uint64_t sources[PROGRAM_MOST_SOURCES][PROGRAM_THREADS] = {{0}};
	uint8_t certainty[PROGRAM_THREADS] = {0};

	if (takes_carry)
		memcpy(certainty, machine->carry.certainty, sizeof(certainty));
	for (unsigned int i = 0; i < source_count(code); i++)
		fetch(machine, instruction, i, sources[i], certainty);
	if (instruction_is(instruction, OP_WARP))
		spread_over_warps(certainty);
	for (unsigned int t = 0; t < PROGRAM_THREADS; t++) {
		struct evaluation in = {
			.a = sources[0][t],
			.b = sources[1][t],
			.c = sources[2][t],
			.d = sources[3][t],
			.type = code->type,
			.other_type = code->other_type,
			.mode = code->mode,
			.extra = code->extra,
			.thread = t,
			.trip = trip,
			.carry = takes_carry && machine->carry.values[t],
			.unspecified = certainty[t] == UNSPECIFIED || threads->presence[t] == MAYBE,
			.sources = sources,
			.cells = machine->cells,
		};

		if (threads->presence[t]) {
			const uint64_t value = code->row->evaluate(&in);

			store_result(machine, instruction, &in, value, certainty[t]);
		}
	}
}

static struct traced_instruction trace_sources(const struct machine *machine,
					       const struct instruction *instruction,
					       unsigned int thread, bool runs)
{
	struct traced_instruction seen = {
		.reached = true,
		.ran = runs,
		.replaced = machine->registers[instruction->result].values[thread]};

	for (unsigned int i = 0; i < PROGRAM_MOST_SOURCES; i++) {
		const struct operand *source = &instruction->sources[i];

		seen.sources[i] = source->is_register
					  ? machine->registers[source->value].values[thread]
					  : source->value;
	}
	return seen;
}

static void run_observed(struct machine *machine, unsigned int pc, const struct threads *threads,
			 uint64_t trip)
{
	const struct instruction *instruction = &machine->program->code[pc];
	const struct threads running = guarded(machine, instruction, *threads, true);
	const struct step_observer *observer = machine->observer;
	const unsigned int first = observer ? observer->first_thread : 0;
	const unsigned int end = observer ? first + observer->threads : 0;
	uint64_t *results = machine->registers[instruction->result].values;
	struct traced_instruction seen[PROGRAM_THREADS];

	for (unsigned int t = first; t < end; t++)
		seen[t] = trace_sources(machine, instruction, t, running.presence[t]);
	run_operation(machine, instruction, &running, trip);
	for (unsigned int t = first; t < end; t++) {
		if (!threads->presence[t])
			continue;
		seen[t].result = results[t];
		observer->passed(observer->context, t, pc, &seen[t]);
		results[t] = seen[t].result;
	}
}

static void run_block(struct machine *machine, unsigned int pc, struct threads *threads,
		      uint64_t trip);

/* run_if() and run_loop() return the index of their block's end. */
static unsigned int run_if(struct machine *machine, unsigned int pc, const struct threads *threads,
			   uint64_t trip)
{
	const struct program *program = machine->program;
	const unsigned int end = program_block_end(program, pc);
	struct threads taken = guarded(machine, &program->code[pc], *threads, true);
	struct threads others = guarded(machine, &program->code[pc], *threads, false);

	run_block(machine, pc + 1, &taken, trip);
	if (!instruction_is(&program->code[end], OP_ELSE))
		return end;
	run_block(machine, end + 1, &others, trip);
	return program_block_end(program, end);
}

static unsigned int run_loop(struct machine *machine, unsigned int pc, struct threads threads)
{
	const struct instruction *loop = &machine->program->code[pc];
	const uint64_t trips = loop->sources[0].value;
	const unsigned int spread = loop->code.mode == LOOP_DIVERGENT ? 4 : 1;

	for (uint64_t trip = 0; trip < trips + spread - 1; trip++) {
		for (unsigned int t = 0; t < PROGRAM_THREADS; t++)
			if (trip >= trips + t % spread)
				threads.presence[t] = ABSENT;
		run_block(machine, pc + 1, &threads, trip);
	}
	return program_block_end(machine->program, pc);
}

/* Threads that break are taken out of the set. */
static void run_block(struct machine *machine, unsigned int pc, struct threads *threads,
		      uint64_t trip)
{
	for (; pc < machine->program->length; pc++) {
		const struct instruction *instruction = &machine->program->code[pc];

		if (instruction_is(instruction, OP_ELSE | OP_END))
			return;
		if (instruction_is(instruction, OP_IF))
			pc = run_if(machine, pc, threads, trip);
		else if (instruction_is(instruction, OP_LOOP))
			pc = run_loop(machine, pc, *threads);
		else if (instruction_is(instruction, OP_BREAK))
			*threads = guarded(machine, instruction, *threads, false);
		else
			run_observed(machine, pc, threads, trip);
	}
}

static void collect(const struct machine *machine, struct program_results *results)
{
	const struct program *program = machine->program;

	results->count = 0;
	for (unsigned int i = 0; i < program->register_count; i++) {
		if (!(program->outputs & register_bit(i)))
			continue;

		const unsigned int output = results->count++;

		results->types[output] = register_banks[program->registers[i].bank].type;
		for (unsigned int t = 0; t < PROGRAM_THREADS; t++) {
			results->values[output][t] = machine->registers[i].values[t];
			results->unspecified[output][t] =
				machine->registers[i].certainty[t] == UNSPECIFIED;
		}
	}
}

/* Without `given` inputs, the program has its own. */
static void run_program(const struct program *program, const uint64_t *const *given,
			const struct step_observer *observer, struct program_results *results)
{
	struct machine *machine =
		allocate(1, sizeof(*machine) + program->register_count * sizeof(struct lanes));
	const register_set inputs = program_inputs(program);
	struct threads threads;

	machine->program = program;
	machine->observer = observer;
	for (unsigned int i = 0; i < program->register_count; i++)
		for (unsigned int t = 0; t < PROGRAM_THREADS && inputs & register_bit(i); t++)
			machine->registers[i].values[t] =
				given ? given[i][t] : program_input(program, i, t);
	memset(threads.presence, PRESENT, sizeof(threads.presence));
	run_block(machine, 0, &threads, 0);
	collect(machine, results);
	free(machine);
}

void program_follow(const struct program *program, const struct step_observer *observer,
		    struct program_results *results)
{
	run_program(program, NULL, observer, results);
}

void program_evaluate_on(const struct program *program, const uint64_t *const *inputs,
			 struct program_results *results)
{
	run_program(program, inputs, NULL, results);
}

void program_evaluate(const struct program *program, struct program_results *results)
{
	program_follow(program, NULL, results);
}

bool results_allow(const struct program_results *results, unsigned int output, unsigned int thread,
		   uint64_t bits)
{
	const enum scalar type = results->types[output];
	const uint64_t expected = results->values[output][thread];

	return results->unspecified[output][thread] || bits == expected ||
	       (type_is_nan(type, bits) && type_is_nan(type, expected));
}

static void keep_first(void *context, unsigned int thread, unsigned int pc,
		       struct traced_instruction *seen)
{
	struct traced_instruction *trace = context;

	(void)thread;
	if (!trace[pc].reached)
		trace[pc] = *seen;
}

void program_trace(const struct program *program, unsigned int thread,
		   struct traced_instruction trace[PROGRAM_MOST_INSTRUCTIONS])
{
	struct program_results results;

	memset(trace, 0, PROGRAM_MOST_INSTRUCTIONS * sizeof(*trace));
	program_follow(program, &(struct step_observer){thread, 1, keep_first, trace}, &results);
}
