/* Expands a row of the operation tables into opcodes: its types, modifiers and PTX spelling. */
#include "generator/operation.h"

#include <ctype.h>
#include <string.h>

#include "generator/edges.h"

const char *const two_elements[] = {"x", "y", NULL};
const char *const four_elements[] = {"x", "y", "z", "w", NULL};

const struct operation *operation_after(const struct operation *row)
{
	static const struct operation *const tables[] = {
		integer_operations, bit_operations,    comparison_operations,
		float_operations,   half_operations,   small_conversion_operations,
		packed_operations,  memory_operations, warp_operations,
		flow_operations,
	};

	if (!row)
		return tables[0];
	if (row[1].name)
		return row + 1;
	for (size_t i = 0; i + 1 < ARRAY_LENGTH(tables); i++)
		for (const struct operation *other = tables[i]; other->name; other++)
			if (other == row)
				return tables[i + 1];
	return NULL;
}

unsigned int modifier_count(const char *const *modifiers)
{
	unsigned int count = 1;

	while (modifiers && modifiers[count])
		count++;
	return count;
}

static bool is_among(unsigned int types, enum scalar type)
{
	return types ? types >> type & 1 : type == TYPE_NONE;
}

static bool holds_all_of(enum scalar wide, enum scalar narrow)
{
	return type_highest(wide) >= type_highest(narrow) &&
	       (int64_t)type_lowest(wide) <= (int64_t)type_lowest(narrow);
}

bool opcode_is_legal(const struct opcode *code)
{
	const struct operation *row = code->row;

	return is_among(row->types, code->type) && is_among(row->other_types, code->other_type) &&
	       code->mode < modifier_count(row->modes) &&
	       code->extra < modifier_count(row->extras) &&
	       !(row->flags & OP_NARROWS && holds_all_of(code->type, code->other_type));
}

/* False after the last. */
static bool next_type(unsigned int types, enum scalar *type)
{
	const unsigned int later = types >> (*type + 1);

	*type = later ? *type + 1 + (unsigned int)__builtin_ctz(later) : TYPE_NONE;
	return later;
}

static bool next_modifier(const char *const *modifiers, uint8_t *choice)
{
	*choice = (uint8_t)((*choice + 1U) % modifier_count(modifiers));
	return *choice;
}

bool opcode_next(struct opcode *code)
{
	const struct operation *row = code->row;

	while (next_modifier(row->extras, &code->extra) || next_modifier(row->modes, &code->mode) ||
	       next_type(row->other_types, &code->other_type) || next_type(row->types, &code->type))
		if (opcode_is_legal(code))
			return true;
	return false;
}

static enum scalar letter_type(const struct opcode *code, char letter)
{
	switch (letter) {
	case '-':
		return TYPE_NONE;
	case 'T':
		return code->type;
	case 'U':
		return code->other_type;
	case 'W':
		return scalar_types[code->type].doubled;
	case 'P':
		return TYPE_PRED;
	default:
		return TYPE_U32;
	}
}

enum scalar result_type(const struct opcode *code)
{
	return letter_type(code, code->row->shape[0]);
}

unsigned int source_count(const struct opcode *code)
{
	return (unsigned int)strlen(code->row->shape) - 1;
}

enum scalar source_type(const struct opcode *code, unsigned int source)
{
	return source < source_count(code) ? letter_type(code, code->row->shape[source + 1])
					   : TYPE_NONE;
}

bool source_is_literal(const struct opcode *code, unsigned int source)
{
	return islower((unsigned char)code->row->shape[source + 1]);
}

bool immediate_fits(const struct opcode *code, unsigned int source, uint64_t value)
{
	const enum scalar type = source_type(code, source);
	const uint64_t bytes = type_bits(code->type) / 8;

	switch (code->row->shape[source + 1]) {
	case 'B':
	case 'l':
		return value <= UINT8_MAX;
	case 'o':
		return value < CELL_BYTES && value % bytes == 0;
	case 'v':
		return value < CELL_BYTES && value % (2 * bytes) == 0;
	case 'c':
		return value < CONSTANT_WORDS * sizeof(uint64_t) / 2 && value % bytes == 0;
	case 'k':
		return value < PROGRAM_THREADS;
	case 'g':
		return (value & ~UINT64_C(0x1f1f)) == 0;
	case 'r':
		return value >= 2 && value <= MOST_TRIPS;
	default:
		return type != TYPE_PRED && value <= type_mask(type);
	}
}

unsigned int opcode_features(const struct opcode *code)
{
	unsigned int features = code->row->features;

	for (const char *letter = code->row->shape; *letter; letter++)
		features |= scalar_types[letter_type(code, *letter)].features;
	return features;
}

static const char *blank_filling(const struct opcode *code, char letter)
{
	if (letter == 'M')
		return code->row->modes[code->mode];
	if (letter == 'X')
		return code->row->extras[code->extra];
	return scalar_types[letter_type(code, letter)].name;
}

/* Without a code, every blank is left empty. An empty one takes its dot with it. */
void opcode_fill(const struct opcode *code, const char *word, size_t length,
		 char spelling[OPCODE_BYTES])
{
	char *end = spelling;

	for (size_t i = 0; i < length; i++) {
		if (!isupper((unsigned char)word[i]))
			*end++ = word[i];
		else if (code && *blank_filling(code, word[i]))
			end = stpcpy(end, blank_filling(code, word[i]));
		else if (end > spelling)
			end--;
	}
	*end = '\0';
}

void opcode_spell(const struct opcode *code, char spelling[OPCODE_BYTES])
{
	opcode_fill(code, code->row->name, strlen(code->row->name), spelling);
}

void operation_stem(const struct operation *row, char stem[OPCODE_BYTES])
{
	opcode_fill(NULL, row->name, strlen(row->name), stem);
}

static bool find_in_row(const char *spelling, struct opcode *code)
{
	for (bool more = opcode_is_legal(code) || opcode_next(code); more;
	     more = opcode_next(code)) {
		char candidate[OPCODE_BYTES];

		opcode_spell(code, candidate);
		if (strcmp(candidate, spelling) == 0)
			return true;
	}
	return false;
}

bool opcode_find(const char *spelling, struct opcode *code)
{
	for (const struct operation *row = operation_after(NULL); row; row = operation_after(row)) {
		*code = (struct opcode){row};
		if (strncmp(row->name, spelling, strcspn(row->name, ".")) == 0 &&
		    find_in_row(spelling, code))
			return true;
	}
	return false;
}
