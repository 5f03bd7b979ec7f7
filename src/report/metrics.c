#include "report/metrics.h"

#include <math.h>

#include "base/alloc.h"

#define PREFIX "gpumemstress_"

static void set(json_t *object, const char *key, json_t *value)
{
	allocated(json_object_set_new(object, key, value) == 0 ? object : NULL);
}

void metrics_open(struct metrics *metrics)
{
	metrics->families = allocated(json_object());
}

void metrics_add(struct metrics *metrics, struct metric metric, const char *labels, double value)
{
	if (!isfinite(value))
		return;
	if (!json_object_get(metrics->families, metric.name))
		set(metrics->families, metric.name,
		    json_pack("{ss s{}}", "help", metric.help, "series"));

	json_t *series = json_object_get(json_object_get(metrics->families, metric.name), "series");

	if (!json_object_get(series, labels))
		set(series, labels, json_real(value));
}

static void put_family(struct page *page, const char *name, const json_t *family)
{
	json_t *series = json_object_get(family, "series");

	put(page, "# HELP " PREFIX "%s %s\n# TYPE " PREFIX "%s gauge\n", name,
	    json_string_value(json_object_get(family, "help")), name);
	for (void *at = json_object_iter(series); at; at = json_object_iter_next(series, at))
		put(page, PREFIX "%s{%s} %.15g\n", name, json_object_iter_key(at),
		    json_real_value(json_object_iter_value(at)));
}

void metrics_close(struct metrics *metrics, struct page *page)
{
	json_t *families = metrics->families;

	for (void *at = json_object_iter(families); at; at = json_object_iter_next(families, at))
		put_family(page, json_object_iter_key(at), json_object_iter_value(at));
	json_decref(families);
	metrics->families = NULL;
}

char *labels_with(const char *labels, ...)
{
	static const escapes replacements = {['\\'] = "\\\\", ['"'] = "\\\"", ['\n'] = "\\n"};
	const char *separator = labels[0] ? "," : "";
	struct page page;
	va_list pairs;

	page_open(&page, false);
	put(&page, "%s", labels);
	va_start(pairs, labels);
	for (const char *name; (name = va_arg(pairs, const char *)); separator = ",") {
		put(&page, "%s%s=\"", separator, name);
		put_escaped(&page, text_or(va_arg(pairs, const char *), ""), replacements);
		put(&page, "\"");
	}
	va_end(pairs);
	return page_close(&page).bytes;
}
