/* The program's modules, libraries, functions and kernels, found by their handles. */
#include <stdlib.h>
#include <string.h>

#include "capture/preload/preload.h"

enum { BUCKET_BITS = 14 };

/* A handle has no context. A site has its kernel's entry as the key, and a context. */
struct table_entry {
	const void *key, *context;
	struct table_entry *next;
	union {
		struct known_handle handle;
		struct launch_site site;
	};
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct table_entry *buckets[1 << BUCKET_BITS];
static uint64_t generations;
static uint32_t sites;

void tables_lock(void)
{
	(void)pthread_mutex_lock(&lock);
}

void tables_unlock(void)
{
	(void)pthread_mutex_unlock(&lock);
}

/* Adds a zeroed one if there is none. */
static struct table_entry *entry_of(const void *key, const void *context)
{
	const uint64_t hash = ((uintptr_t)key + (uintptr_t)context) * UINT64_C(0x9e3779b97f4a7c15);
	struct table_entry **link = &buckets[hash >> (64 - BUCKET_BITS)];

	while (*link && ((*link)->key != key || (*link)->context != context))
		link = &(*link)->next;
	if (!*link && (*link = calloc(1, sizeof(**link)))) {
		(*link)->key = key;
		(*link)->context = context;
	}
	return *link;
}

static struct known_handle *handle_of(const void *handle)
{
	struct table_entry *entry = entry_of(handle, NULL);

	return entry ? &entry->handle : NULL;
}

static void replace(struct known_handle *known, struct known_handle meaning)
{
	free(known->name);
	*known = meaning;
	known->generation = ++generations;
}

static void release_image(struct loaded_code *code)
{
	if (code->is_copy)
		free((void *)code->image);
	*code = (struct loaded_code){0};
}

void handles_add_code(void *owner, bool is_library, struct loaded_code code)
{
	tables_lock();

	struct known_handle *known = handle_of(owner);
	struct loaded_code *kept = known ? malloc(sizeof(*kept)) : NULL;

	/* The end of a context unloads its modules without a word to us. */
	if (known && known->code && known->owner == owner && !known->name)
		release_image(known->code);
	if (kept) {
		*kept = code;
		replace(known, (struct known_handle){kept, owner, .is_in_library = is_library});
		kept->number = known->generation;
	} else {
		release_image(&code);
	}
	tables_unlock();
}

/* Its description stays, since the entries of its kernels point to it. */
void handles_remove_code(void *owner)
{
	tables_lock();

	struct known_handle *known = handle_of(owner);

	if (known && known->code && known->owner == owner) {
		release_image(known->code);
		replace(known, (struct known_handle){0});
	}
	tables_unlock();
}

static bool same_name(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) == 0 : a == b;
}

static void add_part(struct known_handle *known, void *parent, const char *name, bool is_kernel)
{
	const struct known_handle *whole = handle_of(parent);

	if (!known || !whole || known == whole)
		return;

	struct known_handle part = {whole->code, whole->owner ? whole->owner : parent,
				    .is_in_library = whole->is_in_library, .is_kernel = is_kernel};

	name = name ? name : whole->name;
	/* Some programs ask for a kernel again before every launch. */
	if (known->code == part.code && known->owner == part.owner && same_name(known->name, name))
		return;
	part.name = name ? strdup(name) : NULL;
	replace(known, part);
}

void handles_add_part(void *handle, void *parent, const char *name, bool is_kernel)
{
	tables_lock();
	add_part(handle_of(handle), parent, name, is_kernel);
	tables_unlock();
}

/* For a handle that came by a call which we do not watch, such as cuLibraryEnumerateKernels. */
static void ask_driver(struct known_handle *known, void *handle)
{
	const char *name = NULL;
	cuda_library library = NULL;
	cuda_module module = NULL;

	if (REAL(function_name, &name, handle) == DRIVER_OK &&
	    REAL(function_module, &module, handle) == DRIVER_OK)
		add_part(known, module, name, false);
	else if (REAL(kernel_name, &name, handle) == DRIVER_OK &&
		 REAL(kernel_library, &library, handle) == DRIVER_OK)
		add_part(known, library, name, true);
	if (!known->name)
		replace(known, (struct known_handle){.name = strdup(name ? name : "(unnamed)")});
}

struct known_handle *handles_kernel(void *handle)
{
	struct known_handle *known = handle_of(handle);

	if (known && (!known->name || (known->code && !known->code->number)))
		ask_driver(known, handle);
	return known && known->name ? known : NULL;
}

struct launch_site *handles_site(const struct known_handle *kernel, cuda_context context)
{
	struct table_entry *entry = entry_of(kernel, context);

	if (!entry)
		return NULL;
	if (entry->site.generation != kernel->generation) {
		if (sites == MOST_SITES)
			return NULL;
		entry->site = (struct launch_site){sites++, kernel->generation, .next = 1};
	}
	return &entry->site;
}
