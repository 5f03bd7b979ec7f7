/* atom and red. */
#include "interpreter/execute/access.h"
#include "interpreter/instructions/forms.h"
#include "interpreter/instructions/integer.h"
#include "interpreter/instructions/real.h"

uint64_t atomic_result(const struct ptx_instruction *in, enum ptx_space space, uint64_t old,
		       uint64_t b)
{
	if (in->type.kind != KIND_FLOAT)
		return integer_combine(in, old, b, 0);
	const uint64_t rows[][LANES] = {{old}, {b}};
	struct ptx_instruction plain = {.type = in->type, .input_count = 2};
	uint64_t result[LANES];

	/* The adder beside the L2 has no subnormal singles. */
	plain.modifiers = in->type.id == F32 && space == PTX_GLOBAL ? MOD(FTZ) : 0;
	real_combine(result, (const uint64_t *const[]){rows[0], rows[1]}, &plain, in->modifiers);
	return result[0];
}

static uint64_t combine(const struct ptx_warp *warp, const struct ptx_access *access,
			uint32_t element, uint64_t old)
{
	const struct ptx_instruction *in = access->in;
	const uint32_t lane = first_lane(access->lanes);
	const uint64_t b = warp_read(warp, in->inputs[1 + element])[lane];

	if (in->modifiers & MOD(CAS))
		return integer_combine(in, old, b, warp_read(warp, in->inputs[2])[lane]);
	return atomic_result(in, access->space, old, b);
}

static void atomic(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	struct access_request request;
	struct ptx_row old[MAX_OUTPUTS];

	request_open(&request, warp, in, lanes);
	request.access.operands = in->inputs + 1;
	if (!request_update(warp, &request, combine, old))
		return;
	for (uint32_t i = 0; i < in->output_count; i++)
		warp_write(warp, in, i, old[i].lane, lanes);
}

/* clang-format off */
#define ORDERED (COHERENT | SCOPES | ORDERINGS)
#define IN_GLOBAL (MOD(GLOBAL) | SCOPES | ORDERINGS)
#define ATOMIC(name, types, operands, operations, ...) \
	{name, types, operands, .execute = atomic, .one_of = (operations), __VA_ARGS__}
/* These are older than the scopes. */
#define FIRST_ATOMIC(...) \
	ATOMIC(__VA_ARGS__, .allows = COHERENT), ATOMIC(__VA_ARGS__, .allows = ORDERED, .since = {60, 50})
/* A red is an atom without a result. */
#define BOTH(types, operations, ...) \
	ATOMIC("atom", types, "das", operations, __VA_ARGS__), \
	ATOMIC("red", types, "as", operations, __VA_ARGS__)
#define UPDATE(types, operations) \
	FIRST_ATOMIC("atom", types, "das", operations), FIRST_ATOMIC("red", types, "as", operations), \
	ATOMIC("atom", types, "dasQ", operations, .needs = MOD(HINT), .allows = IN_GLOBAL), \
	ATOMIC("red", types, "asQ", operations, .needs = MOD(HINT), .allows = IN_GLOBAL)
#define LATER_SUM(types, ...) BOTH(types, MOD(ADD), .allows = ORDERED, __VA_ARGS__)
#define VECTOR(types, operations, ...) \
	ATOMIC("atom", types, "DaS", operations, .allows = IN_GLOBAL, .since = {90, 81}, __VA_ARGS__), \
	ATOMIC("red", types, "aS", operations, .allows = IN_GLOBAL, .since = {90, 81}, __VA_ARGS__)

const struct ptx_form atomic_forms[] = {
	UPDATE(U32 | S32 | U64 | F32, MOD(ADD)),
	UPDATE(U32, MOD(INC) | MOD(DEC)),
	UPDATE(LONG_INTEGERS, MOD(MIN) | MOD(MAX)),
	UPDATE(B32 | B64, LOGIC),
	LATER_SUM(F64, .since = {60, 50}),
	LATER_SUM(F16X2, .needs = MOD(NOFTZ), .since = {60, 62}),
	LATER_SUM(F16, .needs = MOD(NOFTZ), .since = {70, 63}),
	LATER_SUM(BFLOATS, .needs = MOD(NOFTZ), .since = {90, 78}),
	FIRST_ATOMIC("atom", B32 | B64, "das", MOD(EXCH)),
	FIRST_ATOMIC("atom", B32 | B64, "dass", MOD(CAS)),
	ATOMIC("atom", B16, "dass", MOD(CAS), .allows = ORDERED, .since = {70, 63}),
	VECTOR(F32, MOD(ADD), .other_of = VECTORS),
	VECTOR(HALVES | BFLOATS, MOD(ADD) | MOD(MIN) | MOD(MAX), .other_of = VECTORS,
	       .needs = MOD(NOFTZ)),
	{NULL},
};
/* clang-format on */
