/* Prometheus's text exposition format. Samples come in any order, and are written by family. */
#ifndef REPORT_METRICS_H
#define REPORT_METRICS_H

#include <jansson.h>

#include "report/page.h"

/* The run, GPU or result that some series describe. It does not own its texts. */
struct subject {
	json_t *families;	      /* by name, in the order of their first samples */
	const struct subject *parent; /* whose labels it has too; may be NULL */
	const char *labels[9];	      /* names and values in turn, up to a NULL name */
};

/* A subject with further labels, which lasts to the end of the block. NULL values are empty. */
#define PART_OF(whole, ...) (&(const struct subject){(whole)->families, whole, {__VA_ARGS__}})

/* Leaves out a value that is not known, and a repeated series, which would spoil the whole file. */
void gauge(const struct subject *subject, const char *name, const char *help, double value);

/* Writes the families, all as gauges, and frees them. */
void metrics_write(struct page *page, json_t *families);

#endif
