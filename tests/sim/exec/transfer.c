/* Loads, stores and atomics in every state space, and conversion between the spaces. */
#include <inttypes.h>
#include <string.h>

#include "warp.h"

/* Where shared and local memory appear among generic addresses. */
#define WINDOW_BYTES (UINT64_C(1) << 32)
#define SHARED_WINDOW (UINT64_C(1) << 40)
#define LOCAL_WINDOW (SHARED_WINDOW + WINDOW_BYTES)

enum latency_ns { SHARED_NS = 20, L2_NS = 150, DRAM_NS = 400, HOST_NS = 1000 };

/* One lane's access: to a region, or else to plain bytes at `address` from `base`. */
struct target {
	uint64_t space, address;
	struct region *region;
	uint8_t *base;
};

static uint64_t window(const struct block *block, uint64_t space)
{
	if (space == MOD(CONST) && block->launch->variables)
		return block->launch->variables->address;
	return space == MOD(SHARED) ? SHARED_WINDOW : space == MOD(LOCAL) ? LOCAL_WINDOW : 0;
}

static uint64_t generic_space(uint64_t address)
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
			block->recent = memory_find(block->memory, at->address, 1);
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

static uint64_t read_plain(const struct block *block, const struct target *at, uint32_t bytes)
{
	const struct gpu_settings *gpu = block->memory->gpu;
	uint64_t value = 0;

	memcpy(&value, at->base + at->address, bytes);
	for (size_t i = 0; at->space == MOD(SHARED) && i < gpu->fault_count; i++) {
		const struct fault *fault = &gpu->faults[i];
		const uint64_t bit = (fault->address - at->address) * 8 + fault->bit;

		if (fault->kind == FAULT_BAD_SHARED && fault->sm == block->sm && bit / 8 < bytes)
			value = with_bit(value, bit, fault->value);
	}
	return value;
}

static inline uint64_t read_value(struct block *block, const struct target *at, uint32_t bytes)
{
	if (!at->region)
		return read_plain(block, at, bytes);
	const uint64_t value = memory_load(block->memory, at->region, at->address, bytes);
	if (!block->load_flips || at->space != MOD(GLOBAL))
		return value;
	return value ^ (block->load_flips >> at->address % 8 * 8 & low_bits(UINT64_C(8) * bytes));
}

static inline void write_value(struct block *block, const struct target *at, uint32_t bytes,
			       uint64_t value)
{
	if (at->region)
		memory_store(block->memory, at->region, at->address, bytes, value);
	else
		memcpy(at->base + at->address, &value, bytes);
}

/* A warp waits once for all its lanes. `fills` is the L2's count from before the access. */
static void wait_for_data(struct block *block, const struct target *last, uint64_t fills)
{
	struct memory *memory = block->memory;

	if (!last->region)
		memory->traffic.serial_ns += SHARED_NS;
	else if (last->region->host)
		memory->traffic.serial_ns += HOST_NS;
	else
		memory->traffic.serial_ns += memory->cache.fills == fills ? L2_NS : DRAM_NS;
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

	EACH_LANE(lane, uniform ? 1 : lanes)
	{
		if (!locate(warp, in, lane, &at))
			return;
		for (uint32_t i = 0; i < in->output_count; i++, at.address += bytes)
			values[i][lane] = extend(read_value(block, &at, bytes), in->type);
	}
	for (uint32_t i = 0; i < in->output_count; i++) {
		for (size_t lane = 1; uniform && lane < LANES; lane++)
			values[i][lane] = values[i][0];
		warp_write(warp, in, i, values[i], lanes);
	}
	if (!uniform)
		wait_for_data(block, &at, fills);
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

static uint64_t updated(const struct instruction *in, uint64_t old, uint64_t b, uint64_t c)
{
	const uint64_t how = in->modifiers;

	if (how & (MOD(MIN) | MOD(MAX))) {
		const bool below =
			in->type.kind == KIND_SIGNED
				? (int64_t)extend(old, in->type) < (int64_t)extend(b, in->type)
				: old < b;
		return below == !(how & MOD(MAX)) ? old : b;
	}
	if (how & LOGIC)
		return how & MOD(AND) ? old & b : how & MOD(OR) ? old | b : old ^ b;
	if (how & MOD(INC))
		return old >= b ? 0 : old + 1;
	if (how & MOD(DEC))
		return old == 0 || old > b ? b : old - 1;
	if (how & MOD(CAS))
		return old == b ? c : old;
	return how & MOD(EXCH) ? b : old + b;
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
		write_value(block, &at, bytes, updated(in, old[lane], b[lane], c[lane]));
	}
	if (in->output_count) {
		warp_write(warp, in, 0, old, lanes);
		wait_for_data(block, &at, fills);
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
#define LOAD_HINTS (HINTS | MOD(NC) | MOD(PREFETCH))
#define COHERENT (MOD(GLOBAL) | MOD(SHARED))
#define ATOMIC(name, types, operands, operations) \
	{name, types, operands, .execute = atomic, .one_of = (operations), \
	 .allows = COHERENT | MOD(SCOPE)}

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
	ATOMIC("atom", U32 | S32 | U64, "das", MOD(ADD)),
	ATOMIC("atom", U32, "das", MOD(INC) | MOD(DEC)),
	ATOMIC("atom", LONG_INTEGERS, "das", MOD(MIN) | MOD(MAX)),
	ATOMIC("atom", B32 | B64, "das", LOGIC | MOD(EXCH)),
	ATOMIC("atom", B32 | B64, "dass", MOD(CAS)),
	ATOMIC("red", U32 | S32 | U64, "as", MOD(ADD)),
	ATOMIC("red", U32, "as", MOD(INC) | MOD(DEC)),
	ATOMIC("red", LONG_INTEGERS, "as", MOD(MIN) | MOD(MAX)),
	ATOMIC("red", B32 | B64, "as", LOGIC),
	{"cvta", U64, "dm", .execute = convert_address, .one_of = SPACES & ~MOD(PARAM),
	 .allows = MOD(TO)},
	{"createpolicy", B64, "df", no_policy, .needs = MOD(FRACTIONAL) | MOD(EVICT)},
	{NULL},
};
/* clang-format on */
