#include "base/user.h"

#include <libgen.h>
#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

static void add_folder_name(text_list *names, const char *path)
{
	char *copy = text_copy(path);
	const char *name = basename(copy);

	if (!text_equal(name, ".") && !text_equal(name, "/"))
		texts_add_once(names, name);
	free(copy);
}

text_list user_names(void)
{
	const struct passwd *account = getpwuid(getuid());
	text_list names = {0};

	texts_add_once(&names, getenv("USER"));
	texts_add_once(&names, getenv("LOGNAME"));
	texts_add_once(&names, getenv("SUDO_USER"));
	add_folder_name(&names, getenv("HOME"));
	if (account) {
		texts_add_once(&names, account->pw_name);
		add_folder_name(&names, account->pw_dir);
	}
	return names;
}
