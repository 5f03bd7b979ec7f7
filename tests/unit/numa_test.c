/* Moving to a device's NUMA node, with a folder of our own in the place of sysfs. */
#include <sys/stat.h>

#include "support/suite.h"
#include "telemetry/numa.h"

#define PCI "0000:3b:00.0"

START_TEST(lists_are_read_as_sysfs_writes_them)
{
	cpu_set_t cpus;

	ck_assert(numa_parse_cpus("0-2,7,1022-5000", &cpus));
	ck_assert_int_eq(CPU_COUNT(&cpus), 4 + CPU_SETSIZE - 1022);
	ck_assert(CPU_ISSET(2, &cpus) && CPU_ISSET(7, &cpus) && !CPU_ISSET(3, &cpus));
	ck_assert(!numa_parse_cpus("3-1", &cpus));
	ck_assert(!numa_parse_cpus("-1", &cpus));
	ck_assert(!numa_parse_cpus("0,,1", &cpus));
}
END_TEST

START_TEST(only_allowed_local_cpus_are_taken)
{
	const int current = sched_getcpu();
	cpu_set_t cpus;

	ck_assert(!numa_move_near(".", PCI));
	ck_assert_int_eq(mkdir(PCI, 0700), 0);
	write_text(PCI "/local_cpulist", kept("%d\n", current));
	ck_assert(numa_move_near(".", PCI));

	/* As after taskset or numactl: the user's choice of CPUs stands. */
	write_text(PCI "/local_cpulist", kept("%d\n", current ^ 1));
	ck_assert(!numa_move_near(".", PCI));
	ck_assert_int_eq(sched_getaffinity(0, sizeof(cpus), &cpus), 0);
	ck_assert(CPU_COUNT(&cpus) == 1 && CPU_ISSET((size_t)current, &cpus));
}
END_TEST

TEST_MAIN(ONCE(lists_are_read_as_sysfs_writes_them), ONCE(only_allowed_local_cpus_are_taken))
