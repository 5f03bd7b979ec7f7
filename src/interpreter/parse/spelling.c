/* How types and modifiers are written. */
#include "interpreter/parse/parser.h"

#define CLASS_FINITE (CLASS_SUBNORMAL | CLASS_NORMAL)

/* clang-format off */
static const struct ptx_type_name types[] = {
	{".b32", {KIND_BITS, 32, B32}}, {".b64", {KIND_BITS, 64, B64}},
	{".b16", {KIND_BITS, 16, B16}}, {".b8", {KIND_BITS, 8, B8}},
	{".u32", {KIND_UNSIGNED, 32, U32}}, {".u64", {KIND_UNSIGNED, 64, U64}},
	{".u16", {KIND_UNSIGNED, 16, U16}}, {".u8", {KIND_UNSIGNED, 8, U8}},
	{".s32", {KIND_SIGNED, 32, S32}}, {".s64", {KIND_SIGNED, 64, S64}},
	{".s16", {KIND_SIGNED, 16, S16}}, {".s8", {KIND_SIGNED, 8, S8}},
	{".f32", {KIND_FLOAT, 32, F32}}, {".f64", {KIND_FLOAT, 64, F64}},
	{".pred", {KIND_PREDICATE, 1, PRED}}, {".tf32", {KIND_FLOAT, 32, TF32}},
	{".f16", {KIND_FLOAT, 16, F16}}, {".f16x2", {KIND_FLOAT, 32, F16X2}},
	{".bf16", {KIND_FLOAT, 16, BF16}}, {".bf16x2", {KIND_FLOAT, 32, BF16X2}},
	{".e4m3", {KIND_FLOAT, 8, E4M3}}, {".e4m3x2", {KIND_FLOAT, 16, E4M3X2}},
	{".e5m2", {KIND_FLOAT, 8, E5M2}}, {".e5m2x2", {KIND_FLOAT, 16, E5M2X2}},
	{".u16x2", {KIND_UNSIGNED, 32, U16X2}}, {".s16x2", {KIND_SIGNED, 32, S16X2}},
};

/* The words that complete an opcode's name come first, in the order in which they are written. */
static const struct ptx_spelling spellings[] = {
	{".proxy", MOD_PROXY}, {".async", MOD_ASYNC}, {".mbarrier", MOD_MBARRIER},
	{".init", MOD_INIT}, {".inval", MOD_INVAL}, {".arrive", MOD_ARRIVE},
	{".arrive_drop", MOD_ARRIVE_DROP}, {".noComplete", MOD_NO_COMPLETE}, {".noinc", MOD_NOINC},
	{".expect_tx", MOD_EXPECT_TX}, {".complete_tx", MOD_COMPLETE_TX},
	{".test_wait", MOD_TEST_WAIT}, {".try_wait", MOD_TRY_WAIT}, {".parity", MOD_PARITY},
	{".pending_count", MOD_PENDING_COUNT}, {".fractional", MOD_FRACTIONAL, 0, {80, 74}},
	{".fence", MOD_FENCE}, {".commit_group", MOD_COMMIT}, {".wait_group", MOD_WAIT},
	{".wait_all", MOD_WAIT_ALL}, {".wait", MOD_DEPENDENCY}, {".launch_dependents", MOD_DEPENDENCY},
	{".warp", MOD_WARP}, {".red", MOD_RED}, {".to", MOD_TO},
	{".sync", MOD_SYNC}, {".aligned", MOD_ALIGNED}, {".m8n8", MOD_M8N8},
	{".x1", MOD_MATRICES, 1}, {".x2", MOD_MATRICES, 2}, {".x4", MOD_MATRICES, 4},
	{".trans", MOD_TRANSPOSED},

	{".shared", MOD_SHARED}, {".shared::cta", MOD_SHARED, 0, {0, 78}},
	{".global", MOD_GLOBAL}, {".local", MOD_LOCAL},
	{".const", MOD_CONST}, {".param", MOD_PARAM},
	{".param::entry", MOD_PARAM, 0, {0, 83}}, {".param::func", MOD_PARAM, 0, {0, 83}},
	{".lo", MOD_LO, LESS}, {".hi", MOD_HI, MORE}, {".wide", MOD_WIDE}, {".cc", MOD_CC},
	{".eq", MOD_COMPARE, EQUAL}, {".ne", MOD_COMPARE, LESS | MORE},
	{".lt", MOD_COMPARE, LESS}, {".le", MOD_COMPARE, LESS | EQUAL},
	{".gt", MOD_COMPARE, MORE}, {".ge", MOD_COMPARE, MORE | EQUAL},
	{".ls", MOD_OR_SAME, LESS | EQUAL}, {".hs", MOD_OR_SAME, MORE | EQUAL},
	{".equ", MOD_COMPARE, UNORDERED | EQUAL}, {".neu", MOD_COMPARE, UNORDERED | LESS | MORE},
	{".ltu", MOD_COMPARE, UNORDERED | LESS}, {".leu", MOD_COMPARE, UNORDERED | LESS | EQUAL},
	{".gtu", MOD_COMPARE, UNORDERED | MORE}, {".geu", MOD_COMPARE, UNORDERED | MORE | EQUAL},
	{".num", MOD_COMPARE, LESS | EQUAL | MORE}, {".nan", MOD_COMPARE, UNORDERED},
	{".weak", MOD_WEAK, 0, {70, 60}}, {".volatile", MOD_VOLATILE}, {".nc", MOD_NC},
	{".ca", MOD_CA}, {".cg", MOD_CACHE}, {".cs", MOD_CACHE}, {".lu", MOD_CACHE},
	{".cv", MOD_CACHE}, {".wb", MOD_CACHE}, {".wt", MOD_CACHE},
	{".L1::no_allocate", MOD_EVICT, 0, {70, 74}}, {".L1::evict_first", MOD_EVICT, 0, {70, 74}},
	{".L1::evict_last", MOD_EVICT, 0, {70, 74}}, {".L2::evict_first", MOD_EVICT, 0, {80, 74}},
	{".L2::evict_last", MOD_EVICT, 0, {80, 74}}, {".L2::evict_normal", MOD_EVICT, 0, {80, 74}},
	{".L2::64B", MOD_PREFETCH, 0, {75, 74}}, {".L2::128B", MOD_PREFETCH, 0, {75, 74}},
	{".L2::256B", MOD_PREFETCH, 0, {80, 74}}, {".L2::cache_hint", MOD_HINT, 0, {80, 74}},
	{".L1::evict_normal", MOD_EVICT, 0, {70, 74}}, {".L1::evict_unchanged", MOD_EVICT, 0, {70, 74}},
	{".L2::evict_unchanged", MOD_EVICT, 0, {80, 74}}, {".L1", MOD_LEVEL}, {".L2", MOD_LEVEL},
	{".cluster", MOD_CLUSTER, 0, {90, 78}}, {".shared::cluster", MOD_CLUSTER_SHARED, 0, {90, 78}},
	{".cta", MOD_CTA}, {".gl", MOD_GL}, {".gpu", MOD_GPU}, {".sys", MOD_SYS},
	{".relaxed", MOD_RELAXED, 0, {70, 60}}, {".acquire", MOD_ACQUIRE, 0, {70, 60}},
	{".release", MOD_RELEASE, 0, {70, 60}}, {".acq_rel", MOD_ACQ_REL, 0, {70, 60}},
	{".sc", MOD_SC},
	{".and", MOD_AND}, {".or", MOD_OR}, {".xor", MOD_XOR}, {".add", MOD_ADD},
	{".inc", MOD_INC}, {".dec", MOD_DEC}, {".min", MOD_MIN}, {".max", MOD_MAX},
	{".exch", MOD_EXCH}, {".cas", MOD_CAS},
	{".uni", MOD_UNI},
	{".popc", MOD_POPC}, {".idx", MOD_IDX}, {".bfly", MOD_BFLY}, {".up", MOD_UP},
	{".down", MOD_DOWN}, {".all", MOD_ALL}, {".any", MOD_ANY}, {".ballot", MOD_BALLOT},
	{".l", MOD_LEFT}, {".r", MOD_RIGHT}, {".wrap", MOD_WRAP}, {".clamp", MOD_CLAMP},
	{".shiftamt", MOD_SHIFTAMT},
	{".rn", MOD_RN}, {".rz", MOD_RZ}, {".rm", MOD_RM}, {".rp", MOD_RP}, {".rna", MOD_RNA},
	{".rni", MOD_RNI}, {".rzi", MOD_RZI}, {".rmi", MOD_RMI}, {".rpi", MOD_RPI},
	{".approx", MOD_APPROX}, {".full", MOD_FULL},
	{".ftz", MOD_FTZ}, {".noftz", MOD_NOFTZ}, {".sat", MOD_SAT}, {".satfinite", MOD_SATFINITE},
	{".relu", MOD_RELU, 0, {80, 70}},
	{".NaN", MOD_NAN, 0, {80, 70}}, {".xorsign", MOD_XORSIGN, 0, {86, 72}}, {".abs", MOD_ABS},
	{".finite", MOD_CLASS, CLASS_FINITE}, {".infinite", MOD_CLASS, CLASS_INFINITE},
	{".number", MOD_CLASS, CLASS_FINITE | CLASS_INFINITE}, {".notanumber", MOD_CLASS, CLASS_NAN},
	{".normal", MOD_CLASS, CLASS_NORMAL}, {".subnormal", MOD_CLASS, CLASS_SUBNORMAL},
	/* A mode of prmt is four selectors of the generic form, for c = 3, 2, 1 and 0. */
	{".f4e", MOD_PERMUTATION, 0x6543543243213210}, {".b4e", MOD_PERMUTATION, 0x0123701267015670},
	{".rc8", MOD_PERMUTATION, 0x3333222211110000}, {".ecl", MOD_PERMUTATION, 0x3333322232113210},
	{".ecr", MOD_PERMUTATION, 0x3210221011100000}, {".rc16", MOD_PERMUTATION, 0x3232101032321010},
	{".1d", MOD_RANK, 1}, {".2d", MOD_RANK, 2}, {".3d", MOD_RANK, 3}, {".4d", MOD_RANK, 4},
	{".5d", MOD_RANK, 5}, {".tile", MOD_TILE}, {".tensormap", MOD_TENSORMAP},
	{".mbarrier::complete_tx::bytes", MOD_COUNTS_BYTES}, {".bulk_group", MOD_BULK_GROUP},
	{".multicast::cluster", MOD_MULTICAST},
	{".v2", MOD_V2}, {".v4", MOD_V4}, {".v8", MOD_V8},
};
/* clang-format on */

const struct ptx_type_name *ptx_type_name(size_t number)
{
	return number < ARRAY_LENGTH(types) ? &types[number] : NULL;
}

const struct ptx_spelling *ptx_spelling(size_t number)
{
	return number < ARRAY_LENGTH(spellings) ? &spellings[number] : NULL;
}

struct ptx_type take_type(struct cursor *cursor)
{
	const struct token *token = cursor_peek(cursor);

	for (size_t i = 0; token->kind == TOKEN_DOTTED && i < ARRAY_LENGTH(types); i++)
		if (token->text[1] == types[i].text[1] && take_if(cursor, types[i].text))
			return types[i].type;
	return (struct ptx_type){KIND_NONE};
}

bool is_new_enough(const struct parser *parser, struct ptx_since since)
{
	const struct ptx_module *module = parser->module;

	return module->target >= since.target && module->version >= since.version &&
	       (!since.specific || (module->target == 90 && module->target_suffix == 'a'));
}

bool take_modifier(struct parser *parser, struct ptx_instruction *in)
{
	const struct token *token = cursor_take(&parser->cursor);

	for (const struct ptx_spelling *known = spellings;
	     known < spellings + ARRAY_LENGTH(spellings); known++) {
		if (token->text[1] != known->text[1] || !token_is(token, known->text) ||
		    in->modifiers >> known->modifier & 1)
			continue;
		in->too_new |= !is_new_enough(parser, known->since);
		in->modifiers |= (modifier_set)1 << known->modifier;
		in->variant |= known->variant;
		return true;
	}
	return false;
}
