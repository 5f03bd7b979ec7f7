/* A PTX module, decoded once into the form that the interpreter runs. */
#ifndef SIM_PROGRAM_H
#define SIM_PROGRAM_H

#include "../machine/settings.h"
#include "driver/cuda_api.h"

enum { LANES = 32, MAX_OUTPUTS = 4, MAX_INPUTS = 6, MESSAGE_SIZE = 256 };

enum type_kind { KIND_NONE, KIND_PREDICATE, KIND_BITS, KIND_UNSIGNED, KIND_SIGNED, KIND_FLOAT };

struct type {
	enum type_kind kind;
	uint32_t bits;
};

/* Sets of types: a bit for each kind at each of the widths 8 (or 1), 16, 32 and 64. */
enum type_set {
	UNTYPED = 1 << 4 * KIND_NONE,
	PRED = 1 << 4 * KIND_PREDICATE,
	B32 = 4 << 4 * KIND_BITS,
	B64 = 8 << 4 * KIND_BITS,
	U32 = 4 << 4 * KIND_UNSIGNED,
	U64 = 8 << 4 * KIND_UNSIGNED,
	S32 = 4 << 4 * KIND_SIGNED,
	S64 = 8 << 4 * KIND_SIGNED,
	F32 = 4 << 4 * KIND_FLOAT,
	F64 = 8 << 4 * KIND_FLOAT,
	BITS = 14 << 4 * KIND_BITS,
	UNSIGNED = 14 << 4 * KIND_UNSIGNED,
	SIGNED = 14 << 4 * KIND_SIGNED,
	BYTES = 1 << 4 * KIND_BITS | 1 << 4 * KIND_UNSIGNED | 1 << 4 * KIND_SIGNED,
	INTEGERS = UNSIGNED | SIGNED,
	LONG_INTEGERS = U32 | U64 | S32 | S64,
	FLOATS = F32 | F64,
	VALUES = BITS | INTEGERS | FLOATS,
};

/* clang-format off */
enum modifier {
	MOD_GLOBAL, MOD_SHARED, MOD_LOCAL, MOD_CONST, MOD_PARAM, MOD_TO,
	MOD_VOLATILE, MOD_NC, MOD_CACHE, MOD_EVICT, MOD_PREFETCH, MOD_HINT, MOD_FRACTIONAL,
	MOD_V2, MOD_V4, MOD_SCOPE, MOD_LO, MOD_HI, MOD_WIDE, MOD_COMPARE,
	MOD_AND, MOD_OR, MOD_XOR, MOD_ADD, MOD_INC, MOD_DEC, MOD_MIN, MOD_MAX, MOD_EXCH, MOD_CAS,
	MOD_UNI, MOD_SYNC, MOD_WARP, MOD_RED, MOD_POPC,
	MOD_IDX, MOD_BFLY, MOD_UP, MOD_DOWN, MOD_ALL, MOD_ANY, MOD_BALLOT,
	MOD_LEFT, MOD_RIGHT, MOD_WRAP, MOD_CLAMP, MOD_SHIFTAMT,
	MOD_RN, MOD_RNI, MOD_RZI, MOD_RMI, MOD_RPI,
	/* Not spelled out in PTX: a mov with a vector on one side. */
	MOD_PACK, MOD_UNPACK,
};
/* clang-format on */

#define MOD(name) (UINT64_C(1) << MOD_##name)
#define SPACES (MOD(GLOBAL) | MOD(SHARED) | MOD(LOCAL) | MOD(CONST) | MOD(PARAM))
#define VECTORS (MOD(V2) | MOD(V4))
#define LOGIC (MOD(AND) | MOD(OR) | MOD(XOR))
#define TO_INTEGER (MOD(RNI) | MOD(RZI) | MOD(RMI) | MOD(RPI))

/* A comparison is the set of outcomes for which it holds. */
enum outcome { LESS = 1, EQUAL = 2, MORE = 4, UNORDERED = 8 };

/* An operand is the number of a register, or of one of the kernel's constants with this bit set. */
#define CONSTANT UINT32_C(0x80000000)
#define NO_GUARD UINT32_MAX

struct warp;
struct instruction;

enum flow { FLOW_ONWARD, FLOW_BRANCH, FLOW_EXIT };

/*
 * One way to spell an instruction, and what it does. `operands` has a letter for each:
 *
 *   result  source
 *     d       s     of the instruction's type
 *     w       W     twice as wide
 *     n       u     32-bit integer
 *             Q     64-bit integer
 *     P       p     predicate
 *     D       S     of its type, or a vector of them, perhaps in wider registers
 *     e       E     the vector of parts that a mov splits or joins
 *             m     like s, or a special register or a variable's address
 *             c     of the second type, perhaps in a wider register, or a special register
 *     o       x     of a shuffle: d with an optional |predicate, and s as read by other lanes
 *             a     address
 *             l     label
 *             f     optional fraction
 */
struct form {
	const char *name;
	uint64_t types; /* from enum type_set */
	const char *operands;
	/* Either a pure function of each lane's sources, or anything else. */
	void (*compute)(uint64_t *restrict result, const uint64_t *const sources[],
			const struct instruction *in);
	void (*execute)(struct warp *warp, const struct instruction *in, uint32_t lanes);
	/* The modifiers that must all be there, of which one must, and that may be. */
	uint64_t needs, one_of, allows;
	enum flow flow;
};

struct instruction {
	const struct form *form;
	uint64_t modifiers;
	struct type type, source_type;
	uint32_t outcomes;
	uint32_t guard;
	bool guard_negated;
	uint32_t outputs[MAX_OUTPUTS], inputs[MAX_INPUTS];
	uint32_t output_count, input_count;
	uint32_t first_own_input; /* those before it are read from other lanes */
	uint64_t result_mask;
	uint64_t result_flip; /* set by a miscompile */
	uint64_t offset;      /* of an address; or which special register */
	uint32_t target;
	/* Where lanes stand in the schedule on coming here, and on coming back; see order.c. */
	uint32_t rank, repeat_rank;
	uint32_t line;
	const char *opcode; /* in the program's text; NULL if the decoder added the instruction */
};

enum constant_base { BASE_NONE, BASE_VARIABLES, BASE_DYNAMIC_SHARED };

struct constant {
	uint64_t value;
	enum constant_base base;
};

struct parameter {
	uint64_t offset, bytes;
};

struct kernel {
	char *name;
	struct instruction *code;
	struct constant *constants;
	struct parameter *parameters;
	uint32_t length, constant_count, parameter_count, register_count;
	uint64_t parameter_bytes, shared_bytes, local_bytes;
	uint64_t max_threads, required_block[3];
	uint64_t digest; /* of its text, and of the functions that it calls */
};

/* A .global or .const variable, at an offset in the module's own memory. */
struct variable {
	char *name;
	uint64_t offset, bytes;
};

struct program {
	char *text;
	struct kernel *kernels;
	struct variable *variables;
	uint32_t kernel_count, variable_count;
	uint8_t *image; /* the variables' first values */
	uint64_t image_bytes;
};

struct compiler {
	const struct gpu_settings *gpu;
	uint32_t newest_ptx, level;
	char message[MESSAGE_SIZE];
};

/* On failure the compiler's message says why, and there is nothing to free. */
cuda_status program_compile(struct program *program, const char *text, struct compiler *compiler);
void program_free(struct program *program);

/* Sign-extends a value of a signed type; the bits above its width must be zero. */
static inline uint64_t extend(uint64_t value, struct type type)
{
	const uint64_t sign = (uint64_t)(type.kind == KIND_SIGNED) << ((type.bits - 1) & 63);

	return (value ^ sign) - sign;
}

static inline uint32_t vector_length(const struct instruction *in)
{
	return in->modifiers & MOD(V4) ? 4 : in->modifiers & MOD(V2) ? 2 : 1;
}

#endif
