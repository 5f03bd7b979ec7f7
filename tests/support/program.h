/* Running the real program as a user would, and looking at what it said. */
#ifndef TESTS_SUPPORT_PROGRAM_H
#define TESTS_SUPPORT_PROGRAM_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "support/suite.h"

/* All of it lasts as long as the case. */
struct run {
	pid_t pid;
	int status; /* the exit status, or 128 plus the signal */
	char *out;
	char *err;
	json_t *json; /* standard output, if that is JSON */
	double seconds;
};

/* For `machine`: the real driver. Anything else is GPUSIM settings for a small simulated one. */
#define REAL_GPU NULL

/* The arguments are a piece of shell command, so they may quote and redirect. */
struct run run_program(const char *machine, const char *arguments, ...)
	__attribute__((format(printf, 2, 3)));

/* Any shell command, with the program on its PATH. */
struct run run_shell(const char *machine, const char *command, ...)
	__attribute__((format(printf, 2, 3)));

/* In a process group of its own, to be signalled. One at a time. */
struct run start_program(const char *machine, const char *arguments, ...)
	__attribute__((format(printf, 2, 3)));
void finish_program(struct run *run);

/* A folder with a copy of the simulated driver, which has these settings. */
void make_driver(const char *folder, const char *settings);

/* Waits until the file exists and holds the text. */
void await_text(const char *path, const char *text);

json_t *load_json(const char *path);

/* A path such as "gpus.0.faults.bad_words". In a list, a word picks the item of that name. */
json_t *at(const json_t *json, const char *path);

/* These fail the test unless the value is there and has the type. */
const char *text_at(const json_t *json, const char *path);
double number_at(const json_t *json, const char *path);
uint64_t count_at(const json_t *json, const char *path); /* a number or a 0x string */
size_t length_at(const json_t *json, const char *path);

#define assert_status(run, wanted) \
	ck_assert_msg((run).status == (wanted), "exit status %d, not %d: %.1000s %.2500s", \
		      (run).status, wanted, (run).err, (run).out)

/* The exit status, verdict and code of a run with -f json must all fit the code; NULL is a pass. */
void assert_code(const struct run *run, const char *code);

#endif
