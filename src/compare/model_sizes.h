/* How many multiprocessors a model has, for a fleet in which no card shows it. */
#ifndef COMPARE_MODEL_SIZES_H
#define COMPARE_MODEL_SIZES_H

/* By the name that the driver gives. NAN for a model that is not listed. */
double model_multiprocessors(const char *name);

#endif
