/* Finds a fleet's hosts that left no record, or have fewer GPUs than hosts with the same model. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/number.h"
#include "compare/compare.h"

static struct comparison_finding *add_missing(struct comparison *comparison, const char *host,
					      const char *reason)
{
	struct comparison_finding *finding =
		finding_add(comparison, NULL, CODE_MISSING, "%s", reason);

	finding->host = text_copy(host);
	return finding;
}

/* The commonest number of GPUs. A tie goes to the larger, since GPUs only vanish. */
static uint64_t usual_count(const struct grouping *hosts, uint64_t most)
{
	uint64_t *votes = allocate(most + 1, sizeof(*votes));
	uint64_t usual = 0;

	LIST_EACH(const struct group, host, hosts->groups)
		votes[count_distinct(&host->members, key_uuid)]++;
	for (uint64_t count = 1; count <= most; count++)
		if (votes[count] > 0 && votes[count] >= votes[usual])
			usual = count;
	free(votes);
	return usual;
}

static void find_hosts_with_fewer_gpus(const struct group *model, struct comparison *comparison)
{
	struct grouping hosts = group_by(&model->members, key_host);
	const uint64_t usual = usual_count(&hosts, model->members.count);

	LIST_EACH(const struct group, host, hosts.groups) {
		const uint64_t count = count_distinct(&host->members, key_uuid);

		if (count >= usual)
			continue;

		char *reason = text_format("%" PRIu64 " GPU%s, where its peers have %" PRIu64,
					   count, plural(count), usual);

		add_missing(comparison, host->key, reason)->model = text_copy(model->key);
		free(reason);
	}
	grouping_free(&hosts);
}

/* Alone, a host that finds no GPU proves nothing; among hosts that have some, it has lost them. */
static void find_empty_hosts(const struct grouping *hosts, struct comparison *comparison)
{
	LIST_EACH(const struct group, host, hosts->groups)
		if (comparison->gpus > 0 && worst_summary(&host->members)->code == CODE_NO_GPU &&
		    count_distinct(&host->members, key_uuid) == 0)
			add_missing(comparison, host->key, "no GPU, where its peers have some");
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

/* node1 and node1.example.org are one host; node1.a.org and node1.b.org are two. */
static void find_hosts_without_records(const struct grouping *hosts, const text_list *expected,
				       struct comparison *comparison)
{
	struct name_index whole = {0};
	struct name_index shortened = {0};

	LIST_EACH(const struct group, host, hosts->groups) {
		add_host(&whole, host->key, false);
		add_host(&shortened, host->key, true);
	}
	LIST_EACH(char *const, name, *expected) {
		if (has_host(&whole, *name, false) || has_host(&whole, *name, true) ||
		    has_host(&shortened, *name, false))
			continue;
		add_missing(comparison, *name, "it left no record");
		add_host(&whole, *name, false);
	}
	name_index_free(&whole);
	name_index_free(&shortened);
}

void find_absent_hosts(const selection *all, const text_list *expected,
		       struct comparison *comparison)
{
	struct grouping models = group_by(all, key_model);
	struct grouping hosts = group_by(all, key_host);

	find_hosts_without_records(&hosts, expected, comparison);
	find_empty_hosts(&hosts, comparison);
	LIST_EACH(const struct group, model, models.groups)
		find_hosts_with_fewer_gpus(model, comparison);
	grouping_free(&models);
	grouping_free(&hosts);
}
