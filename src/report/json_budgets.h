/* The "budgets" member of a JSON report or comparison. */
#ifndef GCPLOT_REPORT_JSON_BUDGETS_H
#define GCPLOT_REPORT_JSON_BUDGETS_H

#include "analysis/budget/budget.h"
#include "report/json_writer.h"

/* Writes the key and its array. A run that cannot answer a rule has no entry for it. */
void json_put_budgets(struct json_writer *writer, const struct budgets *budgets);

#endif
