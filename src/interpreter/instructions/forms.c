#include "interpreter/instructions/forms.h"

#include <string.h>

#include "base/list.h"

static const struct {
	const struct ptx_form *forms;
	enum ptx_role role;
} tables[] = {
	{move_forms, ROLE_MOVE},	  {integer_forms, ROLE_ARITHMETIC},
	{bit_forms, ROLE_ARITHMETIC},	  {transfer_forms, ROLE_MEMORY},
	{compare_forms, ROLE_ARITHMETIC}, {control_forms, ROLE_CONTROL},
	{convert_forms, ROLE_ARITHMETIC}, {float_forms, ROLE_ARITHMETIC},
	{exchange_forms, ROLE_EXCHANGE},  {approximate_forms, ROLE_ARITHMETIC},
	{atomic_forms, ROLE_MEMORY},	  {async_forms, ROLE_MEMORY},
	{fragment_forms, ROLE_MEMORY},	  {wgmma_forms, ROLE_CONTROL},
	{texture_forms, ROLE_MEMORY},	  {bulk_forms, ROLE_MEMORY},
	{cluster_forms, ROLE_CONTROL},	  {cluster_memory_forms, ROLE_MEMORY},
};

const struct ptx_form *ptx_form_table(size_t number, enum ptx_role *role)
{
	if (number >= ARRAY_LENGTH(tables))
		return NULL;
	*role = tables[number].role;
	return tables[number].forms;
}

const struct ptx_form *ptx_form_named(const char *name)
{
	for (size_t i = 0; i < ARRAY_LENGTH(tables); i++)
		for (const struct ptx_form *form = tables[i].forms; form->name; form++)
			if (*form->name == *name && strcmp(form->name, name) == 0)
				return form;
	return NULL;
}
