/* Numbers as people type and read them. Parsers take the whole text or nothing. */
#ifndef BASE_UNITS_H
#define BASE_UNITS_H

#include <stdbool.h>
#include <stdint.h>

/* Decimal, or hexadecimal after 0x. */
bool parse_count(const char *text, uint64_t *count);

/* Bytes. 8G and 8GiB are binary, 8GB is decimal; any case; fractions round up. */
bool parse_size(const char *text, uint64_t *bytes);

/* 90, 90s, 1.5m, 1h30m, 2d, 250ms. */
bool parse_time(const char *text, double *seconds);

enum { SECONDS_PER_DAY = 86400 };

/* Seconds since 1970 for a time such as 2026-01-31T12:00:00Z. NAN for any other text, or NULL. */
double timestamp_seconds(const char *text);

/* A plain decimal number that is not negative, then the unit if it is there. */
bool parse_decimal(const char *text, const char *unit, double *value);

/* A decimal number that is followed by a percent sign. */
bool parse_percent(const char *text, double *percent);

/* Returned by value, so that size_label(bytes).text can stand in an argument list. */
struct label {
	char text[40];
};

struct label size_label(uint64_t bytes);
struct label time_label(double seconds);

/* The day of a timestamp, as 2026-01-31, or "n/a". */
struct label date_label(const char *timestamp);

/* A value with this many decimals and a unit after it, or "n/a" for NAN. */
struct label real_label(double value, int decimals, const char *unit);
struct label count_label(uint64_t count);

/* Such as "3.2 billion". */
struct label large_count_label(double count);

/* A percentage with its sign, such as +1.25%. */
struct label change_label(double percent);

/* "bit 37", "bits 3, 9" or, when there are many, "31 bits". */
struct label bits_label(uint64_t mask);

/* Adds a GPU's index to a list such as "GPU 0, 3". An empty list begins with `lead`. */
void append_gpu_index(char **list, const char *lead, uint64_t index);

#endif
