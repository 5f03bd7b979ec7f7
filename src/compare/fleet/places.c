/*
 * Says where each card of a fleet is now. That is the host of its latest run, unless a later run of
 * that host shows the card to be replaced or gone.
 */
#include <stdlib.h>

#include "base/number.h"
#include "compare/fleet/fleet.h"
#include "compare/lost_gpus.h"

/* No machine gets all new cards this soon, so such records are of machines that share a name. */
enum { QUICKEST_REPLACEMENT_SECONDS = 600 };

struct locator {
	fleet_cards *cards;
	struct name_index uuids; /* numbered like the cards */
	struct grouping lost;	 /* by UUID: the last run of a card before each loss */
};

/* One host, seen from its latest run backwards. */
struct later_runs {
	const struct scan *whole; /* the latest that shows all its GPUs */
	struct grouping present;  /* the GPUs of that run, by UUID */
	const struct scan *next;  /* the earliest that shows all its GPUs */
	uint64_t most_gpus;	  /* in any of its runs */
	struct name_index slots;
	selection occupants; /* the latest in each slot, numbered like the slots */
};

static bool shares_a_card(const struct scan *scan, const struct grouping *others)
{
	EACH_SUMMARY(gpu, scan->gpus)
		if (group_find(others, gpu->uuid))
			return true;
	return false;
}

static bool was_lost(const struct locator *locator, const struct summary *gpu)
{
	const struct group *losses = group_find(&locator->lost, gpu->uuid);

	if (losses)
		EACH_SUMMARY(before, losses->members)
			if (text_equal(before->host, gpu->host))
				return true;
	return false;
}

static const struct summary *occupant_of(const struct later_runs *later, const char *pci)
{
	const uint64_t slot = pci ? name_index_find(&later->slots, pci) : UNKNOWN;

	return slot < later->occupants.count ? later->occupants.items[slot] : NULL;
}

/* A slice has the serial of its card. */
static bool is_split_anew(const struct summary *gpu, const struct summary *occupant)
{
	return (gpu->is_slice || occupant->is_slice) && gpu->serial &&
	       text_equal(gpu->serial, occupant->serial);
}

static enum presence presence_of(const struct locator *locator, const struct summary *gpu,
				 const struct later_runs *later, bool is_one_machine)
{
	const struct summary *occupant = occupant_of(later, gpu->pci);

	if (occupant && is_split_anew(gpu, occupant))
		return is_surely_later(occupant, gpu) ? CARD_IS_RENAMED : CARD_IS_PRESENT;
	if (occupant)
		return seconds_between(gpu, occupant) >=
				       (is_one_machine ? 0 : QUICKEST_REPLACEMENT_SECONDS)
			       ? CARD_IS_REPLACED
			       : CARD_IS_PRESENT;
	if (later->whole && later->whole->gpus.count < later->most_gpus && was_lost(locator, gpu))
		return CARD_IS_GONE;
	return is_one_machine && !gpu->is_misdated ? CARD_IS_REPLACED : CARD_IS_PRESENT;
}

/*
 * A run under CUDA_VISIBLE_DEVICES numbers its GPUs from 0, and a lost GPU's number passes to the
 * next. Either would point at another card. `others` are numbered as the host numbers them now.
 */
static uint64_t index_among(const selection *others, const struct summary *gpu)
{
	bool is_taken = false;

	EACH_SUMMARY(other, *others) {
		if (other->uuid && is_same_slot(other, gpu) && !other->is_narrowed)
			return other->index;
		is_taken |= other->index == gpu->index && !is_same_slot(other, gpu);
	}
	return is_taken ? UNKNOWN : gpu->index;
}

static const struct summary *first_run_without(const struct later_runs *later,
					       const struct summary *gpu)
{
	const struct summary *occupant = occupant_of(later, gpu->pci);

	return later->next ? later->next->run : occupant ? occupant : gpu;
}

static void add_later_run(struct later_runs *later, const struct scan *scan)
{
	/* The slices of a split card share its slot, and a run may be given any one of them. */
	EACH_SUMMARY(gpu, scan->gpus)
		if (gpu->pci && (gpu->device_id || !gpu->is_narrowed) &&
		    name_index_is_first(&later->slots, gpu->pci))
			*LIST_ADD(later->occupants) = gpu;
	if (scan_is_whole(scan))
		later->next = scan;
	if (!later->whole && scan_is_whole(scan)) {
		later->whole = scan;
		later->present = group_by(&scan->gpus, key_uuid);
	}
}

static void locate_cards_of_host(const struct locator *locator, const selection *host)
{
	const scan_list scans = scans_of(host);
	const struct scan *whole = latest_whole_scan(&scans);
	struct later_runs later = {0};

	LIST_EACH(const struct scan, scan, scans)
		later.most_gpus = larger(later.most_gpus, scan->gpus.count);
	for (uint64_t i = scans.count; i-- > 0;) {
		const struct scan *scan = &scans.items[i];
		const bool is_one_machine = shares_a_card(scan, &later.present);

		EACH_SUMMARY(gpu, scan->gpus) {
			struct fleet_card *card =
				&locator->cards->items[name_index_find(&locator->uuids, gpu->uuid)];

			if (gpu != card_latest(card))
				continue;
			card->presence = presence_of(locator, gpu, &later, is_one_machine);
			card->host_latest =
				(later.whole ? later.whole : &scans.items[scans.count - 1])->run;
			if (gpu->is_narrowed || card->presence == CARD_IS_GONE)
				card->index = index_among(whole ? &whole->gpus : host, gpu);
			if (card->presence == CARD_IS_REPLACED)
				card->seconds_away = seconds_between(first_run_without(&later, gpu),
								     card->host_latest);
		}
		add_later_run(&later, scan);
	}
	grouping_free(&later.present);
	name_index_free(&later.slots);
	free(later.occupants.items);
	scans_free(&scans);
}

void locate_cards(fleet_cards *cards, const selection *all, const struct grouping *hosts)
{
	const loss_list losses = find_lost_gpus(all);
	struct locator locator = {cards};
	selection lost = {0};

	LIST_EACH(struct fleet_card, card, *cards) {
		(void)name_index_add(&locator.uuids, card_latest(card)->uuid);
		card->index = card_latest(card)->index;
	}
	LIST_EACH(const struct loss, loss, losses)
		*LIST_ADD(lost) = loss->gpu;
	locator.lost = group_by(&lost, key_uuid);
	LIST_EACH(const struct group, host, hosts->groups)
		locate_cards_of_host(&locator, &host->members);
	grouping_free(&locator.lost);
	name_index_free(&locator.uuids);
	free(lost.items);
	free(losses.items);
}
