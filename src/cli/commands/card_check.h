/* Before a user's kernel is blamed, our own tests run on its card. */
#ifndef CLI_COMMANDS_CARD_CHECK_H
#define CLI_COMMANDS_CARD_CHECK_H

#include "cli/options/settings.h"

/* For each GPU of a record, not yet judged, on which such a kernel went wrong. */
void check_suspect_cards(const struct settings *settings, struct record *record);

#endif
