/* The children. Each is this program started afresh, and only they load the driver. */
#ifndef RUN_ROLES_H
#define RUN_ROLES_H

#include "workload/job.h"

#define ROLE_FINDER "__finder"
#define ROLE_WATCHER "__watcher"
#define ROLE_WORKER "__worker"
#define ROLE_PEERS "__peers"

/* Lists the GPUs that CUDA shows. If that is one, it waits to be sent a worker's job. */
void finder_run(const struct job *job);

/* Reads NVML before, during and after the work. */
void watcher_run(const struct job *job);

/* Does the job on the one GPU that it can see. */
void worker_run(const struct job *job);

/* Tests the links between all the GPUs that it can see. */
void peers_run(const struct job *job);

/* Runs the role on the job in this JSON, which it frees, and gives the exit status. */
int role_run(void (*run)(const struct job *job), json_t *json);

/* If this process was started as a child, runs its role and gives true. */
bool run_if_child(int argc, char **argv, int *exit_status);

#endif
