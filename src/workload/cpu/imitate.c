#include "workload/cpu/imitate.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "workload/cpu/chains.h"
#include "workload/replay/rounding.h"

enum { MOST_RUNS = 128 };

/* A run in which some chains of one family go wrong, in every thread and every time. */
struct imitation {
	const struct imitation_request *request;
	const struct family *family;
	unsigned int alternative;
	chain_list chains; /* borrowed */
	bool *is_link;	   /* for each instruction */
	uint64_t runs;
};

struct imitating_block {
	const struct imitation *imitation;
	struct traced_instruction seen[][MOST_LINKS]; /* for each thread and chain */
};

static uint64_t state_bytes(const struct imitation *imitation)
{
	const struct dim3 block = imitation->request->launch.launch->block;

	return sizeof(struct imitating_block) + dim3_count(block) * imitation->chains.count *
							MOST_LINKS *
							sizeof(struct traced_instruction);
}

static void *start_block(void *context, struct ptx_block *block)
{
	struct imitating_block *state = allocate(1, state_bytes(context));

	(void)block;
	state->imitation = context;
	return state;
}

static void end_block(void *state, struct ptx_block *block)
{
	(void)block;
	free(state);
}

static uint64_t mistake_of(const struct imitation *imitation, struct kernel_chain *chain,
			   const struct traced_instruction *seen)
{
	for (unsigned int i = 0; i < chain->length; i++) {
		if (!seen[i].reached)
			return seen[chain->length - 1].result;
		chain->match.links[i].seen = seen[i];
	}
	chain->match.alternative = imitation->alternative;
	return imitation->family->mistake(&chain->match);
}

enum moment { BEFORE_RUNNING, AFTER_RUNNING, WHEN_SKIPPED };

static void note_values(struct traced_instruction *seen, const struct ptx_warp *warp,
			const struct ptx_instruction *in, uint32_t lane, enum moment moment)
{
	seen->reached = true;
	seen->ran = moment != WHEN_SKIPPED;
	seen->result = warp_read(warp, link_result(in))[lane];
	if (moment != AFTER_RUNNING)
		seen->replaced = seen->result;
	for (uint32_t i = 0; moment != AFTER_RUNNING && i < PROGRAM_MOST_SOURCES; i++)
		seen->sources[i] = i < in->input_count ? warp_read(warp, in->inputs[i])[lane] : 0;
}

static void follow_links(struct imitating_block *state, struct ptx_warp *warp,
			 const struct ptx_instruction *in, uint32_t lane, enum moment moment)
{
	const struct imitation *imitation = state->imitation;
	const struct ptx_register *result =
		&warp->block->launch->kernel->registers.items[link_result(in)];

	for (uint64_t c = 0; c < imitation->chains.count; c++) {
		struct kernel_chain *chain = imitation->chains.items[c];
		struct traced_instruction *seen =
			state->seen[(warp->index * LANES + lane) * imitation->chains.count + c];

		for (unsigned int i = 0; i < chain->length; i++)
			if (chain->links[i]->number == in->number)
				note_values(&seen[i], warp, in, lane, moment);
		if (moment != BEFORE_RUNNING &&
		    chain->links[chain->length - 1]->number == in->number)
			warp->registers[link_result(in)].lane[lane] =
				mistake_of(imitation, chain, seen) & low_bits(result->type.bits);
	}
}

static void before(void *context, struct ptx_warp *warp, const struct ptx_instruction *in,
		   uint32_t lanes)
{
	struct imitating_block *state = context;

	EACH_LANE(lane, state->imitation->is_link[in->number] ? warp->active : 0)
	{
		follow_links(state, warp, in, lane,
			     lanes >> lane & 1 ? BEFORE_RUNNING : WHEN_SKIPPED);
	}
}

static void after(void *context, struct ptx_warp *warp, const struct ptx_instruction *in,
		  uint32_t lanes)
{
	struct imitating_block *state = context;

	EACH_LANE(lane, state->imitation->is_link[in->number] ? lanes : 0)
	{
		follow_links(state, warp, in, lane, AFTER_RUNNING);
	}
}

enum imitated { STAYS_RIGHT, GIVES_OTHER_VALUE, GIVES_WRONG_VALUE };

static enum imitated judge_output(const struct cpu_launch *cpu, const struct wrong_output *wrong)
{
	const uint64_t offset = wrong->mismatch->offset;
	const char *chunk = cpu_chunk(cpu, wrong->region, offset / CHUNK_BYTES);

	if (!chunk || offset % CHUNK_BYTES + wrong->value.bytes > CHUNK_BYTES)
		return GIVES_OTHER_VALUE;

	const uint64_t bits = bits_from(chunk + offset % CHUNK_BYTES, wrong->value.bytes);

	if (bits == wrong->mismatch->expected)
		return STAYS_RIGHT;
	return is_wrong_value(wrong, bits) ? GIVES_WRONG_VALUE : GIVES_OTHER_VALUE;
}

static enum imitated imitate(struct imitation *imitation, chain_list chains)
{
	const struct imitation_request *request = imitation->request;
	const uint64_t number = number_in_grid(request->wrong->block, request->launch.launch->grid);
	struct cpu_launch cpu;

	if (chains.count == 0 || ++imitation->runs > MOST_RUNS || clock_now() > request->deadline)
		return STAYS_RIGHT;
	imitation->chains = chains;
	imitation->is_link = allocate(request->flow->kernel->code.count, sizeof(bool));
	LIST_EACH(struct kernel_chain *const, chain, chains)
		for (unsigned int i = 0; i < (*chain)->length; i++)
			imitation->is_link[(*chain)->links[i]->number] = true;

	const struct ptx_observer observer = {.context = imitation,
					      .block_bytes = state_bytes(imitation),
					      .start_block = start_block,
					      .end_block = end_block,
					      .before = before,
					      .after = after};
	const enum imitated result =
		cpu_launch_observe(&cpu, &request->launch, request->needs_grid ? NULL : &number,
				   &observer, request->error)
			? judge_output(&cpu, request->wrong)
			: GIVES_OTHER_VALUE;

	cpu_launch_free(&cpu);
	free(imitation->is_link);
	return result;
}

static bool has_suspect(const struct kernel_chain *chain, const struct ptx_instruction *suspect)
{
	for (unsigned int i = 0; suspect && i < chain->length; i++)
		if (chain->links[i]->start == suspect->start)
			return true;
	return !suspect;
}

/*
 * A compiler may get all chains wrong, as in an unrolled loop, or only one. Where it takes several
 * to give the value, this returns the first that changes it.
 */
static const struct kernel_chain *explaining_chain(struct imitation *imitation, chain_list chains)
{
	const struct ptx_instruction *suspect = imitation->request->suspect;
	const struct kernel_chain *found = NULL;
	bool any_suspect = false;

	LIST_EACH(struct kernel_chain *const, chain, chains)
		any_suspect |= has_suspect(*chain, suspect);

	const enum imitated together = any_suspect ? imitate(imitation, chains) : STAYS_RIGHT;

	for (uint64_t i = 0; together != STAYS_RIGHT && !found && i < chains.count; i++) {
		if (!has_suspect(chains.items[i], suspect))
			continue;

		const enum imitated alone = imitate(imitation, (chain_list){&chains.items[i], 1});

		if (alone == GIVES_WRONG_VALUE ||
		    (together == GIVES_WRONG_VALUE && (suspect || alone == GIVES_OTHER_VALUE)))
			found = chains.items[i];
	}
	return found;
}

static bool family_gives_value(struct imitation *imitation, const struct opcode *opcodes,
			       instruction_list *links)
{
	const struct imitation_request *request = imitation->request;
	chain_list chains = chains_of(request->flow, opcodes, imitation->family,
				      request->suspect ? request->suspect->number : 0);
	const struct kernel_chain *found = NULL;

	for (imitation->alternative = 0;
	     !found && imitation->alternative <= imitation->family->alternatives;
	     imitation->alternative++)
		found = explaining_chain(imitation, chains);
	for (unsigned int i = 0; found && i < found->length; i++)
		add_statement(links, found->links[i]);
	chains_free(&chains);
	return found != NULL;
}

const char *family_by_imitation(const struct imitation_request *request, instruction_list *chain)
{
	const struct wrong_output *wrong = request->wrong;

	/* A value that is nearly right would be explained by a mistake that changes nothing much.
	 */
	if (!wrong->store || is_wrong_value(wrong, wrong->mismatch->expected))
		return NULL;

	struct opcode *opcodes = opcodes_of(request->flow->kernel);
	struct imitation imitation = {request};
	instruction_list links = {0};
	const char *name = NULL;
	uint64_t explaining = 0;

	while ((imitation.family = family_after(imitation.family))) {
		if (family_breaks_compiler(imitation.family) ||
		    imitation.family->mistake == any_value ||
		    !family_gives_value(&imitation, opcodes, &links))
			continue;
		name = imitation.family->name;
		explaining++;
	}
	for (uint64_t i = 0; explaining == 1 && i < links.count; i++)
		add_statement(chain, links.items[i]);
	free((void *)links.items);
	free(opcodes);
	return explaining == 1 ? name : NULL;
}
