/* Keeping a process, and so the memory that it touches first, on a device's own NUMA node. */
#ifndef TELEMETRY_NUMA_H
#define TELEMETRY_NUMA_H

#include <sched.h>
#include <stdbool.h>

#define PCI_DEVICES "/sys/bus/pci/devices"

/* A list as sysfs writes it, such as 0-15,32-47. CPUs beyond the set's size are left out. */
bool numa_parse_cpus(const char *list, cpu_set_t *cpus);

/*
 * Confines the calling thread to those of its CPUs that are local to the device. Unlike a memory
 * policy, that is allowed in containers and yields to numactl. False if nothing was changed.
 */
bool numa_move_near(const char *devices_folder, const char *pci);

#endif
