/*
 * Judges a fleet's hosts: those that left no record, have fewer GPUs than hosts with the same
 * model, or had a problem that is of no one card.
 */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/number.h"
#include "compare/findings.h"
#include "compare/fleet/fleet.h"
#include "compare/lost_gpus.h"

static struct comparison_finding *add_missing(struct comparison *comparison, const char *host,
					      const char *reason)
{
	struct comparison_finding *finding =
		finding_add(comparison, NULL, CODE_MISSING, "%s", reason);

	finding->host = text_copy(host);
	return finding;
}

/* Cards that took turns in one slot count once. */
static const char *key_slot(const struct summary *gpu)
{
	return text_or(gpu->pci, gpu->uuid);
}

/* The commonest number of GPUs. A tie goes to the larger, since GPUs only vanish. */
static uint64_t usual_count(const struct grouping *hosts, uint64_t most)
{
	uint64_t *votes = allocate(most + 1, sizeof(*votes));
	uint64_t usual = 0;

	LIST_EACH(const struct group, host, hosts->groups)
		votes[count_distinct(&host->members, key_slot)]++;
	for (uint64_t count = 1; count <= most; count++)
		if (votes[count] > 0 && votes[count] >= votes[usual])
			usual = count;
	free(votes);
	return usual;
}

/* A card that MIG has split goes by its slice's name, but still fills a slot of its host. */
static uint64_t count_split_cards(const struct group *host, const char *model)
{
	selection slices = {0};

	EACH_SUMMARY(gpu, host->members)
		if (gpu->is_slice && !text_equal(gpu->model, model))
			*LIST_ADD(slices) = gpu;

	const uint64_t count = count_distinct(&slices, key_slot);

	free(slices.items);
	return count;
}

static void find_hosts_with_fewer_gpus(const struct group *model, const struct grouping *all_hosts,
				       struct comparison *comparison)
{
	struct grouping hosts = group_by(&model->members, key_host);
	const uint64_t usual = usual_count(&hosts, model->members.count);

	LIST_EACH(const struct group, host, hosts.groups) {
		const uint64_t count =
			count_distinct(&host->members, key_slot) +
			count_split_cards(group_find(all_hosts, host->key), model->key);

		if (count >= usual)
			continue;

		char *reason = text_format("%" PRIu64 " GPU%s, where its peers have %" PRIu64,
					   count, plural(count), usual);

		add_missing(comparison, host->key, reason)->model = text_copy(model->key);
		free(reason);
	}
	grouping_free(&hosts);
}

/* Host names have no case. The short name ends before the first dot. */
static char *host_key(const char *name, bool shortened)
{
	char *key = text_format("%.*s", (int)strcspn(name, shortened ? "." : ""), name);

	for (char *letter = key; *letter; letter++)
		*letter = (char)tolower((unsigned char)*letter);
	return key;
}

static void add_host(struct name_index *index, const char *name, bool shortened)
{
	char *key = host_key(name, shortened);

	(void)name_index_add(index, key);
	free(key);
}

static bool has_host(const struct name_index *index, const char *name, bool shortened)
{
	char *key = host_key(name, shortened);
	const bool found = name_index_find(index, key) != UNKNOWN;

	free(key);
	return found;
}

struct host_names {
	struct name_index whole;
	struct name_index shortened;
};

static void add_name(struct host_names *names, const char *name)
{
	add_host(&names->whole, name, false);
	add_host(&names->shortened, name, true);
}

/* node1 and node1.example.org are one host; node1.a.org and node1.b.org are two. */
static bool has_name(const struct host_names *names, const char *name)
{
	return has_host(&names->whole, name, false) || has_host(&names->whole, name, true) ||
	       has_host(&names->shortened, name, false);
}

static void names_free(struct host_names *names)
{
	name_index_free(&names->whole);
	name_index_free(&names->shortened);
}

static void find_hosts_without_records(const struct grouping *hosts, const text_list *expected,
				       struct comparison *comparison)
{
	struct host_names known = {0};

	LIST_EACH(const struct group, host, hosts->groups)
		add_name(&known, host->key);
	LIST_EACH(char *const, name, *expected) {
		if (has_name(&known, *name))
			continue;
		add_missing(comparison, *name, "it left no record");
		add_host(&known.whole, *name, false);
	}
	names_free(&known);
}

static bool clears(const struct scan *later, const struct scan *scan, const struct summary *problem)
{
	bool has_tested = false;

	EACH_SUMMARY(gpu, later->gpus)
		has_tested |= is_finished_test(gpu);
	if (!has_tested || !is_surely_later(later->run, problem) ||
	    problem->code == CODE_WRONG_DATA)
		return false;
	if (problem->code == CODE_MISSING)
		return later->gpus.count > scan->gpus.count;
	return code_verdict(problem->code) == VERDICT_INCONCLUSIVE ||
	       (scan_is_whole(later) && text_equal(later->run->command, problem->command));
}

/* The latest of each code, unless a later run has cleared it. */
static void add_own_problems(const scan_list *scans, struct comparison *comparison)
{
	bool is_judged[CODE_COUNT] = {false};

	for (uint64_t at = scans->count; at-- > 0;)
		EACH_SUMMARY(problem, scans->items[at].problems) {
			bool is_open = problem->code != CODE_NONE && !is_judged[problem->code];

			for (uint64_t later = at + 1; is_open && later < scans->count; later++)
				is_open = !clears(&scans->items[later], &scans->items[at], problem);
			is_judged[problem->code] = true;
			if (is_open)
				finding_add(comparison, problem, problem->code, "%s",
					    problem->reason);
		}
}

/* Alone, a host that finds no GPU proves nothing; among hosts that have some, it has lost them. */
static void judge_host_without_cards(const scan_list *scans, const char *name, bool is_expected,
				     struct comparison *comparison)
{
	const struct scan *whole = latest_whole_scan(scans);
	char *stale = reason_if_stale(comparison, scans->items[scans->count - 1].run);

	if (comparison->gpus > 0 && whole && whole->gpus.count == 0)
		add_missing(comparison, name, "no GPU, where its peers have some");
	if (stale && is_expected)
		finding_add(comparison, NULL, CODE_STALE, "%s", stale)->host = text_copy(name);
	free(stale);
}

void add_faults_left_in_hosts(const fleet_cards *cards, struct comparison *comparison)
{
	struct name_index named = {0};

	LIST_EACH(const struct fleet_card, card, *cards)
		EACH_SUMMARY(run, card->runs)
			LIST_EACH(const struct symptom, symptom, run->symptoms)
				if (stays_with_host(card, run, symptom) &&
				    name_index_is_first(&named, run->host))
					finding_add(
						comparison, NULL, symptom->code,
						"%s (on %s, with a card that has since been "
						"removed); "
						"wrong data counts until that record is removed",
						symptom->reason, date_label(run->started).text)
						->host = text_copy(run->host);
	name_index_free(&named);
}

void judge_hosts(const struct grouping *hosts, const fleet_cards *cards, const text_list *expected,
		 struct comparison *comparison)
{
	struct host_names expected_names = {0};
	struct name_index with_cards = {0};
	selection installed = {0};

	LIST_EACH(char *const, name, *expected)
		add_name(&expected_names, *name);
	LIST_EACH(const struct fleet_card, card, *cards) {
		if (card->presence != CARD_IS_REPLACED && card_latest(card)->host)
			(void)name_index_add(&with_cards, card_latest(card)->host);
		if (card->presence == CARD_IS_PRESENT)
			*LIST_ADD(installed) = card_latest(card);
	}
	LIST_EACH(const struct group, host, hosts->groups) {
		const scan_list scans = scans_of(&host->members);
		const struct scan *whole = latest_whole_scan(&scans);

		add_own_problems(&scans, comparison);
		if (name_index_find(&with_cards, host->key) == UNKNOWN)
			judge_host_without_cards(&scans, host->key,
						 has_name(&expected_names, host->key), comparison);
		/* A slot whose card has moved on may have been filled since, for all we know. */
		else if (whole)
			selection_extend(&installed, &whole->gpus);
		scans_free(&scans);
	}
	find_hosts_without_records(hosts, expected, comparison);

	struct grouping models = group_by(&installed, key_model);
	struct grouping by_host = group_by(&installed, key_host);

	LIST_EACH(const struct group, model, models.groups)
		find_hosts_with_fewer_gpus(model, &by_host, comparison);
	grouping_free(&by_host);
	grouping_free(&models);
	free(installed.items);
	name_index_free(&with_cards);
	names_free(&expected_names);
}
