/* Notes hardware, such as multiprocessors or PCIe lanes, that a GPU has less of than it should. */
#include "compare/lost_parts.h"

#include <math.h>

#include "base/units.h"

/* A row has a part's name, its reading in a run's summary, and the code for having less of it. */
static const struct part {
	const char *name;
	enum condition condition;
	enum code code;
	bool is_size;
	bool is_fixed; /* by the design, whatever the host, the driver and the settings */
} parts[] = {
	{"multiprocessors", CONDITION_MULTIPROCESSORS, CODE_MISSING, .is_fixed = true},
	{"L2 cache", CONDITION_L2_BYTES, CODE_MISSING, .is_size = true, .is_fixed = true},
	{"bits of the memory bus", CONDITION_BUS_BITS, CODE_MISSING, .is_fixed = true},
	{"memory", CONDITION_MEMORY_BYTES, CODE_MISSING, .is_size = true},
	{"NVLinks up", CONDITION_NVLINKS_UP, CODE_MISSING},
	/* Another slot, or saving power, also makes these less. */
	{"PCIe lanes", CONDITION_LINK_WIDTH, CODE_UNCLEAR},
	{"PCIe generation", CONDITION_LINK_GENERATION, CODE_UNCLEAR},
};

/* Shares of the memory. One channel of twelve, the least that a card can lose, is 8%. */
#define SAME_DRIVER_SLACK 0.03
#define OTHER_DRIVER_SLACK 0.07
#define ECC_SLACK 0.125

/* The run with the least of the part, or any run if none knows it. */
static const struct summary *run_with_least(const selection *runs, const struct part *part)
{
	const struct summary *least = runs->items[0];

	EACH_SUMMARY(run, *runs)
		if (isnan(least->conditions[part->condition]) ||
		    run->conditions[part->condition] < least->conditions[part->condition])
			least = run;
	return least;
}

/* Each driver keeps another amount for itself, and GDDR holds its ECC bits in the same memory. */
static double memory_slack(const struct summary *before, const struct summary *after)
{
	return (text_equal(before->driver, after->driver) ? SAME_DRIVER_SLACK
							  : OTHER_DRIVER_SLACK) +
	       (after->conditions[CONDITION_ECC] > before->conditions[CONDITION_ECC] ? ECC_SLACK
										     : 0);
}

static bool timed_the_host_link(const struct summary *run)
{
	LIST_EACH(const struct rate, rate, run->rates)
		if (rate->reach == REACH_LINK)
			return true;
	return false;
}

static bool has_less(const struct part *part, const struct summary *run,
		     const struct summary *other)
{
	const double slack =
		part->condition == CONDITION_MEMORY_BYTES ? memory_slack(other, run) : 0;

	/* A link may rest at a lower generation until data moves. */
	if (part->condition == CONDITION_LINK_GENERATION && !timed_the_host_link(run))
		return false;
	return run->conditions[part->condition] < (1 - slack) * other->conditions[part->condition];
}

static struct label amount_label(const struct part *part, const struct summary *run)
{
	const double amount = run->conditions[part->condition];

	return part->is_size ? size_label((uint64_t)fmin(amount, 0x1p63))
			     : real_label(amount, 0, "");
}

static void note_if_less(const struct part *part, const struct summary *run,
			 const struct summary *other, note_list *notes)
{
	const bool is_one_card = text_equal(run->uuid, other->uuid);

	/* One name may cover several designs, and hosts differ in their links. */
	const bool is_certain =
		is_one_card || (part->is_fixed && text_equal(run->device_id, other->device_id));

	if (has_less(part, run, other))
		notes_join(notes, is_certain ? part->code : CODE_UNCLEAR, "%s: %s, where %s %s",
			   part->name, amount_label(part, run).text,
			   is_one_card ? "it had" : "another of its model has",
			   amount_label(part, other).text);
}

static bool had_access(const selection *runs, const char *uuid, enum answer answer)
{
	EACH_SUMMARY(run, *runs)
		LIST_EACH(const struct peer, peer, run->peers)
			if (peer->has_access == answer && text_equal(peer->uuid, uuid))
				return true;
	return false;
}

static void note_lost_peer(const selection *before, const selection *after, note_list *notes)
{
	EACH_SUMMARY(run, *after)
		LIST_EACH(const struct peer, peer, run->peers)
			if (peer->has_access == ANSWER_NO &&
			    had_access(before, peer->uuid, ANSWER_YES) &&
			    !had_access(before, peer->uuid, ANSWER_NO)) {
				notes_join(notes, CODE_MISSING, "it has lost peer access to %s",
					   peer->uuid);
				return;
			}
}

void note_lost_parts(const selection *before, const selection *after, note_list *notes)
{
	for (const struct part *part = parts; part < parts + ARRAY_LENGTH(parts); part++)
		note_if_less(part, run_with_least(after, part), run_with_least(before, part),
			     notes);
	note_lost_peer(before, after, notes);
}

void note_less_hardware(const struct summary *peer, const struct summary *run, note_list *notes)
{
	for (const struct part *part = parts; part < parts + ARRAY_LENGTH(parts); part++)
		if (part->is_fixed)
			note_if_less(part, run, peer, notes);
}

bool has_more_hardware(const struct summary *run, const struct summary *other)
{
	for (const struct part *part = parts; part < parts + ARRAY_LENGTH(parts); part++)
		if (part->is_fixed && has_less(part, other, run))
			return true;
	return false;
}
