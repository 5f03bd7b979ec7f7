/*
 * A home folder can lie anywhere, and a saved record may be another person's. So all folders of a
 * path are hidden unless it is one of the system's, and the names that we know are hidden in any.
 */
#include "analysis/redact/private_paths.h"

#include <ctype.h>
#include <string.h>

#include "base/number.h"

/* What stands beside a path in a command, an argument or a compiler's log. */
#define OPENERS " \t\n'\"`=:,;(<[@"
#define CLOSERS " \t\n\"`:,;()<>[]"

static bool is_letter(char letter)
{
	return isalnum((unsigned char)letter) || (unsigned char)letter >= 0x80;
}

/* Whether `at` follows the first slash of an absolute path (also in -o/a), or ../ */
static bool is_after_root(const char *text, size_t at)
{
	if (at == 0 || text[at - 1] != '/' || !(is_letter(text[at]) || text[at] == '_'))
		return false;
	return at == 1 || strchr(OPENERS, text[at - 2]) || (at == 3 && text[0] == '-') ||
	       (at >= 3 && text_starts(text + at - 3, "../"));
}

/* A login name may hold a dot too, so a file is known by its extension. */
static bool is_file_name(const char *name, size_t length)
{
	static const char *const extensions[] = {
		".bin", ".csv",	 ".cu",	 ".cubin", ".html", ".json", ".md",
		".npy", ".prom", ".ptx", ".so",	   ".txt",  ".xml",
	};

	for (size_t at = 0; at < length; at++)
		for (size_t i = 0; name[at] == '.' && i < ARRAY_LENGTH(extensions); i++)
			if (text_starts(name + at, extensions[i]) &&
			    !is_letter(name[at + strlen(extensions[i])]))
				return true;
	return false;
}

static size_t last_name_at(const char *path, size_t length)
{
	const char *slash = memrchr(path, '/', length);

	return slash ? (size_t)(slash - path) + 1 : 0;
}

/* A space is part of a folder's name if the path continues in the next word. */
static size_t path_length(const char *path)
{
	size_t length = strcspn(path, CLOSERS);

	while (path[length] == ' ' && is_letter(path[length + 1])) {
		const size_t word = strcspn(path + length + 1, CLOSERS "'=");
		const size_t name = last_name_at(path, length);

		if (!memchr(path + length + 1, '/', word) ||
		    is_file_name(path + name, length - name))
			break;
		length += 1 + strcspn(path + length + 1, CLOSERS);
	}
	while (length > 0 && strchr("'./", path[length - 1]))
		length--;
	return length;
}

static size_t folders_length(const char *path)
{
	const size_t length = path_length(path);
	const size_t name = last_name_at(path, length);

	if (!is_file_name(path + name, length - name))
		return length;
	return name > 0 ? name - 1 : 0;
}

static size_t folders_at(const char *text, size_t at)
{
	static const char *const public[] = {"bin/",   "dev/", "etc/",	"home/", "lib/",
					     "lib64/", "opt/", "proc/", "sys/",	 "usr/"};
	static const char *const homes[] = {"/home/", "/homes/", "/users/", "/people/"};
	bool is_private = is_after_root(text, at);

	for (size_t i = 0; i < ARRAY_LENGTH(public); i++)
		is_private &= !text_starts(text + at, public[i]);
	for (size_t i = 0; i < ARRAY_LENGTH(homes); i++)
		is_private |= at >= strlen(homes[i]) &&
			      text_starts(text + at - strlen(homes[i]), homes[i]);
	return is_private ? folders_length(text + at) : 0;
}

/* Only within a path, since a user may be called root, test or nvidia. */
static size_t user_name_at(const char *text, size_t at, const text_list *names)
{
	size_t longest = 0;

	if (at > 0 && is_letter(text[at - 1]))
		return 0;
	LIST_EACH(char *const, name, *names) {
		const size_t length = strlen(*name);

		if (text_starts(text + at, *name) && !is_letter(text[at + length]) &&
		    ((at > 0 && text[at - 1] == '/') ||
		     memchr(text + at, '/', length + strcspn(text + at + length, CLOSERS))))
			longest = larger(longest, length);
	}
	return longest;
}

size_t private_path_at(const char *text, size_t at, const text_list *user_names)
{
	return larger(folders_at(text, at), user_name_at(text, at, user_names));
}
