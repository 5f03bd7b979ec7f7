/* Records of release 0.1.0, which held in names and sentences what later ones hold as data. */
#ifndef RECORD_UPGRADE_H
#define RECORD_UPGRADE_H

#include "record/record.h"

/* Fills in the fields that such a record lacks, and changes no other. */
void record_upgrade(struct record *record);

#endif
