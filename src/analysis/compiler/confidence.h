/*
 * The controls that must hold before a compiler is blamed for a wrong result. All commands use
 * this one function, so that none is more lenient than another. See doc/faults.md.
 */
#ifndef ANALYSIS_COMPILER_CONFIDENCE_H
#define ANALYSIS_COMPILER_CONFIDENCE_H

#include "record/record.h"

/* What our own tests say of a card on which other code went wrong. */
enum card_status {
	CARD_UNCHECKED, /* the tests did not finish, or were themselves miscompiled */
	CARD_CLEARED,
	CARD_SUSPECT, /* the tests failed, in a way that a compiler could cause too */
	CARD_FAULTY,
};

enum confidence { CONFIDENCE_NONE, CONFIDENCE_PROBABLE, CONFIDENCE_CERTAIN };

static inline enum confidence confidence_in_miscompile(struct compiler_controls controls,
						       enum card_status card)
{
	if (card != CARD_CLEARED)
		return CONFIDENCE_NONE;
	if (controls.follows_build)
		return CONFIDENCE_CERTAIN;
	return controls.uniform ? CONFIDENCE_PROBABLE : CONFIDENCE_NONE;
}

#endif
