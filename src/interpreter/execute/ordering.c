/* What the memory model makes of an access or a fence. */
#include <string.h>

#include "interpreter/memory.h"

static enum ptx_ordering default_ordering(const struct ptx_instruction *in)
{
	const char *name = in->form->name ? in->form->name : "";

	if (in->form->effect == EFFECT_FENCE)
		return strcmp(name, "membar") == 0 ? PTX_SEQUENTIAL : PTX_ACQ_REL;
	if (in->modifiers & ARRIVALS && in->role == ROLE_MEMORY)
		return PTX_RELEASE;
	if (tests_mbarrier(in))
		return PTX_ACQUIRE;
	if (in->modifiers & (MOD(EXPECT_TX) | MOD(COMPLETE_TX)) ||
	    (is_bulk(in) && in->form->one_of))
		return PTX_RELAXED;
	return strcmp(name, "atom") == 0 || strcmp(name, "red") == 0 ? PTX_RELAXED : PTX_WEAK;
}

enum ptx_ordering ptx_ordering_of(const struct ptx_instruction *in)
{
	static const struct {
		modifier_set modifier;
		enum ptx_ordering ordering;
	} named[] = {
		{MOD(VOLATILE), PTX_VOLATILE}, {MOD(RELAXED), PTX_RELAXED},
		{MOD(ACQUIRE), PTX_ACQUIRE},   {MOD(RELEASE), PTX_RELEASE},
		{MOD(ACQ_REL), PTX_ACQ_REL},   {MOD(SC), PTX_SEQUENTIAL},
	};

	for (size_t i = 0; i < ARRAY_LENGTH(named); i++)
		if (in->modifiers & named[i].modifier)
			return named[i].ordering;
	return default_ordering(in);
}

enum ptx_scope ptx_scope_of(const struct ptx_instruction *in)
{
	const modifier_set modifiers = in->modifiers;

	if (modifiers & (MOD(SYS) | MOD(VOLATILE)))
		return PTX_SYSTEM;
	if (modifiers & MOD(CLUSTER))
		return PTX_CLUSTER;
	if (modifiers & (MOD(CTA) | ARRIVALS) || tests_mbarrier(in))
		return PTX_CTA;
	return ptx_ordering_of(in) == PTX_WEAK ? PTX_THREAD : PTX_GPU;
}
