/* Instructions that pass values on unchanged. */
#include "interpreter/instructions/forms.h"
#include "interpreter/instructions/integer.h"
#include "interpreter/instructions/real.h"

static inline uint64_t joined(uint64_t a, uint64_t b, uint64_t c, uint64_t d,
			      const struct ptx_instruction *in)
{
	const uint32_t bits = in->type.bits / in->input_count;

	return a | b << bits | (in->input_count == 4 ? (c | d << bits) << 2 * bits : 0);
}

static void split(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	const uint32_t bits = in->type.bits / in->output_count;
	const uint64_t *whole = warp_read(warp, in->inputs[0]);
	uint64_t part[LANES];

	for (uint32_t i = 0; i < in->output_count; i++) {
		for (size_t lane = 0; lane < LANES; lane++)
			part[lane] = whole[lane] >> i * bits;
		warp_write(warp, in, i, part, lanes);
	}
}

static void choose_by_real(uint64_t *restrict result, const uint64_t *const sources[],
			   const struct ptx_instruction *in)
{
	double c[LANES];

	reals_read(c, sources[2], in->source_type, 0, in->modifiers);
	for (size_t lane = 0; lane < LANES; lane++)
		result[lane] = sources[c[lane] >= 0 ? 0 : 1][lane];
}

/* clang-format off */
LANEWISE(move, a)
LANEWISE(join, joined(a, b, c, d, in))
LANEWISE(choose, b ^ ((a ^ b) & -c))
LANEWISE(choose_by_sign, is_negative(c, in->source_type) ? b : a)

const struct ptx_form move_forms[] = {
	{"mov", VALUES | PRED, "dm", move},
	{"mov", ANY_BITS, "dE", join, .needs = MOD(PACK)},
	{"mov", ANY_BITS, "es", .execute = split, .needs = MOD(UNPACK)},
	{"selp", VALUES, "dssp", choose},
	{"slct", VALUES, "dsst", choose_by_sign, .source_types = S32},
	{"slct", VALUES, "dsst", choose_by_real, .source_types = F32, .allows = MOD(FTZ)},
	{NULL},
};
/* clang-format on */
