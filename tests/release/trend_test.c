/* Seeded years of whole fleets. It prints the tables of doc/statistics.md. */
#include <inttypes.h>
#include <stdio.h>

#include "support/fleet_year.h"
#include "support/suite.h"

/* Each size comes to 8,000 cards. */
static const struct {
	uint64_t hosts;
	uint64_t gpus;
	int fleets;
} sizes[] = {{1000, 8, 1}, {32, 8, 32}, {1, 8, 1000}};

static double percent(uint64_t part, uint64_t whole)
{
	return 100 * (double)part / (double)whole;
}

START_TEST(healthy_cards_are_left_alone_and_worn_ones_found)
{
	const enum year_noise noise = (enum year_noise)_i;
	uint64_t state = 262144 + (uint64_t)_i;
	struct year_counts counts = {0};

	for (size_t size = 0; size < ARRAY_LENGTH(sizes); size++)
		for (int fleet = 0; fleet < sizes[size].fleets; fleet++)
			count_year(sizes[size].hosts, sizes[size].gpus, noise, &state, &counts);
	printf("%s: of %" PRIu64 " healthy cards, %.3f%% have a trend and %.3f%% any finding\n",
	       year_noise_names[noise], counts.healthy, percent(counts.trending, counts.healthy),
	       percent(counts.flagged, counts.healthy));
	for (int kind = 0; kind < WEAR_KINDS; kind++)
		printf("  %s: %.1f%% of %" PRIu64 "\n", wear_name(kind),
		       percent(counts.found[kind], counts.worn[kind]), counts.worn[kind]);
	(void)fflush(stdout);

	/* A card whose latest run was 5 to 40% slower is rightly called slow. */
	ck_assert_double_lt(
		percent(noise == YEAR_DISTURBED ? counts.trending : counts.flagged, counts.healthy),
		0.1);
	for (int kind = 0; kind < WEAR_KINDS; kind++)
		ck_assert_double_ge(percent(counts.found[kind], counts.worn[kind]), 85);
}
END_TEST

TEST_MAIN({healthy_cards_are_left_alone_and_worn_ones_found, YEAR_NOISES})
