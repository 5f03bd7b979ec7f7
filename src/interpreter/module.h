/* A PTX module, decoded once into the form that the interpreter runs. See doc/interpreter.md. */
#ifndef INTERPRETER_MODULE_H
#define INTERPRETER_MODULE_H

#include "base/list.h"
#include "interpreter/instruction.h"

enum { PTX_MESSAGE_SIZE = 256 };

/* Functions lie here, in 4 GiB. Few numbers look like these addresses. */
#define FIRST_FUNCTION_ADDRESS UINT64_C(0x7b59c3d200000000)

/* The text may quote bytes of the module, which need not be printable. */
struct ptx_error {
	uint32_t line;
	char text[PTX_MESSAGE_SIZE];
};

/* Statements that the interpreter does not understand. They may be valid PTX or not. */
typedef LIST_OF(struct ptx_error) ptx_gap_list;

/* In the order of their modifiers. */
enum ptx_space { PTX_GLOBAL, PTX_SHARED, PTX_LOCAL, PTX_CONST, PTX_PARAM };

/* Part of an initial value: `bytes` of a variable's address, after a shift to the right. */
struct ptx_relocation {
	uint64_t offset, addend;
	uint32_t variable, bytes, shift;
	bool is_generic;
};

struct ptx_variable {
	char *name;
	const char *declaration; /* tells variables of the same name apart */
	enum ptx_space space;
	/* .global and .const variables are laid out together, and shared ones for each kernel. */
	uint64_t offset, bytes;
	uint32_t number;  /* of a .global or .const one: its place in the module's list */
	bool is_external; /* in shared memory: the dynamic part */
	bool has_initialiser;
};

struct ptx_initialiser {
	LIST_OF(uint8_t) bytes; /* zeros follow */
	LIST_OF(struct ptx_relocation) relocations;
};

struct ptx_parameter {
	char *name;
	struct ptx_type type;
	uint64_t offset, bytes;
	bool is_array;
	uint64_t alignment;
};

struct ptx_register {
	struct ptx_type type;
	const char *stem; /* its name in the text; NULL if the decoder added it */
	uint32_t stem_length;
	int32_t suffix; /* the 5 of %r5 in %r<8>, or -1 */
};

enum ptx_base { BASE_NONE, BASE_VARIABLE, BASE_DYNAMIC_SHARED };

/* A literal, or an offset from an address that is known only at the launch. */
struct ptx_constant {
	uint64_t value;
	enum ptx_base base;
	uint32_t variable; /* of the module */
};

struct ptx_kernel {
	char *name;
	bool is_entry;
	LIST_OF(struct ptx_parameter) parameters;
	uint64_t parameter_bytes;
	uint64_t max_threads, max_registers, required_block[3]; /* 0 where not given */
	uint64_t required_cluster[3], max_cluster;		/* likewise */
	bool needs_cluster;					/* .explicitcluster */

	/* The rest is empty unless it was decoded, and includes the functions that it calls. */
	LIST_OF(struct ptx_instruction) code;
	uint32_t first_instruction;
	LIST_OF(struct ptx_constant) constants;
	LIST_OF(struct ptx_register) registers;
	LIST_OF(struct ptx_variable) variables; /* also those that initialisers point to */
	ptx_gap_list gaps;
	uint64_t shared_bytes, local_bytes; /* without dynamic shared memory and the stack */
	bool uses_stack, waits_for_mbarrier;
	uint64_t digest; /* of its tokens */
};

struct ptx_file {
	uint32_t number;
	char *name;
};

struct ptx_module {
	char *text;
	uint32_t version, target; /* as 80 and 90 for 8.0 and sm_90 */
	char target_suffix;	  /* the a of sm_90a, or 0 */
	uint32_t version_line, target_line;
	LIST_OF(struct ptx_kernel) kernels;
	LIST_OF(struct ptx_variable) variables;	      /* .global and .const */
	LIST_OF(struct ptx_initialiser) initialisers; /* one for each of them */
	uint64_t variable_bytes;
	LIST_OF(struct ptx_file) files;
	ptx_gap_list gaps; /* outside the functions */
};

struct ptx_parse_options {
	/* If not NULL, only the kernel of this name is decoded; "" just lists the kernels. */
	const char *entry;
	bool with_functions; /* each .func is also decoded and listed by itself */
};

/*
 * Fails only if the text has not the outline of a module. The caller frees the module either way.
 * A kernel that is too big to decode consists of one lacking instruction, which says so.
 */
bool ptx_module_parse(struct ptx_module *module, const char *text, struct ptx_parse_options options,
		      struct ptx_error *error);
void ptx_module_free(struct ptx_module *module);

/* These give NULL if there is none. */
const struct ptx_kernel *ptx_kernel_named(const struct ptx_module *module, const char *name);
const char *ptx_file_name(const struct ptx_module *module, uint32_t number);

/* Writes all bytes of a variable's first value, given the address of each of the module's. */
void ptx_variable_fill(const struct ptx_module *module, uint32_t number, const uint64_t *addresses,
		       uint8_t *bytes);

/* Ranks the instructions again, for a caller that has changed their flow. */
void ptx_kernel_order(struct ptx_kernel *kernel);

#endif
