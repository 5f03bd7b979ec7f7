/* Keeps one card's slow NVLinks from making every card of its host seem slow. */
#include "compare/fleet/link_blame.h"

struct host_links {
	struct name_index uuids; /* numbered like the cards */
	struct link_blame *blames;
};

/* NULL if no run timed its links. */
static const struct summary *latest_with_links(const struct fleet_card *card)
{
	const struct summary *found = NULL;

	EACH_SUMMARY(run, card->runs)
		found = run->slowest_peer ? run : found;
	return found;
}

/* NULL for a card of another model. */
static struct link_blame *blame_of(const struct host_links *links, const char *uuid)
{
	const uint64_t number = name_index_find(&links->uuids, uuid);

	return number == UNKNOWN ? NULL : &links->blames[number];
}

static bool is_at_fault(const struct link_blame *blame)
{
	return blame && (blame->is_slow_itself || blame->slow_links_to_it != CODE_NONE);
}

/* Where only some transfer methods are slow, the record does not say on which link. */
static bool is_explained(const struct host_links *links, const struct summary *run,
			 const struct link_blame *own)
{
	if (own->slow_link != CODE_NONE)
		return is_at_fault(blame_of(links, run->slowest_peer));
	LIST_EACH(const struct peer, peer, run->peers)
		if (is_at_fault(blame_of(links, peer->uuid)))
			return true;
	return false;
}

static void count_sender(const struct host_links *links, const struct summary *run, enum code code)
{
	struct link_blame *receiver = blame_of(links, run->slowest_peer);

	if (receiver && ++receiver->slow_senders > 1 &&
	    2 * receiver->slow_senders > run->peers.count)
		receiver->slow_links_to_it = code;
}

void blame_links(const fleet_cards *cards, struct link_blame *blames)
{
	struct host_links links = {.blames = blames};

	LIST_EACH(const struct fleet_card, card, *cards)
		(void)name_index_add(&links.uuids, card_latest(card)->uuid);
	for (uint64_t i = 0; i < cards->count; i++) {
		const struct summary *run = latest_with_links(&cards->items[i]);

		if (run && blames[i].slow_link != CODE_NONE && !blames[i].is_slow_itself)
			count_sender(&links, run, blames[i].slow_link);
	}
	for (uint64_t i = 0; i < cards->count; i++) {
		const struct summary *run = latest_with_links(&cards->items[i]);

		blames[i].slowest_peer = run ? run->slowest_peer : NULL;
		blames[i].is_excused =
			run && !is_at_fault(&blames[i]) && is_explained(&links, run, &blames[i]);
	}
	name_index_free(&links.uuids);
}
