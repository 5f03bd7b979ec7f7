/* The program's exit statuses, which scripts depend on. */
#ifndef BASE_EXIT_STATUS_H
#define BASE_EXIT_STATUS_H

enum { EXIT_PASS = 0, EXIT_FAIL = 1, EXIT_INCONCLUSIVE = 2, EXIT_USAGE = 64 };

#endif
