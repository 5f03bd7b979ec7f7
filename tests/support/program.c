#include "support/program.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/units.h"

#define OUT_FILE ".stdout"
#define ERR_FILE ".stderr"

static bool redirect(int descriptor, const char *path, int flags)
{
	const int file = open(path, flags, 0600);

	return file >= 0 && dup2(file, descriptor) == descriptor && close(file) == 0;
}

static bool choose_machine(const char *machine)
{
	if (setenv("PATH", kept("%s:%s", build_path(""), text_or(getenv("PATH"), "/usr/bin:/bin")),
		   1) != 0)
		return false;
	return !machine || (setenv("GPUSIM", kept("mem=256K %s", machine), 1) == 0 &&
			    setenv("LD_LIBRARY_PATH", build_path("tests/sim/lib"), 1) == 0 &&
			    unsetenv("CUDA_VISIBLE_DEVICES") == 0 && unsetenv("NO_COLOR") == 0);
}

static struct run start(const char *machine, const char *prefix, const char *format,
			va_list arguments) __attribute__((format(printf, 3, 0)));

static struct run start(const char *machine, const char *prefix, const char *format,
			va_list arguments)
{
	const char *command =
		kept("%s%s", prefix, (char *)keep(text_format_list(format, arguments)));
	struct run run = {.seconds = clock_now(), .pid = fork()};

	ck_assert_int_ge(run.pid, 0);
	if (run.pid > 0)
		return run;
	if (setpgid(0, 0) == 0 && choose_machine(machine) && redirect(0, "/dev/null", O_RDONLY) &&
	    redirect(1, OUT_FILE, O_WRONLY | O_CREAT | O_TRUNC) &&
	    redirect(2, ERR_FILE, O_WRONLY | O_CREAT | O_TRUNC))
		execl("/bin/sh", "sh", "-c", command, (char *)NULL);
	_exit(127);
}

static void release_json(void *json)
{
	json_decref(json);
}

static json_t *parse_json(const char *text)
{
	json_t *json = json_loads(text, JSON_REJECT_DUPLICATES, NULL);

	at_case_end(release_json, json);
	return json;
}

void finish_program(struct run *run)
{
	int status;

	ck_assert_int_eq(waitpid(run->pid, &status, 0), run->pid);
	run->seconds = clock_now() - run->seconds;
	run->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	run->out = read_text(OUT_FILE);
	run->err = read_text(ERR_FILE);
	run->json = parse_json(run->out);
	assert_lacks(run->err, "Sanitizer");
}

#define START(prefix, format) \
	va_list list; \
	va_start(list, format); \
	struct run run = start(machine, prefix, format, list); \
	va_end(list)

struct run start_program(const char *machine, const char *arguments, ...)
{
	START("exec gpumemstress ", arguments);
	return run;
}

struct run run_program(const char *machine, const char *arguments, ...)
{
	START("exec gpumemstress ", arguments);
	finish_program(&run);
	return run;
}

struct run run_shell(const char *machine, const char *command, ...)
{
	START("", command);
	finish_program(&run);
	return run;
}

void await_text(const char *path, const char *text)
{
	const double until = clock_now() + 300;

	while (access(path, R_OK) != 0 || !strstr(read_text(path), text)) {
		ck_assert_msg(clock_now() < until, "%s never came to hold %s", path, text);
		clock_sleep(0.02);
	}
}

json_t *load_json(const char *path)
{
	json_t *json = parse_json(read_text(path));

	ck_assert_msg(json, "%s is not JSON", path);
	return json;
}

static json_t *item_of(const json_t *list, const char *key)
{
	uint64_t index;

	if (parse_count(key, &index))
		return json_array_get(list, index);
	for (size_t i = 0; i < json_array_size(list); i++)
		if (text_equal(json_string_value(json_object_get(json_array_get(list, i), "name")),
			       key))
			return json_array_get(list, i);
	return NULL;
}

json_t *at(const json_t *json, const char *path)
{
	const size_t length = strcspn(path, ".");
	const char *key = kept("%.*s", (int)length, path);
	json_t *value = json_is_array(json) ? item_of(json, key) : json_object_get(json, key);

	return path[length] ? at(value, path + length + 1) : value;
}

const char *text_at(const json_t *json, const char *path)
{
	ck_assert_msg(json_is_string(at(json, path)), "%s is not a string", path);
	return json_string_value(at(json, path));
}

double number_at(const json_t *json, const char *path)
{
	ck_assert_msg(json_is_number(at(json, path)), "%s is not a number", path);
	return json_number_value(at(json, path));
}

uint64_t count_at(const json_t *json, const char *path)
{
	const json_t *value = at(json, path);
	uint64_t count = (uint64_t)json_integer_value(value);

	ck_assert_msg(json_is_integer(value) || (text_starts(json_string_value(value), "0x") &&
						 parse_count(json_string_value(value), &count)),
		      "%s is not a count", path);
	return count;
}

size_t length_at(const json_t *json, const char *path)
{
	ck_assert_msg(json_is_array(at(json, path)), "%s is not a list", path);
	return json_array_size(at(json, path));
}

void assert_code(const struct run *run, const char *code)
{
	enum code wanted = CODE_NONE;

	for (enum code other = CODE_NONE; other < CODE_COUNT; other++)
		if (text_equal(code_names[other], code))
			wanted = other;
	ck_assert_msg(run->json, "no JSON: %.1000s %.1000s", run->err, run->out);
	ck_assert_msg(code ? text_equal(json_string_value(at(run->json, "code")), code)
			   : json_is_null(at(run->json, "code")),
		      "not %s: %s: %s", text_or(code, "a pass"), text_at(run->json, "verdict"),
		      text_at(run->json, "reason"));
	ck_assert_str_eq(text_at(run->json, "verdict"), verdict_names[code_verdict(wanted)]);
	ck_assert_int_eq(run->status, verdict_exit_status(code_verdict(wanted)));
}

void make_driver(const char *folder, const char *settings)
{
	assert_status(run_shell("", "mkdir %s && cp '%s' %s", folder,
				build_path("tests/sim/lib/libcuda.so.1"), folder),
		      0);
	write_text(kept("%s/gpusim.conf", folder), settings);
}
