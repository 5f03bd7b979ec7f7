/* How far below one sample of a normal distribution a second sample may lie by chance. */
#ifndef COMPARE_PREDICTION_H
#define COMPARE_PREDICTION_H

#include <stdint.h>

/*
 * The least factor k, not below zero, for which it has only this chance that all but `excused` of
 * `later` values lie more than k standard deviations of `earlier` values below the mean of those.
 * There are at least two earlier values, and more later ones than are excused.
 */
double prediction_factor(uint64_t earlier, uint64_t later, uint64_t excused, double chance);

double binomial(uint64_t count, uint64_t chosen);

#endif
