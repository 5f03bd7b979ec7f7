/* doc/statistics.md describes this model. */
#include "support/fleet_year.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "support/made_history.h"
#include "support/noise.h"
#include "support/suite.h"

enum { WEEKS = 52, HEALTHY = WEAR_KINDS, MOST_RATES = 32 };

const char *const year_noise_names[] = {"as measured", "heavy tails", "heavy tails, lasting",
					"wide", "disturbed runs"};

/* fill, the least steady DRAM rate, in 20 quick checks of one H100 80GB HBM3, driver 580.178.04. */
static const double measured_gbps[] = {3301.0, 3302.9, 3304.0, 3302.6, 3303.5, 3303.3, 3304.2,
				       3303.4, 3304.0, 3303.7, 3304.0, 3300.0, 3303.8, 3304.4,
				       3304.2, 3302.0, 3304.2, 3302.7, 3303.0, 3303.4};
#define MEASURED_MEAN 3303.2
#define MEASURED_DEVIATION 1.1

struct year {
	struct made_history history;
	enum year_noise noise;
	uint64_t *state;
};

/* In percent. The last two are the most that two H100s differed by in those results. */
static double deviation_of(enum year_noise noise, enum bottleneck bottleneck)
{
	if (bottleneck == BOTTLENECK_MEMORY)
		return 100 * MEASURED_DEVIATION / MEASURED_MEAN *
		       (noise == YEAR_WIDE	 ? 10
			: noise == YEAR_MEASURED ? 1
						 : 2);
	return bottleneck == BOTTLENECK_CORE ? 0.5 : 2;
}

static bool happens(const struct year *year, double chance)
{
	return draw_uniform(year->state) < chance;
}

static double draw_count(const struct year *year, double mean)
{
	double count = 0;
	double time = -log(draw_uniform(year->state));

	while (time < mean) {
		time -= log(draw_uniform(year->state));
		count++;
	}
	return count;
}

/* The next value of a noise, in units of the measured deviation. */
static double next_noise(const struct year *year, double before)
{
	const double kept_share = year->noise == YEAR_LASTING ? 0.8 : 0;
	const double fresh =
		year->noise == YEAR_HEAVY || year->noise == YEAR_LASTING
			? 100 * log(draw_noise(year->state, NOISE_HEAVY, 1))
			: (measured_gbps[draw_below(year->state, ARRAY_LENGTH(measured_gbps))] -
			   MEASURED_MEAN) /
				  MEASURED_DEVIATION;

	return kept_share * before + sqrt(1 - kept_share * kept_share) * fresh;
}

static void vary_rates(const struct year *year, uint64_t card)
{
	const double build = draw_normal(year->state);
	double noises[MOST_RATES] = {0};

	for (uint64_t week = 0; week < WEEKS; week++) {
		struct summary *run = history_run(&year->history, card, week);
		const double disturbed = draw_failure(
			year->state, year->noise == YEAR_DISTURBED ? NOISE_OUTLIERS : NOISE_NORMAL);

		for (uint64_t i = 0; i < run->rates.count && i < MOST_RATES; i++) {
			const struct rate *rate = &run->rates.items[i];
			const bool is_memory = rate->bottleneck == BOTTLENECK_MEMORY;

			noises[i] = next_noise(year, noises[i]);
			run->rate_values[i] *=
				disturbed *
				exp((build * (is_memory ? 0.2 : 1.5) +
				     noises[i] * deviation_of(year->noise, rate->bottleneck)) /
				    100);
		}
	}
}

static void vary_temperatures(const struct year *year, uint64_t card)
{
	const double build = 1.5 * draw_normal(year->state);
	double noise = 0;

	for (uint64_t week = 0; week < WEEKS; week++) {
		struct summary *run = history_run(&year->history, card, week);

		noise = next_noise(year, noise);
		warm_up(run, round(build + 0.5 * (double)run->index + 0.5 * noise));
	}
}

static void count_errors(const struct year *year, uint64_t card)
{
	const double background = happens(year, 0.05) ? 10 : 3.0 / WEEKS;
	const double link_background = happens(year, 0.2) ? 30 : 1;
	double corrected = happens(year, 0.02) ? 5000 : draw_count(year, 3);
	double rows = happens(year, 0.02);
	double replays = 0;

	for (uint64_t week = 0; week < WEEKS; week++) {
		double *conditions = history_run(&year->history, card, week)->conditions;

		corrected += draw_count(year, background);
		corrected += happens(year, 0.02 / WEEKS) ? draw_count(year, 200) : 0;
		rows += happens(year, 0.02 / WEEKS);
		replays = (happens(year, 0.15) ? 0 : replays) + draw_count(year, link_background);
		conditions[CONDITION_LIFETIME_ECC_CORRECTED] = corrected;
		conditions[CONDITION_REMAPPED_ROWS] = rows;
		conditions[CONDITION_LINK_REPLAYS] = replays;
	}
}

/* What all cards of a host share in one week. */
struct host_week {
	double day;
	double celsius;
	int upgrades;
	bool is_quick;
	bool is_missed;
};

static struct host_week *plan_host(const struct year *year, struct host_week *weeks)
{
	const double season = 6 + 4 * draw_uniform(year->state);
	const uint64_t delay = draw_below(year->state, 4);
	double weather = 0;

	for (uint64_t week = 0; week < WEEKS; week++) {
		weather = 0.7 * weather + 0.7 * draw_normal(year->state);
		weeks[week] = (struct host_week){
			.day = 7 * (double)week + 3 * draw_uniform(year->state),
			/* The year ends in summer. */
			.celsius = round(season * pow(sin(M_PI_2 * (double)week / WEEKS), 2) +
					 weather),
			.upgrades = (week >= 18 + delay) + (week >= 38 + delay),
			.is_quick = week % 8 == 2,
			.is_missed = week + 1 < WEEKS && happens(year, 0.1)};
	}
	return weeks;
}

static void apply_host_week(struct year *year, struct summary *run, const struct host_week *week)
{
	static const char *const drivers[] = {"570.1", "580.1", "590.1"};

	history_set_day(&year->history, run, week->day);
	warm_up(run, week->celsius - (week->is_quick ? 10 : 0));
	slow_down(run, BOTTLENECK_CORE, 0.2 * week->celsius);
	run->driver = drivers[week->upgrades];
	slow_down(run, BOTTLENECK_MEMORY, 2 * week->upgrades);
	run->work = week->is_quick ? "check quick" : run->work;
	run->uuid = week->is_missed ? NULL : run->uuid;
}

static void vary_hosts(struct year *year)
{
	const struct made_history *history = &year->history;
	const uint64_t hosts = history->cards / history->gpus;
	struct host_week *weeks = allocate(hosts * WEEKS, sizeof(*weeks));

	for (uint64_t host = 0; host < hosts; host++)
		plan_host(year, weeks + host * WEEKS);
	for (uint64_t card = 0; card < history->cards; card++)
		for (uint64_t week = 0; week < WEEKS; week++) {
			struct summary *run = history_run(history, card, week);

			apply_host_week(year, run,
					&weeks[run->run % history->cards * WEEKS + week]);
		}
	free(weeks);
}

/* Each grows evenly over the last so many weeks, to its amount; or by that factor each week. */
static const struct wear {
	const char *name;
	enum { SLOWER, HOTTER, COUNTS, MULTIPLIES } way;
	int what; /* a bottleneck or a condition */
	double amount;
	double weeks;
} wears[WEAR_KINDS] = {
	{"memory slows by 2.8% in 8 weeks", SLOWER, BOTTLENECK_MEMORY, 2.8, 8},
	{"memory slows by 2% in a year", SLOWER, BOTTLENECK_MEMORY, 2, WEEKS},
	{"arithmetic slows by 10% in 26 weeks", SLOWER, BOTTLENECK_CORE, 10, 26},
	{"temperature rises by 12 C in 26 weeks", HOTTER, 0, 12, 26},
	{"corrected errors grow fivefold in each of 8 weeks", MULTIPLIES,
	 CONDITION_LIFETIME_ECC_CORRECTED, 5, 8},
	{"100 corrected errors in each of 4 weeks", COUNTS, CONDITION_LIFETIME_ECC_CORRECTED, 400,
	 4},
	{"500 corrected errors in every week", COUNTS, CONDITION_LIFETIME_ECC_CORRECTED,
	 500 * WEEKS, WEEKS},
	{"3 rows remapped in 26 weeks", COUNTS, CONDITION_REMAPPED_ROWS, 3, 26},
	{"500 PCIe replays in each of 8 weeks", COUNTS, CONDITION_LINK_REPLAYS, 4000, 8},
};

const char *wear_name(int kind)
{
	return wears[kind].name;
}

static void wear_out(const struct made_history *history, uint64_t card, const struct wear *wear)
{
	for (uint64_t week = WEEKS - (uint64_t)wear->weeks; week < WEEKS; week++) {
		struct summary *run = history_run(history, card, week);
		const double weeks = wear->weeks - (double)(WEEKS - 1 - week);
		const double amount = wear->amount * weeks / wear->weeks;

		if (wear->way == SLOWER)
			slow_down(run, (enum bottleneck)wear->what, amount);
		else if (wear->way == HOTTER)
			warm_up(run, round(amount));
		else
			run->conditions[wear->what] +=
				wear->way == COUNTS ? floor(amount) : pow(wear->amount, weeks);
	}
}

static void count_cards(const struct comparison *comparison, const uint64_t *kinds,
			struct year_counts *counts)
{
	LIST_EACH(const struct fleet_gpu, card, comparison->cards) {
		const uint64_t kind = kinds[card_number(card->uuid)];
		const bool has_trend = texts_contain(&card->codes, code_names[CODE_TREND]);

		if (kind == HEALTHY) {
			counts->healthy++;
			counts->flagged += card->codes.count > 0;
			counts->trending += has_trend;
		} else {
			counts->worn[kind]++;
			counts->found[kind] += has_trend;
		}
	}
}

void count_year(uint64_t hosts, uint64_t gpus, enum year_noise noise, uint64_t *state,
		struct year_counts *counts)
{
	struct year year = {history_make(hosts, gpus, WEEKS), noise, state};
	const uint64_t cards = year.history.cards;
	uint64_t *kinds = allocate(cards, sizeof(*kinds));

	for (uint64_t card = 0; card < cards; card++)
		if (happens(&year, 0.01))
			history_swap(&year.history, card, draw_below(state, cards),
				     draw_below(state, WEEKS));
	for (uint64_t card = 0; card < cards; card++) {
		vary_rates(&year, card);
		vary_temperatures(&year, card);
		count_errors(&year, card);
		kinds[card] = happens(&year, 0.09) ? draw_below(state, WEAR_KINDS) : HEALTHY;
		if (kinds[card] != HEALTHY)
			wear_out(&year.history, card, &wears[kinds[card]]);
	}
	vary_hosts(&year);
	count_cards(history_judge(&year.history), kinds, counts);
	free(kinds);
	history_free(&year.history);
}
