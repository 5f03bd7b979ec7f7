/* A card's rates to its peers are those of its slowest link, which has another card at its end. */
#ifndef COMPARE_FLEET_LINK_BLAME_H
#define COMPARE_FLEET_LINK_BLAME_H

#include "compare/fleet/fleet.h"

struct link_blame {
	bool is_slow_itself; /* in a rate that no one other card can lower */
	enum code slow_link; /* what its slowest link deserves, by its best transfer method */

	/* These are filled in by blame_links(). */
	const char *slowest_peer;
	uint64_t slow_senders; /* cards that are sound themselves, and have a slow link to it */
	enum code slow_links_to_it; /* their code, if they are most other cards of its host */
	bool is_excused;	    /* another card of its host explains its slow links */
};

/* There is one `blames` for each card. */
void blame_links(const fleet_cards *cards, struct link_blame *blames);

#endif
