/* The element types of a user's arguments. A value of any type is held as its bits. */
#ifndef WORKLOAD_REPLAY_ELEMENT_H
#define WORKLOAD_REPLAY_ELEMENT_H

#include "base/error.h"
#include "base/units.h"

enum element_type {
	ELEMENT_NONE, /* taken as words of 64 bits, and shown in hex */
	ELEMENT_U8,
	ELEMENT_U16,
	ELEMENT_U32,
	ELEMENT_U64,
	ELEMENT_I8,
	ELEMENT_I16,
	ELEMENT_I32,
	ELEMENT_I64,
	ELEMENT_F16,
	ELEMENT_BF16,
	ELEMENT_F32,
	ELEMENT_F64,
	ELEMENT_TYPE_COUNT
};

extern const char *const element_type_names[ELEMENT_TYPE_COUNT];

/* Ignores case, and accepts s32 for i32 as in PTX. ELEMENT_NONE for an unknown name. */
enum element_type element_named(const char *name, size_t length);

uint64_t element_bytes(enum element_type type);

static inline bool element_is_float(enum element_type type)
{
	return type >= ELEMENT_F16;
}

/* For float types: the step from 1 to the next number, bits to value, and value to bits. */
double element_epsilon(enum element_type type);
double element_value(enum element_type type, uint64_t bits);
uint64_t element_nearest(enum element_type type, double value);

bool element_parse(enum element_type type, const char *text, uint64_t *bits, struct error *error);

/* Prints the fewest digits that identify the value. */
struct label element_label(enum element_type type, uint64_t bits);

/* Picks one of the values where arithmetic tends to go wrong. */
uint64_t element_edge(enum element_type type, uint64_t random);

#endif
