/* The output formats. A new one is a file here, its name in writers.h, and a row in format.c. */
#ifndef REPORT_FORMAT_H
#define REPORT_FORMAT_H

#include "record/record.h"
#include "report/page.h"

struct format {
	const char *name;
	const char *extension; /* NULL if it is for standard output only */
	void (*write)(struct page *page, const struct record *record);

	/* If false, control characters are replaced, and one simulated GPU marks the run. */
	bool takes_raw_text;

	/* Set if the format has its own exit statuses. VERDICT_NONE stands for bad usage. */
	int (*exit_status)(enum verdict verdict);
};

extern const struct format format_text, format_json, format_csv, format_markdown, format_html,
	format_prometheus, format_junit, format_line, format_nagios;

/* Ends with NULL. */
extern const struct format *const formats[];

/* NULL if there is none. */
const struct format *format_named(const char *name);
const struct format *format_for_path(const char *path);

struct contents format_render(const struct format *format, const struct record *record,
			      bool colour);
int format_exit_status(const struct format *format, enum verdict verdict);

#endif
