/* GPUs that a host once showed, and a later run of it did not. */
#ifndef COMPARE_LOST_GPUS_H
#define COMPARE_LOST_GPUS_H

#include "compare/grouping.h"

/* The GPUs that one run showed. */
struct scan {
	const struct summary *run;
	selection gpus;
	selection problems; /* of the run as a whole */
	bool found_none;    /* it looked, and found no GPU */
};
typedef LIST_OF(struct scan) scan_list;

/* The runs of one host, by side and time. */
scan_list scans_of(const selection *host);
void scans_free(const scan_list *scans);

/* Whether the run shows all the GPUs that its host had. */
bool scan_is_whole(const struct scan *scan);

/* NULL if there is none. */
const struct scan *latest_whole_scan(const scan_list *scans);

struct loss {
	const struct summary *gpu;   /* as it was */
	const struct summary *later; /* of the first run without it */
};
typedef LIST_OF(struct loss) loss_list;

/*
 * Each GPU once for each side that lost it. One that was replaced, or that the user left out, is
 * not lost. The caller frees the items.
 */
loss_list find_lost_gpus(const selection *all);

#endif
