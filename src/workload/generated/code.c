/* Prints a long program into the frame of ptx/compute/generated.m4. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "generator/ptx.h"
#include "workload/generated/long_program.h"

extern const char ptx_generated[];

struct printing {
	const struct segment *segment;
	char *text;
	uint64_t draws;
	uint64_t steps;
	bool is_planted;
};

static const char *bank_type(enum bank bank)
{
	return scalar_types[register_banks[bank].type].name;
}

/* As STEP_32 in ptx/compute/iterations.m4. */
static void print_step(struct printing *printing, char **text, const char *word)
{
	text_append(text,
		    "\tshf.l.wrap.b32 %%hash, %%hash, %%hash, %d;\n"
		    "\tmad.lo.u32 %%hash, %%hash, %#x, %s;\n"
		    "\t@%%tracing st.global.b32 [%%trace+%" PRIu64 "], %s;\n",
		    HASH_ROTATION, HASH_FACTOR, word,
		    printing->steps++ * sizeof(uint32_t[COMPUTE_THREADS]), word);
}

/* One word of an operand: as RANDOM_32, in the operand's own range and then in the launch's. */
static void print_draw(struct printing *printing, struct operand_mask range, enum bank bank,
		       uint32_t shift)
{
	const char *word = shift ? "%drawn1" : "%drawn0";
	const unsigned int mask = 2 * bank_mask_number(bank) + shift / 32;

	text_append(&printing->text,
		    "\tmul.wide.u32 %%product, %%source, %" PRIu32 ";\n"
		    "\tmov.b64 {%%low, %%high}, %%product;\n\txor.b32 %%low, %%low, %%high;\n"
		    "\tand.b32 %%low, %%low, %#" PRIx32 ";\n\tor.b32 %%low, %%low, %#" PRIx32 ";\n"
		    "\tand.b32 %%low, %%low, %%launch_keep%u;\n"
		    "\tor.b32 %s, %%low, %%launch_set%u;\n",
		    draw_factor((uint32_t)printing->draws++), (uint32_t)(range.keep >> shift),
		    (uint32_t)(range.set >> shift), mask, word, mask);
	print_step(printing, &printing->text, word);
}

static void print_operand(struct printing *printing, enum bank bank, unsigned int number,
			  struct operand_mask range)
{
	const unsigned int bits = type_bits(register_banks[bank].type);

	for (uint32_t shift = 0; shift < bank_step_bits(bank); shift += 32)
		print_draw(printing, range, bank, shift);
	text_append(&printing->text, "\t.reg .%s %%%s_%u;\n\t%s %%%s_%u, %s;\n", bank_type(bank),
		    bank_type(bank), number,
		    bits == 16	 ? "cvt.u16.u32"
		    : bits == 32 ? "mov.b32"
				 : "mov.b64",
		    bank_type(bank), number, bits == 64 ? "{%drawn0, %drawn1}" : "%drawn0");
}

static void print_input(void *context, char **text, unsigned int number, const char *name)
{
	const struct segment *segment = ((const struct printing *)context)->segment;
	const char *type = bank_type(segment->program.registers[number].bank);

	text_append(text, "\tmov.%s %s, %%%s_%u;\n", type, name, type, segment->operands[number]);
}

/* The error is planted in the first output of all. add_readers() must know these instructions. */
static void print_output(void *context, char **text, unsigned int number, const char *name)
{
	struct printing *printing = context;
	const enum bank bank = printing->segment->program.registers[number].bank;
	const unsigned int bits = type_bits(register_banks[bank].type);

	text_append(text, "\t%s, %s;\n",
		    bits == 16	 ? "cvt.u32.u16 %word0"
		    : bits == 32 ? "mov.b32 %word0"
				 : "mov.b64 {%word0, %word1}",
		    name);
	if (!printing->is_planted)
		text_append(text, "\tadd.u32 %%word0, %%word0, %%planted;\n");
	printing->is_planted = true;
	print_step(printing, text, "%word0");
	if (bits == 64)
		print_step(printing, text, "%word1");
}

/* A segment is written for half of a block, and %index counts the threads of each half. */
static void print_segment(struct printing *printing, const struct segment *segment)
{
	static const char thread[] = "%tid.x";
	static const char within[sizeof(thread)] = "%index";

	printing->segment = segment;

	char *scope = program_scope(&segment->program,
				    &(struct scope_edges){print_input, print_output, printing});

	for (char *at = strstr(scope, thread); at; at = strstr(at, thread))
		memcpy(at, within, sizeof(within) - 1);
	text_append(&printing->text, "%s", scope);
	free(scope);
}

char *long_program_ptx(const struct long_program *program, uint64_t level)
{
	static const char occupancy[] = ".minnctapersm ";
	const char *gap = strstr(ptx_generated, "\t// The program goes here.");
	struct printing printing = {
		.text = text_head(ptx_generated, (size_t)(gap - ptx_generated))};

	/* Unoptimised code needs more registers. */
	strstr(printing.text, occupancy)[sizeof(occupancy) - 1] =
		(char)('0' + (level == 0 ? 1 : program->resident_blocks));
	for (enum bank bank = BANK_PREDICATE + 1; bank < BANK_COUNT; bank++)
		for (unsigned int i = 0; i < BANK_OPERANDS; i++)
			if (program->operands[bank][i].is_used)
				print_operand(&printing, bank, i, program->operands[bank][i].range);
	for (uint64_t i = 0; i < program->segment_count; i++)
		print_segment(&printing, &program->segments[i]);
	text_append(&printing.text, "%s", strchr(gap, '\n') + 1);
	return printing.text;
}
