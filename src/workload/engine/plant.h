/* Faults made on purpose: the user's --inject, and those that prove a kernel can see one. */
#ifndef WORKLOAD_ENGINE_PLANT_H
#define WORKLOAD_ENGINE_PLANT_H

#include "workload/engine/pass.h"

/*
 * Flips one bit of the region just before the next step, which loses its proof unless it finds
 * exactly that bit. The bit does not count as a fault.
 */
void pass_plant(struct pass *pass, const struct region *region);

/* For pass_step(). The second gives the offset of a planted fault, or UNKNOWN. */
bool plant_before(struct pass *pass, const struct step *step);
uint64_t plant_after(struct pass *pass, struct outcome *outcome);

/* A run must not pass if an injection was never made, or not noticed. */
void injections_check(struct session *session);

#endif
