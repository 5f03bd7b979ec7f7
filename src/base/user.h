/* The person who runs the program. */
#ifndef BASE_USER_H
#define BASE_USER_H

#include "base/text.h"

/* The login names, also from before sudo, and the home folders' names. The caller frees them. */
text_list user_names(void);

#endif
