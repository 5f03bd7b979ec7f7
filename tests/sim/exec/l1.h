/* A block's L1, which only loads that ask for it with .ca pass through. It is direct-mapped. */
#ifndef SIM_L1_H
#define SIM_L1_H

#include "launch.h"

enum { L1_LINES = L1_BYTES / LINE_BYTES };

struct l1_line {
	uint64_t end; /* the address just past it; 0 if it is empty */
	uint64_t filled_by;
};

struct l1 {
	uint64_t loads; /* counts the block's instructions that used it, the present one too */
	bool missed;	/* in the present one */
	struct l1_line lines[L1_LINES];
	uint8_t data[L1_BYTES];
};

struct running;

void l1_empty(struct l1 *l1);
void l1_begin_load(struct l1 *l1);
uint64_t l1_read(struct running *running, struct region *region, uint64_t address, uint32_t bytes);

/* A write goes straight to the L2, and evicts its line. */
static inline void l1_note_write(struct l1 *l1, uint64_t address)
{
	struct l1_line *line = &l1->lines[address / LINE_BYTES % L1_LINES];

	if (l1->loads && line->end - 1 - address < LINE_BYTES)
		line->end = 0;
}

#endif
