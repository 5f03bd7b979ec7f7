/* Loads, stores and atomics in every state space, and conversion between the spaces. */
#include <inttypes.h>
#include <string.h>

#include "integer.h"
#include "real.h"

/* Where shared and local memory appear among generic addresses. */
#define WINDOW_BYTES (UINT64_C(1) << 32)
#define SHARED_WINDOW (UINT64_C(1) << 40)
#define LOCAL_WINDOW (SHARED_WINDOW + WINDOW_BYTES)

enum latency_ns { SHARED_NS = 20, L2_NS = 150, DRAM_NS = 400, HOST_NS = 1000 };

/* One lane's access: to a region, or else to plain bytes at `address` from `base`. */
struct target {
	modifier_set space;
	uint64_t address;
	struct region *region;
	uint8_t *base;
};

static uint64_t window(const struct block *block, modifier_set space)
{
	if (space == MOD(CONST) && block->launch->variables)
		return block->launch->variables->address;
	return space == MOD(SHARED) ? SHARED_WINDOW : space == MOD(LOCAL) ? LOCAL_WINDOW : 0;
}

static modifier_set generic_space(uint64_t address)
{
	if (address - SHARED_WINDOW < WINDOW_BYTES)
		return MOD(SHARED);
	return address - LOCAL_WINDOW < WINDOW_BYTES ? MOD(LOCAL) : MOD(GLOBAL);
}

static bool find_bytes(struct warp *warp, uint32_t lane, struct target *at, uint64_t bytes)
{
	struct block *block = warp->block;
	const struct kernel *kernel = block->launch->kernel;
	uint64_t size = kernel->parameter_bytes;

	if (at->space & (MOD(GLOBAL) | MOD(CONST))) {
		at->address += window(block, at->space);
		if (!region_holds(block->recent, at->address, bytes))
			block->recent = memory_reach(block->memory, at->address);
		at->region = block->recent;
		return region_holds(at->region, at->address, bytes) &&
		       (at->region->mapped || !at->region->host);
	}
	at->base = block->launch->parameters;
	if (at->space == MOD(SHARED)) {
		at->base = block->shared;
		size = block->shared_bytes;
		block->memory->traffic.shared_bytes += bytes;
	} else if (at->space == MOD(LOCAL)) {
		at->base = warp->local + lane * kernel->local_bytes;
		size = kernel->local_bytes;
	}
	return bytes <= size && at->address <= size - bytes;
}

static bool locate_anywhere(struct warp *warp, const struct instruction *in, uint32_t lane,
			    struct target *at)
{
	const uint32_t bytes = in->type.bits / 8 * vector_length(in);
	const uint64_t address = warp_read(warp, in->inputs[0])[lane] + in->offset;

	*at = (struct target){.space = in->modifiers & SPACES, .address = address};
	if (!at->space) {
		at->space = generic_space(address);
		at->address -= window(warp->block, at->space);
	} else if (at->space != MOD(GLOBAL)) {
		at->address %=
			WINDOW_BYTES; /* the small spaces have 32-bit addresses, which wrap */
	}
	const bool aligned = (address & (bytes - 1)) == 0;
	if (aligned && find_bytes(warp, lane, at, bytes))
		return true;
	warp_fail(warp, in, aligned ? DRIVER_ILLEGAL_ADDRESS : DRIVER_MISALIGNED_ADDRESS,
		  "%s access of %u bytes at %#" PRIx64 " by lane %u",
		  aligned ? "out-of-bounds" : "misaligned", bytes, address, lane);
	return false;
}

/* Nearly every access is a good one to the same device memory as the last. */
static inline bool locate(struct warp *warp, const struct instruction *in, uint32_t lane,
			  struct target *at)
{
	const uint64_t address = warp_read(warp, in->inputs[0])[lane] + in->offset;
	struct region *recent = warp->block->recent;
	const uint32_t bytes = in->type.bits / 8 * vector_length(in);

	if (!(in->modifiers & MOD(GLOBAL)) || address & (bytes - 1) ||
	    !region_holds(recent, address, bytes) || recent->host)
		return locate_anywhere(warp, in, lane, at);
	*at = (struct target){MOD(GLOBAL), address, recent};
	return true;
}

uint64_t with_stuck_bits(const struct block *block, enum fault_kind kind, uint64_t address,
			 uint32_t bytes, uint64_t value)
{
	const struct gpu_settings *gpu = block->memory->gpu;

	for (size_t i = 0; i < gpu->fault_count; i++) {
		const struct fault *fault = &gpu->faults[i];
		const uint64_t bit = (fault->address - address) * 8 + fault->bit;

		if (fault->kind == kind && fault->sm == block->sm && bit / 8 < bytes)
			value = with_bit(value, bit, fault->value);
	}
	return value;
}

uint64_t shared_read(const struct block *block, uint64_t address, uint32_t bytes)
{
	uint64_t value = 0;

	memcpy(&value, block->shared + address, bytes);
	return with_stuck_bits(block, FAULT_BAD_SHARED, address, bytes, value);
}

static uint64_t read_plain(const struct block *block, const struct target *at, uint32_t bytes)
{
	uint64_t value = 0;

	if (at->space == MOD(SHARED))
		return shared_read(block, at->address, bytes);
	memcpy(&value, at->base + at->address, bytes);
	return value;
}

static inline uint64_t read_value(struct block *block, const struct target *at, uint32_t bytes)
{
	if (!at->region)
		return read_plain(block, at, bytes);
	if (at->space == MOD(GLOBAL))
		return global_read(block, at->region, at->address, bytes);
	return memory_load(block->memory, at->region, at->address, bytes);
}

static inline void write_value(struct block *block, const struct target *at, uint32_t bytes,
			       uint64_t value)
{
	if (at->region) {
		l1_note_write(&block->l1, at->address);
		memory_store(block->memory, at->region, at->address, bytes, value);
		return;
	}
	memcpy(at->base + at->address, &value, bytes);
	if (block->unfenced && at->space == MOD(SHARED))
		block->unfenced[at->address / PROXY_BYTES] = true;
}

/* A warp waits once for all its lanes. `fills` is the L2's count from before the access. */
static void wait_for_data(struct warp *warp, const struct target *last, uint64_t fills)
{
	const struct memory *memory = warp->block->memory;

	if (!last->region)
		warp->spent.latency_ns += SHARED_NS;
	else if (last->region->host || region_is_peers(memory, last->region))
		warp->spent.latency_ns += HOST_NS;
	else
		warp->spent.latency_ns += memory->cache.fills == fills ? L2_NS : DRAM_NS;
}

/* The simulated L2 has no priorities, so only the address counts. */
static void check_line(struct warp *warp, const struct instruction *in, uint32_t lanes)
{
	EACH_LANE(lane, lanes)
	{
		const uint64_t address = warp_read(warp, in->inputs[0])[lane] + in->offset;
		struct target at = {.space = MOD(GLOBAL), .address = address};

		if (address % 128 != 0 || !find_bytes(warp, lane, &at, 1)) {
			warp_fail(warp, in, DRIVER_ILLEGAL_ADDRESS, "no line starts at %#" PRIx64,
				  address);
			return;
		}
	}
}

/* Loads in a row from one address register are on their way together, as on a real card. */
static bool shares_wait(const struct warp *warp, const struct instruction *in)
{
	return in > warp->block->launch->kernel->code && in[-1].form == in->form &&
	       in[-1].inputs[0] == in->inputs[0] && in[-1].outputs[0] != in->inputs[0];
}

static void load(struct warp *warp, const struct instruction *in, uint32_t lanes)
{
	struct block *block = warp->block;
	const uint64_t fills = block->memory->cache.fills;
	const uint32_t bytes = in->type.bits / 8;
	/* Every thread loads the kernel's parameters, so it pays to do that once per warp. */
	const bool uniform = in->modifiers & MOD(PARAM) && in->inputs[0] & CONSTANT;
	uint64_t values[MAX_OUTPUTS][LANES];
	struct target at = {0};
	bool in_l1 = false;

	if (in->modifiers & MOD(CA))
		l1_begin_load(&block->l1);
	EACH_LANE(lane, uniform ? 1 : lanes)
	{
		if (!locate(warp, in, lane, &at))
			return;
		in_l1 = in->modifiers & MOD(CA) && at.space == MOD(GLOBAL) && !at.region->host;
		for (uint32_t i = 0; i < in->output_count; i++, at.address += bytes)
			values[i][lane] =
				extend(in_l1 ? l1_read(block, at.region, at.address, bytes)
					     : read_value(block, &at, bytes),
				       in->type);
	}
	for (uint32_t i = 0; i < in->output_count; i++) {
		for (size_t lane = 1; uniform && lane < LANES; lane++)
			values[i][lane] = values[i][0];
		warp_write(warp, in, i, values[i], lanes);
	}
	if (uniform || shares_wait(warp, in))
		return;
	if (in_l1 && !block->l1.missed)
		warp->spent.latency_ns += SHARED_NS;
	else
		wait_for_data(warp, &at, fills);
}

static void store(struct warp *warp, const struct instruction *in, uint32_t lanes)
{
	const uint32_t bytes = in->type.bits / 8, length = vector_length(in);
	struct target at;

	EACH_LANE(lane, lanes)
	{
		if (!locate(warp, in, lane, &at))
			return;
		for (uint32_t i = 1; i <= length; i++, at.address += bytes)
			write_value(warp->block, &at, bytes, warp_read(warp, in->inputs[i])[lane]);
	}
}

static uint64_t real_sum(struct type type, uint64_t old, uint64_t b, bool in_global)
{
	const uint64_t rows[][LANES] = {{old}, {b}};
	struct instruction add = {.type = type, .input_count = 2};
	uint64_t sum[LANES];

	/* The adder beside the L2 has no subnormal singles. */
	add.modifiers = type.id == F32 && in_global ? MOD(FTZ) : 0;
	real_add(sum, (const uint64_t *const[]){rows[0], rows[1]}, &add);
	return sum[0];
}

static void atomic(struct warp *warp, const struct instruction *in, uint32_t lanes)
{
	struct block *block = warp->block;
	const uint64_t fills = block->memory->cache.fills;
	const uint64_t *b = warp_read(warp, in->inputs[1]), *c = warp_read(warp, in->inputs[2]);
	const uint32_t bytes = in->type.bits / 8;
	uint64_t old[LANES];
	struct target at = {0};

	EACH_LANE(lane, lanes)
	{
		if (!locate(warp, in, lane, &at))
			return;
		if (at.space == MOD(LOCAL)) {
			warp_fail(warp, in, DRIVER_INVALID_ADDRESS_SPACE, "atomic on local memory");
			return;
		}
		old[lane] = at.region ? memory_peek(block->memory, at.region, at.address, bytes)
				      : read_plain(block, &at, bytes);
		write_value(block, &at, bytes,
			    in->type.kind == KIND_FLOAT
				    ? real_sum(in->type, old[lane], b[lane], at.region != NULL)
				    : integer_combine(in, old[lane], b[lane], c[lane]));
	}
	if (in->output_count) {
		warp_write(warp, in, 0, old, lanes);
		wait_for_data(warp, &at, fills);
	}
}

static void convert_address(struct warp *warp, const struct instruction *in, uint32_t lanes)
{
	const uint64_t *addresses = warp_read(warp, in->inputs[0]);
	const uint64_t start = window(warp->block, in->modifiers & SPACES);
	const uint64_t shift = in->modifiers & MOD(TO) ? -start : start;
	uint64_t result[LANES];

	for (size_t lane = 0; lane < LANES; lane++)
		result[lane] = addresses[lane] + shift;
	warp_write(warp, in, 0, result, lanes);
}

/* clang-format off */
LANEWISE(no_policy, 0)

#define WRITABLE (MOD(GLOBAL) | MOD(SHARED) | MOD(LOCAL) | MOD(PARAM))
#define HINTS (MOD(CACHE) | MOD(EVICT))
#define LOAD_HINTS (HINTS | MOD(CA) | MOD(NC) | MOD(PREFETCH))
#define COHERENT (MOD(GLOBAL) | MOD(SHARED))
#define ORDERED (COHERENT | SCOPES | ORDERINGS)
#define ATOMIC(name, types, operands, operations, ...) \
	{name, types, operands, .execute = atomic, .one_of = (operations), __VA_ARGS__}
/* These are older than the scopes. */
#define FIRST_ATOMIC(...) \
	ATOMIC(__VA_ARGS__, .allows = COHERENT), ATOMIC(__VA_ARGS__, .allows = ORDERED, .since = {60, 50})
/* A red is an atom without a result. */
#define UPDATE(types, operations) \
	FIRST_ATOMIC("atom", types, "das", operations), FIRST_ATOMIC("red", types, "as", operations)
#define LATER_SUM(types, ...) \
	ATOMIC("atom", types, "das", MOD(ADD), .allows = ORDERED, __VA_ARGS__), \
	ATOMIC("red", types, "as", MOD(ADD), .allows = ORDERED, __VA_ARGS__)

const struct form memory_forms[] = {
	{"ld", VALUES | BYTES, "Da", .execute = load, .allows = SPACES | VECTORS | LOAD_HINTS},
	{"ld", VALUES | BYTES, "Da", .execute = load, .needs = MOD(VOLATILE),
	 .allows = COHERENT | VECTORS | MOD(PREFETCH)},
	{"ld", VALUES | BYTES, "DaQ", .execute = load, .needs = MOD(HINT),
	 .allows = MOD(GLOBAL) | VECTORS | LOAD_HINTS},
	{"st", VALUES | BYTES, "aS", .execute = store, .allows = WRITABLE | VECTORS | HINTS},
	{"st", VALUES | BYTES, "aS", .execute = store, .needs = MOD(VOLATILE),
	 .allows = COHERENT | VECTORS},
	{"st", VALUES | BYTES, "aSQ", .execute = store, .needs = MOD(HINT),
	 .allows = MOD(GLOBAL) | VECTORS | HINTS},
	{"ld", VALUES | BYTES, "Da", .execute = load, .one_of = MOD(RELAXED) | MOD(ACQUIRE),
	 .other_of = SCOPES, .allows = COHERENT | VECTORS},
	{"st", VALUES | BYTES, "aS", .execute = store, .one_of = MOD(RELAXED) | MOD(RELEASE),
	 .other_of = SCOPES, .allows = COHERENT | VECTORS},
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
	{"cvta", U64, "dm", .execute = convert_address, .one_of = SPACES & ~MOD(PARAM),
	 .allows = MOD(TO)},
	{"createpolicy", B64, "df", no_policy, .needs = MOD(FRACTIONAL) | MOD(EVICT)},
	{"applypriority", UNTYPED, "ai", .execute = check_line, .needs = MOD(GLOBAL) | MOD(EVICT)},
	{NULL},
};
/* clang-format on */
