/* Finds outliers among cards, even if most cards are. */
#ifndef COMPARE_FLEET_NORM_H
#define COMPARE_FLEET_NORM_H

#include <stdint.h>

/* Distances between scores, of which higher is better. */
struct gap_limits {
	double least; /* the limit follows the peers' spread, between these two */
	double most;
	double from_best; /* INFINITY for none */
};

struct norm {
	double usual; /* the median of the cards that are in line */
	double limit; /* a lower score is out of line; NAN with too few cards */
};

/* Sorts the scores, of which there is at least one. */
struct norm norm_of(double *scores, uint64_t count, struct gap_limits tolerance);

#endif
