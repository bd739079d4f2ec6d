#include "present/budgets.h"

void present_budgets(struct page *page, const struct budgets *budgets)
{
    (void)page, (void)budgets;
}
