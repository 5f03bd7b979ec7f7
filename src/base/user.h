/* The person who runs the program. */
#ifndef BASE_USER_H
#define BASE_USER_H

#include "base/text.h"

/* Their login names, also that before sudo, and those of their home folders. The caller frees them.
 */
text_list user_names(void);

#endif
