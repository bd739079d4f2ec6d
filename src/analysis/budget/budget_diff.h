/* Budgets on a comparison: a value tests the new side's median, a signed percentage its change. */
#ifndef GCPLOT_ANALYSIS_BUDGET_DIFF_H
#define GCPLOT_ANALYSIS_BUDGET_DIFF_H

#include "analysis/budget/budget.h"
#include "analysis/compare/compare.h"

void budgets_check_diff(struct budgets *budgets, const struct diff *diff, bool were_picked);

#endif
