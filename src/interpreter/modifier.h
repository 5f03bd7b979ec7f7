/* The dotted words of an opcode, other than its types. */
#ifndef INTERPRETER_MODIFIER_H
#define INTERPRETER_MODIFIER_H

#include "interpreter/type.h"

/* clang-format off */
enum ptx_modifier {
	MOD_GLOBAL, MOD_SHARED, MOD_LOCAL, MOD_CONST, MOD_PARAM, MOD_TO,
	MOD_VOLATILE, MOD_NC, MOD_CA, MOD_CACHE, MOD_EVICT, MOD_PREFETCH, MOD_HINT, MOD_FRACTIONAL,
	MOD_V2, MOD_V4, MOD_LO, MOD_HI, MOD_WIDE, MOD_COMPARE, MOD_OR_SAME,
	MOD_AND, MOD_OR, MOD_XOR, MOD_ADD, MOD_INC, MOD_DEC, MOD_MIN, MOD_MAX, MOD_EXCH, MOD_CAS,
	MOD_LEFT, MOD_RIGHT, MOD_WRAP, MOD_CLAMP, MOD_SHIFTAMT, MOD_PERMUTATION, MOD_CC,
	MOD_RN, MOD_RZ, MOD_RM, MOD_RP, MOD_RNA, MOD_RNI, MOD_RZI, MOD_RMI, MOD_RPI,
	MOD_FTZ, MOD_NOFTZ, MOD_SAT, MOD_SATFINITE, MOD_RELU, MOD_APPROX, MOD_FULL,
	MOD_NAN, MOD_XORSIGN, MOD_ABS, MOD_CLASS,
	MOD_UNI, MOD_SYNC, MOD_ALIGNED, MOD_WARP, MOD_RED, MOD_POPC,
	MOD_IDX, MOD_BFLY, MOD_UP, MOD_DOWN, MOD_ALL, MOD_ANY, MOD_BALLOT,
	MOD_CTA, MOD_GL, MOD_GPU, MOD_SYS,
	MOD_RELAXED, MOD_ACQUIRE, MOD_RELEASE, MOD_ACQ_REL, MOD_SC,
	MOD_FENCE, MOD_COMMIT, MOD_WAIT, MOD_PROXY, MOD_ASYNC,
	MOD_V8, MOD_WEAK, MOD_CLUSTER, MOD_CLUSTER_SHARED, MOD_LEVEL, MOD_DEPENDENCY, MOD_WAIT_ALL,
	MOD_MBARRIER, MOD_INIT, MOD_INVAL, MOD_ARRIVE, MOD_ARRIVE_DROP, MOD_NO_COMPLETE, MOD_NOINC,
	MOD_TEST_WAIT, MOD_TRY_WAIT, MOD_PARITY, MOD_PENDING_COUNT,
	MOD_M8N8, MOD_MATRICES, MOD_TRANSPOSED,
	MOD_EXPECT_TX, MOD_COMPLETE_TX, MOD_COUNTS_BYTES, MOD_BULK_GROUP, MOD_RANK, MOD_TILE,
	MOD_MULTICAST, MOD_TENSORMAP,
	/* Not spelled out: a mov with a vector on one side; a copy that may ignore its source. */
	MOD_PACK, MOD_UNPACK, MOD_IGNORE,
};
/* clang-format on */

__extension__ typedef unsigned __int128 modifier_set;

#define MOD(name) ((modifier_set)1 << MOD_##name)
#define SPACES (MOD(GLOBAL) | MOD(SHARED) | MOD(LOCAL) | MOD(CONST) | MOD(PARAM))
#define ANY_SPACE (SPACES | MOD(CLUSTER_SHARED))
#define ANY_SHARED (MOD(SHARED) | MOD(CLUSTER_SHARED))
#define COHERENT (MOD(GLOBAL) | ANY_SHARED)
#define MODULE_SPACES (MOD(GLOBAL) | MOD(CONST))
#define VECTORS (MOD(V2) | MOD(V4) | MOD(V8))
#define LOGIC (MOD(AND) | MOD(OR) | MOD(XOR))
#define COMBINING (MOD(ADD) | MOD(MIN) | MOD(MAX) | MOD(INC) | MOD(DEC) | LOGIC)
#define TRIMMED (MOD(FTZ) | MOD(SAT))
#define ARRIVALS (MOD(ARRIVE) | MOD(ARRIVE_DROP))
#define DIRECTED (MOD(RZ) | MOD(RM) | MOD(RP))
#define ROUNDED (MOD(RN) | DIRECTED)
#define TO_INTEGER (MOD(RNI) | MOD(RZI) | MOD(RMI) | MOD(RPI))
#define SCOPES (MOD(CTA) | MOD(CLUSTER) | MOD(GPU) | MOD(SYS))
#define ORDERINGS (MOD(RELAXED) | MOD(ACQUIRE) | MOD(RELEASE) | MOD(ACQ_REL))

/* The variant of a comparison is the set of outcomes for which it holds; of a testp, of classes. */
enum ptx_outcome { LESS = 1, EQUAL = 2, MORE = 4, UNORDERED = 8 };
enum ptx_float_class { CLASS_SUBNORMAL = 1, CLASS_NORMAL = 2, CLASS_INFINITE = 4, CLASS_NAN = 8 };

/* The oldest .target and .version that have something, as 80 and 74 for sm_80 and 7.4. */
struct ptx_since {
	uint32_t target, version;
	bool specific; /* only sm_90a has it */
};

struct ptx_spelling {
	const char *text;
	enum ptx_modifier modifier;
	uint64_t variant;
	struct ptx_since since;
};

/* Every modifier's words, for the numbers 0, 1, ... until NULL. */
const struct ptx_spelling *ptx_spelling(size_t number);

#endif
