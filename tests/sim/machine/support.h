/* Small helpers for the whole stand-in. */
#ifndef SIM_SUPPORT_H
#define SIM_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/alloc.h"
#include "base/list.h"
#include "base/number.h"
#include "interpreter/numbers.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTS(text, first) __attribute__((format(printf, text, first)))

/* Adds an element to a heap array whose length is `count`, and yields the zeroed element. */
#define APPEND(array, count) \
	((array) = list_grow(array, count, sizeof(*(array))), &(array)[(count)++])

/* Writes one "gpusim:" line to standard error. */
void complain(const char *format, ...) PRINTS(1, 2);
/* Returns false if the text had to be cut. */
bool print_to(char *text, size_t size, const char *format, ...) PRINTS(3, 4);

uint64_t random_next(uint64_t *state);
double random_fraction(uint64_t *state);
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count);
double wall_seconds(void);
_Noreturn void hang(void);
_Noreturn void crash(void);

static inline uint64_t with_bit(uint64_t word, uint64_t bit, uint64_t value)
{
	return (word & ~(UINT64_C(1) << bit)) | value << bit;
}

/* What memory holds before its first write. */
static inline uint64_t junk(uint64_t address)
{
	return (address + 0x5bd1e995) * UINT64_C(0xd6e8feb86659fd93);
}

#endif
