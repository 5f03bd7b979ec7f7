#include "support/fleet_runs.h"

#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"
#include "base/units.h"

/* Dates count back from today, so that no case changes with the calendar. */
static const char *days_ago(double days)
{
	const time_t then = time(NULL) - (time_t)(days * SECONDS_PER_DAY);
	struct tm parts;
	char text[32];

	ck_assert(strftime(text, sizeof(text), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&then, &parts)) > 0);
	return kept("%s", text);
}

/* The cases of one test program have their folders side by side, and share the records there. */
json_t *make_run(const char *machine, const char *command)
{
	char *path = kept("../%s %s", machine, command);

	for (char *slash = strchr(path + 3, '/'); slash; slash = strchr(slash, '/'))
		*slash = '_';
	if (access(path, F_OK) != 0)
		write_text(path, run_program(kept("mem=32K l2=4K sms=2 gpus=2 %s", machine),
					     "%s -f json", command)
					 .out);
	return load_json(path);
}

json_t *store(json_t *record, const char *host, double age_days)
{
	(void)mkdir("runs", 0700);
	ck_assert(json_object_set_new(at(record, "host"), "name", json_string(host)) == 0);
	ck_assert(json_object_set_new(record, "started", json_string(days_ago(age_days))) == 0);
	ck_assert(json_dump_file(record, kept("runs/%s-%g.json", host, age_days), JSON_COMPACT) ==
		  0);
	return record;
}

json_t *save(const char *host, double age_days, const char *machine)
{
	return store(make_run(machine, CHECK), host, age_days);
}

json_t *with_card(json_t *record, const char *slot, const json_t *card)
{
	ck_assert(json_object_set(at(record, slot), "uuid", at(card, "uuid")) == 0);
	ck_assert(json_object_set(at(record, slot), "serial", at(card, "serial")) == 0);
	return record;
}

struct run fleet(const char *options)
{
	return run_program("", "compare --fleet runs -f json %s", options);
}

/* Such as "return b 0; retest c", in the list's order. */
static const char *actions_of(const struct run *run)
{
	const char *all = "";

	for (size_t i = 0; i < length_at(run->json, "comparison.actions"); i++) {
		const json_t *row = json_array_get(at(run->json, "comparison.actions"), i);

		all = kept("%s%s%s %s", all, i > 0 ? "; " : "", text_at(row, "action"),
			   text_or(json_string_value(at(row, "host")), "-"));
		if (!json_is_null(at(row, "index")))
			all = kept("%s %d", all, (int)count_at(row, "index"));
	}
	return all;
}

struct run assert_fleet(const char *options, const char *code, const char *actions)
{
	const struct run run = fleet(options);

	ck_assert_str_eq(actions_of(&run), actions);
	assert_code(&run, code);
	return run;
}
