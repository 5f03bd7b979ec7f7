/* Notes the cards whose driver, VBIOS or ECC setting differs from most others of their model. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/fleet/fleet.h"

static const char *key_driver(const struct summary *run)
{
	return run->driver;
}

static const char *key_ecc(const struct summary *run)
{
	const double ecc = run->conditions[CONDITION_ECC];

	return isnan(ecc) ? NULL : ecc > 0 ? "on" : "off";
}

static const struct setting {
	const char *name;
	summary_key *key;
} settings[] = {{"driver", key_driver}, {"VBIOS", key_vbios}, {"ECC", key_ecc}};

/* The latest run that has the setting, or else the latest of all. */
static const struct summary *latest_with(const struct fleet_card *card, summary_key *key)
{
	const struct summary *found = card_latest(card);

	EACH_SUMMARY(run, card->runs)
		found = key(run) ? run : found;
	return found;
}

/* A tie goes to the later version, or to "on". */
static const struct group *commonest(const struct grouping *values)
{
	const struct group *best = NULL;

	LIST_EACH(const struct group, value, values->groups)
		if (!best || value->members.count > best->members.count ||
		    (value->members.count == best->members.count &&
		     strverscmp(value->key, best->key) > 0))
			best = value;
	return best;
}

static void judge_setting(fleet_cards *cards, const struct setting *setting)
{
	selection runs = {0};

	LIST_EACH(const struct fleet_card, card, *cards)
		if (card->presence != CARD_IS_REPLACED)
			*LIST_ADD(runs) = latest_with(card, setting->key);

	struct grouping values = group_by(&runs, setting->key);
	const struct group *usual = commonest(&values);

	LIST_EACH(struct fleet_card, card, *cards) {
		const struct summary *run = latest_with(card, setting->key);
		const char *value = setting->key(run);

		if (!usual || text_equal(value, usual->key) || card->presence == CARD_IS_REPLACED)
			continue;
		if (value)
			notes_join(&card->notes, CODE_DRIFT,
				   "%s %s, where %" PRIu64 " of %" PRIu64 " have %s", setting->name,
				   value, usual->members.count, runs.count, usual->key);
		else if (2 * usual->members.count >= runs.count &&
			 run->verdict < VERDICT_INCONCLUSIVE)
			notes_join(&card->notes, CODE_UNWATCHED, "its %s is not known",
				   setting->name);
	}
	grouping_free(&values);
	free(runs.items);
}

void judge_fleet_drift(fleet_cards *cards)
{
	for (size_t i = 0; i < ARRAY_LENGTH(settings); i++)
		judge_setting(cards, &settings[i]);
}
