/*
 * Asynchronous copies, which here are complete at once, and the barriers in shared memory. Such a
 * barrier's word holds the arrivals that are pending, those that a phase expects, the bytes that
 * are pending, and the phase.
 */
#include "interpreter/execute/access.h"
#include "interpreter/instructions/forms.h"

enum {
	COUNT_BITS = 20,
	BYTES_SHIFT = 40,
	BYTES_BITS = 21,
	PHASE_BIT = 63,
	WORD = 4,
	MOST_WORDS = 4
};

static uint64_t bytes_to_read(const struct ptx_warp *warp, const struct ptx_instruction *in,
			      uint32_t lane)
{
	const uint64_t size = warp_read(warp, in->inputs[2])[lane];

	if (in->input_count - !!(in->modifiers & MOD(HINT)) < 4)
		return size;
	const uint64_t given = warp_read(warp, in->inputs[3])[lane];
	if (in->modifiers & MOD(IGNORE))
		return given ? 0 : size;
	return smaller(given, size);
}

/* Lanes that read only a part do so byte by byte, since the rest need not exist. */
static bool read_parts(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes,
		       struct ptx_row words[])
{
	struct access_request request;
	struct ptx_row byte;

	for (uint32_t at = 0; lanes; at++) {
		request_open(&request, warp, in, lanes);
		request_second(&request, warp);
		request.access.element_bytes = 1;
		for (size_t lane = 0; lane < LANES; lane++)
			request.addresses[lane] += at;
		if (!request_load(warp, &request, &byte))
			return false;
		EACH_LANE(lane, lanes)
		{
			words[at / WORD].lane[lane] |= byte.lane[lane] << at % WORD * 8;
			if (bytes_to_read(warp, in, lane) == at + 1)
				lanes &= ~(UINT32_C(1) << lane);
		}
	}
	return true;
}

static void copy(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	const uint64_t size = warp_read(warp, in->inputs[2])[0];
	struct access_request source, target;
	struct ptx_row words[MOST_WORDS] = {0};
	uint32_t whole = 0, partial = 0;

	if (size != 4 && size != 8 && size != 16) {
		ptx_stop_at(warp, in, first_lane(lanes), PTX_ILLEGAL,
			    "a copy has 4, 8 or 16 bytes");
		return;
	}
	EACH_LANE(lane, lanes)
	{
		const uint64_t bytes = bytes_to_read(warp, in, lane);

		*(bytes == size ? &whole : &partial) |= (uint32_t)(bytes != 0) << lane;
	}
	request_open(&source, warp, in, whole);
	request_second(&source, warp);
	request_open(&target, warp, in, lanes);
	source.access.element_bytes = target.access.element_bytes = WORD;
	source.access.count = target.access.count = (uint32_t)size / WORD;
	for (size_t i = 0; i < MOST_WORDS; i++)
		target.access.values[i] = words[i].lane;
	if (request_load(warp, &source, words) && read_parts(warp, in, partial, words))
		request_store(warp, &target);
}

/* A phase is complete when no arrival and no byte is pending. Bytes may come before they are due.
 */
static uint64_t barrier_after(uint64_t old, uint64_t arrivals, uint64_t drops, uint64_t more_bytes)
{
	const uint64_t expected = ((old >> COUNT_BITS) - drops) & low_bits(COUNT_BITS);
	const uint64_t pending = (old - arrivals) & low_bits(COUNT_BITS);
	const uint64_t bytes = ((old >> BYTES_SHIFT) + more_bytes) & low_bits(BYTES_BITS);
	const bool is_complete = !pending && !bytes;

	return ((old >> PHASE_BIT) ^ is_complete) << PHASE_BIT | bytes << BYTES_SHIFT |
	       expected << COUNT_BITS | (is_complete ? expected : pending);
}

uint32_t ptx_barrier_parity(const struct ptx_block *block, uint64_t offset)
{
	return (uint32_t)(element_read(block->shared + offset, sizeof(uint64_t)) >> PHASE_BIT);
}

static void initialise(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	const uint64_t *counts = warp_read(warp, in->inputs[1]);
	struct access_request request;
	uint64_t words[LANES];

	for (size_t lane = 0; lane < LANES; lane++)
		words[lane] = (counts[lane] & low_bits(COUNT_BITS)) * ((1 << COUNT_BITS) + 1);
	request_open(&request, warp, in, lanes);
	request.access.values[0] = words;
	request_store(warp, &request);
}

/* A copy's arrival first adds one to those pending, unless it is .noinc. */
static uint64_t after_arrival(const struct ptx_warp *warp, const struct ptx_access *access,
			      uint32_t element, uint64_t old)
{
	const struct ptx_instruction *in = access->in;
	const uint64_t operand = warp_read(warp, in->inputs[1])[first_lane(access->lanes)];
	uint64_t count = in->modifiers & MOD(MBARRIER) ? !!(in->modifiers & MOD(NOINC))
						       : !!(in->modifiers & ARRIVALS);
	uint64_t bytes = 0;

	(void)element;
	if (in->modifiers & (MOD(EXPECT_TX) | MOD(COMPLETE_TX)))
		bytes = in->modifiers & MOD(EXPECT_TX) ? operand : -operand;
	else if (in->input_count > 1)
		count = operand;
	return barrier_after(old, count, in->modifiers & MOD(ARRIVE_DROP) ? count : 0, bytes);
}

static uint64_t after_bytes(const struct ptx_warp *warp, const struct ptx_access *access,
			    uint32_t element, uint64_t old)
{
	(void)warp;
	return barrier_after(old, 0, 0, -access->terms[element].lane[first_lane(access->lanes)]);
}

bool barrier_count_bytes(struct ptx_warp *warp, struct access_request *request, uint64_t bytes)
{
	struct ptx_row count, old;

	count.lane[first_lane(request->access.lanes)] = bytes;
	request->access.purpose = FOR_BYTE_COUNT;
	request->access.element_bytes = sizeof(uint64_t);
	request->access.count = 1;
	request->access.terms = &count;
	const bool ok = request_update(warp, request, after_bytes, &old);
	request->access.terms = NULL;
	return ok;
}

static void arrive(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	struct access_request request;
	struct ptx_row old;

	request_open(&request, warp, in, lanes);
	if (request_update(warp, &request, after_arrival, &old) && in->output_count)
		warp_write(warp, in, 0, old.lane, lanes);
}

static void test_phase(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	const uint64_t *awaited = warp_read(warp, in->inputs[1]);
	const uint32_t bit = in->modifiers & MOD(PARITY) ? 0 : PHASE_BIT;
	struct access_request request;
	struct ptx_row words = {0};

	request_open(&request, warp, in, lanes);
	if (!request_load(warp, &request, &words))
		return;
	for (size_t lane = 0; lane < LANES; lane++)
		words.lane[lane] = words.lane[lane] >> PHASE_BIT ^ awaited[lane] >> bit;
	warp_write(warp, in, 0, words.lane, lanes);
	if (lanes & ~true_lanes(warp->registers[in->outputs[0]].lane))
		warp_give_way(warp);
}

/* clang-format off */
LANEWISE(pending_count, a & low_bits(COUNT_BITS))

#define AMPERE .since = {80, 70}
#define COPY(operands, more) \
	{"cp", UNTYPED, operands, .execute = copy, .one_of = MOD(CA) | MOD(CACHE), \
	 .needs = MOD(ASYNC) | MOD(SHARED) | MOD(GLOBAL) | (more), .allows = MOD(PREFETCH), AMPERE}
#define MBARRIER(operands, function, ...) {"mbarrier", B64, operands, .execute = function, __VA_ARGS__}
#define NEAR (MOD(SHARED) | MOD(CTA) | MOD(CLUSTER))
#define FAR (NEAR | MOD(CLUSTER_SHARED))
#define WAIT(operands, ...) \
	MBARRIER(operands, test_phase, .allows = NEAR | MOD(ACQUIRE) | MOD(RELAXED), __VA_ARGS__)

const struct ptx_form async_forms[] = {
	COPY("aAi?z", 0),
	COPY("aAi?zQ", MOD(HINT)),
	{"cp", UNTYPED, "", .execute = do_nothing, .needs = MOD(ASYNC),
	 .one_of = MOD(COMMIT) | MOD(WAIT_ALL), AMPERE},
	{"cp", UNTYPED, "i", .execute = do_nothing, .needs = MOD(ASYNC) | MOD(WAIT), AMPERE},
	{"cp", B64, "a", .execute = arrive, .needs = MOD(ASYNC) | MOD(MBARRIER) | MOD(ARRIVE),
	 .allows = MOD(NOINC) | MOD(SHARED), AMPERE},
	MBARRIER("au", initialise, .needs = MOD(INIT), .allows = MOD(SHARED), AMPERE),
	MBARRIER("a", do_nothing, .needs = MOD(INVAL), .allows = MOD(SHARED), AMPERE),
	MBARRIER("Na?u", arrive, .one_of = ARRIVALS, .allows = FAR | MOD(RELEASE) | MOD(RELAXED), AMPERE),
	MBARRIER("Nau", arrive, .one_of = ARRIVALS, .needs = MOD(EXPECT_TX),
		 .allows = FAR | MOD(RELEASE) | MOD(RELAXED), .since = {90, 80}),
	MBARRIER("au", arrive, .one_of = MOD(EXPECT_TX) | MOD(COMPLETE_TX), .allows = FAR | MOD(RELAXED),
		 .since = {90, 80}),
	MBARRIER("Nau", arrive, .one_of = ARRIVALS, .needs = MOD(NO_COMPLETE),
		 .allows = MOD(SHARED) | MOD(RELEASE) | MOD(CTA), AMPERE),
	WAIT("PaQ", .needs = MOD(TEST_WAIT), AMPERE),
	WAIT("Pau", .needs = MOD(TEST_WAIT) | MOD(PARITY), .since = {80, 71}),
	WAIT("PaQ?u", .needs = MOD(TRY_WAIT), .since = {90, 78}),
	WAIT("Pau?u", .needs = MOD(TRY_WAIT) | MOD(PARITY), .since = {90, 78}),
	{"mbarrier", B64, "ns", pending_count, .needs = MOD(PENDING_COUNT), AMPERE},
	{NULL},
};
/* clang-format on */
