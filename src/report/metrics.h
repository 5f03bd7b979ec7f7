/* Prometheus's text exposition format. Samples come in any order, and are written by family. */
#ifndef REPORT_METRICS_H
#define REPORT_METRICS_H

#include <jansson.h>

#include "report/page.h"

struct metrics {
	json_t *families; /* by name, in the order of their first samples */
};

struct metric {
	const char *name; /* without the program's prefix */
	const char *help;
};

void metrics_open(struct metrics *metrics);

/* Leaves out a value that is not known, and a repeated series, which would spoil the whole file. */
void metrics_add(struct metrics *metrics, struct metric metric, const char *labels, double value);

/* Writes the families, all as gauges, and frees them. */
void metrics_close(struct metrics *metrics, struct page *page);

/* New labels: those given, then pairs of name and value up to a NULL name. NULL values are empty.
 */
char *labels_with(const char *labels, ...) __attribute__((sentinel));

#endif
