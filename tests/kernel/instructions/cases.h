/* Small pieces of PTX, one for each way to spell each instruction that the interpreter knows. */
#ifndef TESTS_KERNEL_INSTRUCTIONS_CASES_H
#define TESTS_KERNEL_INSTRUCTIONS_CASES_H

#include "interpreter/accuracy.h"
#include "interpreter/module.h"
#include "reference/pattern.h"
#include "support/suite.h"

/*
 * Operands and results lie in rows, which have a word for each thread. There are POSITIONS rows of
 * operands for each type, and as many again of small whole numbers, whose sums are exact.
 */
enum { CASE_THREADS = 128, POSITIONS = 16, TYPE_SLOTS = 32, MOST_RESULTS = 32 };
enum { OPERAND_ROWS = 2 * TYPE_SLOTS * POSITIONS, SLOT_BYTES = 16, TILE_BYTES = 8192 };

struct instruction_case {
	char *opcode;
	char *loads, *body, *stores;
	uint64_t row_bytes;
	uint32_t source_count, source_rows[POSITIONS];
	uint32_t result_count;
	struct ptx_type result_types[MOST_RESULTS];
	struct ptx_instruction
		in; /* the one that is tested; its pointers into the module are gone */
	enum ptx_accuracy accuracy;
};

struct case_set {
	const char *header; /* the .version and the .target */
	uint64_t threads;
	uint64_t per_form, per_memory_form; /* at most so many spellings */
	uint64_t random;
	LIST_OF(struct instruction_case) cases;
};

/* cases.c */
struct instruction_case case_begin(const struct case_set *set, const char *opcode);
/* These two give the name of a new register. */
const char *case_source(struct instruction_case *one, struct ptx_type type, bool small);
const char *case_result(struct instruction_case *one, struct ptx_type type);
/* Adds it to the set, unless the interpreter refuses it, which gives false, or it is too new. */
bool case_finish(struct case_set *set, struct instruction_case *one);
void cases_free(struct case_set *set);
/* The kernels k0, k1, ... of so many cases each. The caller frees it. */
char *cases_module(const struct case_set *set, const struct instruction_case *first, uint64_t count,
		   uint64_t per_kernel);
const struct ptx_type_name *type_with_id(uint32_t id);

/* operands.c */
uint32_t operand_row(struct ptx_type type, bool small, uint32_t position);
void operands_fill(uint64_t *rows, uint64_t threads);

/* spellings.c */
void add_all_forms(struct case_set *set);

/* statements.c */
void write_statements(struct instruction_case *one, const struct ptx_form *form,
		      const struct ptx_instruction *in);
void add_special_registers(struct case_set *set);

/* matrices.c */
void add_matrix_products(struct case_set *set);

#endif
