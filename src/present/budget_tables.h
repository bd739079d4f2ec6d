/* Each budget with what was measured, kept or broken. */
#ifndef GCPLOT_PRESENT_BUDGET_TABLES_H
#define GCPLOT_PRESENT_BUDGET_TABLES_H

#include "analysis/budget/budget.h"
#include "present/page.h"

/* Adds nothing where there are no budgets. */
void present_budgets(struct page *page, const struct budgets *budgets);

#endif
