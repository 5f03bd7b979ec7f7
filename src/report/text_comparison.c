#include "report/text.h"

void text_comparison(struct page *page, const struct record *record)
{
	(void)page;
	(void)record;
}
