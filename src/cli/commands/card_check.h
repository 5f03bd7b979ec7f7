/* Before a user's kernel is blamed, our own tests run on its card. */
#ifndef CLI_COMMANDS_CARD_CHECK_H
#define CLI_COMMANDS_CARD_CHECK_H

#include "cli/options/settings.h"

/* Checks each GPU on which such a kernel went wrong. The record must not be judged yet. */
void check_suspect_cards(const struct settings *settings, struct record *record);

#endif
