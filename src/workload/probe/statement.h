/* Reads PTX one statement at a time, and leaves it to the compiler to reject invalid text. */
#ifndef WORKLOAD_PROBE_STATEMENT_H
#define WORKLOAD_PROBE_STATEMENT_H

#include "kernel/ptx_text.h"
#include "workload/replay/element.h"

enum { STATEMENT_OPERANDS = 4 };

/* Each part is a span of the text, which may hold several tokens, or none. */
struct statement {
	const char *start;
	struct ptx_token guard;			       /* such as "@!%p1" */
	struct ptx_token opcode;		       /* with its suffixes, or a directive */
	struct ptx_token operands[STATEMENT_OPERANDS]; /* the first few, with their brackets */
	const char *end;			       /* past its semicolon */
};

/* Reads the statement after `end`, skipping labels and braces. False if none is before `limit`. */
bool statement_next(struct statement *statement, const char *limit);

/* Whether the opcode, or one of its suffixes, is this word: "atom", "add", "f32". */
bool statement_has(const struct statement *statement, const char *word);

/* The same for a token such as .global, to which more may be joined: .visible.global.u32. */
bool directive_has(struct ptx_token token, const char *word);

/* The first type in the opcode. For a pair such as f16x2, the type of one half. */
enum element_type statement_type(const struct statement *statement);

/* An atom.add or red.add of floats, whose sum depends on the order of the threads. */
bool statement_sums_floats(const struct statement *statement);

/* The first token within an operand's brackets, or the operand's own first. */
struct ptx_token operand_first(struct ptx_token operand);

#endif
