/* What the parts of the PTX front end share. */
#ifndef INTERPRETER_PARSE_PARSER_H
#define INTERPRETER_PARSE_PARSER_H

#include "interpreter/instructions/forms.h"
#include "interpreter/parse/lexer.h"

enum { HASH_BUCKETS = 1024, FRAME_ALIGNMENT = 16 };
enum { INT8 = S8 | U8, FP8 = E4M3 | E5M2 };
/* For cursor_spend(), so that the bound on work bounds memory too. */
enum { WORK_PER_REGISTER = 8, WORK_PER_SYMBOL = 128, WORK_PER_FUNCTION = 1024 };

enum ptx_symbol_kind { NAMES_REGISTER, NAMES_VARIABLE, NAMES_LABEL, NAMES_FUNCTION };

struct ptx_symbol {
	enum ptx_symbol_kind kind;
	const struct token *name;
	uint64_t value; /* a register's or label's number, a variable's offset, a function's address
			 */
	struct ptx_type type;
	uint64_t range; /* the N of %r<N> */
	modifier_set space;
	uint64_t element_bytes, bytes, alignment;
	uint32_t number; /* of a variable of the module */
	uint32_t listed; /* its place among the kernel's variables, from 1; or 0 */
	bool external, is_array;
	bool of_call;			/* a .param that is not a kernel's: it is kept in .local */
	bool in_frame;			/* its offset counts from the frame on the stack */
	bool address_taken;		/* of a function */
	const struct token *definition; /* of a function: what follows its .func */
	uint32_t bucket, earlier;	/* the symbol before it in that bucket, from 1 */
};
typedef LIST_OF(struct ptx_symbol) ptx_symbol_list;

struct symbol_table {
	ptx_symbol_list list;
	uint32_t latest[HASH_BUCKETS];
};

/* A function is decoded anew, in line, at each call; or else once, and called through a stack. */
struct inline_frame {
	const struct inline_frame *caller;
	const struct token *definition;
	size_t first_symbol, scope_start;
	uint32_t depth; /* 0 in the kernel itself */
	uint32_t return_label;
};

struct signature {
	const struct token *name;
	ptx_symbol_list results, parameters;
};

struct subroutine {
	const struct token *definition;
	uint32_t label;
};

/* The members that are not sizes are registers, and 0 until they are needed. */
struct call_stack {
	LIST_OF(struct subroutine) subroutines;
	uint32_t top, link;
	uint32_t frame; /* of the subroutine that is being decoded */
	uint64_t frame_bytes;
};

/* A .loc that later ones may be inlined at. */
struct known_location {
	struct ptx_source source, own;
	uint32_t column;
};

/* What is forgotten between one kernel and the next. */
struct kernel_state {
	struct inline_frame frame;
	struct call_stack stack;
	uint32_t carry;		  /* the register that holds the flag; 0 until it is used */
	LIST_OF(uint32_t) labels; /* the instruction that each stands before */
	uint64_t dynamic_shared_alignment;
	const struct token *statement;
	struct ptx_source source, own_source;
	bool knows_own_file;
	uint32_t own_file;
	struct known_location locations[HASH_BUCKETS];
	/* A hash table of the constants, numbered from 1. */
	uint32_t latest_constant[HASH_BUCKETS];
	LIST_OF(uint32_t) earlier_constant;
};

struct parser {
	struct cursor cursor;
	struct ptx_module *module;
	struct symbol_table globals, locals;
	uint64_t instructions; /* of all kernels */
	struct ptx_kernel *kernel;
	struct kernel_state state;
};

/* declaration.c */
/* Takes ".reg", ".shared" and so on with the type; false if none comes next. */
bool take_storage(struct parser *parser, struct ptx_symbol *symbol);
void take_declarator(struct parser *parser, struct ptx_symbol *symbol);
void take_signature(struct parser *parser, struct signature *signature);
void signature_free(struct signature *signature);
/* Returns the number of a new register without a name. */
uint32_t scratch_register(struct parser *parser, uint32_t bits);
/* Gives the symbol its registers or its offset. */
void symbol_place(struct parser *parser, struct ptx_symbol *symbol);

/* symbol.c */
void symbol_declare(struct parser *parser, struct symbol_table *table, struct ptx_symbol symbol);
void symbols_forget(struct symbol_table *table, size_t first);
struct ptx_symbol *symbol_in(struct parser *parser, const struct symbol_table *table, size_t first,
			     const struct token *name);
/* For %r5 of %r<8>, the result has that register's own number. */
bool symbol_find(struct parser *parser, const struct token *name, struct ptx_symbol *symbol);
struct ptx_symbol symbol_require(struct parser *parser, const struct token *name,
				 enum ptx_symbol_kind kind);

/* variable.c */
void declare_module_variables(struct parser *parser, struct ptx_symbol symbol);
/* Lists it among the kernel's variables, and places it if it is shared. */
void variable_use(struct parser *parser, struct ptx_symbol *symbol);
void variables_follow_initialisers(struct parser *parser);

/* location.c: these take nothing if another statement comes next. */
bool take_location(struct parser *parser);
bool take_file(struct parser *parser);

/* kernel.c */
void take_block_size(struct cursor *cursor, uint64_t size[3]);
/* Places the formal, and lists it among the kernel's parameters. */
void parameter_add(struct parser *parser, struct ptx_symbol *formal);
void decode_function(struct parser *parser, const struct token *definition, bool with_body);
void kernel_release(struct ptx_kernel *kernel);

/* body.c */
void decode_scope(struct parser *parser);
uint32_t label_new(struct parser *parser);
void label_place(struct parser *parser, uint64_t label);
/* Removes the instructions from that one on. */
void code_cut(struct ptx_kernel *kernel, uint64_t length);
/* Emits an instruction that stands for the kernel's latest gap. */
void emit_lacking(struct parser *parser, const struct ptx_instruction *guarded);

/* call.c: `call` arrives with its guard, and the cursor after the opcode's name. */
void decode_call(struct parser *parser, struct ptx_instruction call);
void decode_indexed_branch(struct parser *parser, struct ptx_instruction branch);
/* Decodes the body at the cursor, whose formals have been placed. */
void decode_callee(struct parser *parser, const struct token *definition,
		   const struct signature *signature);
struct ptx_symbol take_actual(struct parser *parser, const struct ptx_symbol *formal,
			      const struct token *name);

/* stack.c: the cursor stands before the arguments; `pointer` is a register for an indirect call. */
/* Sets the 32-bit result of a call of a function that is left out. */
void emit_unspecified_result(struct parser *parser, const struct token *name);
void call_through_stack(struct parser *parser, const struct token *definition,
			const struct token *pointer, const ptx_symbol_list *results);
void decode_subroutines(struct parser *parser);

/* spelling.c */
/* Returns a type of KIND_NONE, and takes nothing, if no type comes next. */
struct ptx_type take_type(struct cursor *cursor);
/* Returns false for a modifier that is unknown or repeated. */
bool take_modifier(struct parser *parser, struct ptx_instruction *in);
bool is_new_enough(const struct parser *parser, struct ptx_since since);

/* decode.c */
/* `in` arrives with its guard. */
void decode_opcode(struct parser *parser, struct ptx_instruction *in);
/* The opcode has been taken. Refuses it if it is unknown, which a NULL `since` says. */
bool check_opcode(struct parser *parser, struct ptx_instruction *in, const struct token *name,
		  const struct ptx_since *since);

/* emit.c */
void emit_instruction(struct parser *parser, const struct ptx_instruction *in);
/* Emits `to = form(from)` under the guard of `beside`, if that is not NULL. */
void emit_helper(struct parser *parser, const struct ptx_instruction *beside,
		 const struct ptx_form *form, uint32_t to, uint32_t from, uint32_t bits);
/* Returns the register that holds it. */
uint32_t emit_special(struct parser *parser, const struct ptx_instruction *beside,
		      struct special_register special);
void emit_sum(struct parser *parser, uint32_t to, uint32_t from, uint64_t addend);
/* Returns the predicate that says whether the operand has that value. */
uint32_t emit_equals(struct parser *parser, uint32_t operand, uint64_t value);
void emit_control(struct parser *parser, const struct ptx_form *form, uint32_t guard,
		  uint32_t label);
uint32_t constant_operand(struct parser *parser, struct ptx_constant constant);

/* matrix.c and wmma.c: these decode a whole instruction, or take nothing if it is another. */
bool decode_matrix(struct parser *parser, struct ptx_instruction *in);
bool decode_wmma(struct parser *parser, struct ptx_instruction *in);
/* For sets of types: those of the sums of their products, and the modifiers that those may have. */
uint32_t sums_of(uint32_t factors);
modifier_set product_options(uint32_t factors);
/* Takes ".m16n8k8" and the like. */
bool take_shape(struct cursor *cursor, struct ptx_matrix *matrix);
/* The registers of a matrix with so many elements. Only C may hold literals. */
void take_fragment(struct parser *parser, const struct ptx_matrix *matrix,
		   struct ptx_fragment *fragment, uint32_t elements);

/* operand.c */
void decode_operands(struct parser *parser, struct ptx_instruction *in);
uint32_t register_operand(struct parser *parser, const struct token *name, struct ptx_type type);
/* A register or a literal. */
uint32_t take_source(struct parser *parser, struct ptx_type type);

/* address.c */
void take_address(struct parser *parser, struct ptx_instruction *in, bool is_second);
void take_bulk_address(struct parser *parser, struct ptx_instruction *in, char letter);
/* The source of a mov, cvta or cvt that is not a register or a literal; false if it is. */
bool take_named_value(struct parser *parser, struct ptx_instruction *in, bool converts,
		      uint32_t *operand);
/* The operand to which `*offset` must be added for the variable's address in its state space. */
uint32_t variable_base(struct parser *parser, const struct ptx_symbol *variable, uint64_t *offset);

/* Takes a register that may be wider than the type. */
uint32_t take_wide_register(struct parser *parser, struct ptx_type type);

static inline uint32_t literal_operand(struct parser *parser, uint64_t value)
{
	return constant_operand(parser, (struct ptx_constant){value});
}

#endif
