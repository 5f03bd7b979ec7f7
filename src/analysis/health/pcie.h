/* What the PCIe link's readings and its rates say together. */
#ifndef ANALYSIS_HEALTH_PCIE_H
#define ANALYSIS_HEALTH_PCIE_H

#include "record/record.h"

/* One way, after line coding but before packet headers. NAN where the link is not known. */
double pcie_gbps(uint64_t generation, uint64_t width);

/* The generation under load, or UNKNOWN if the readings caught the link only while it idled. */
uint64_t pcie_generation(const struct gpu_record *gpu);

/* One way, in the best state of card and slot. NAN if data may reach the host by another link. */
double pcie_ceiling(const struct gpu_record *gpu);

/* Sets no peak that the rate exceeds: the data took another link, or the readings missed it. */
void pcie_set_peaks(const struct gpu_record *gpu, struct result *result);

void judge_pcie(const struct record *record, struct gpu_record *gpu, note_list *notes);

#endif
