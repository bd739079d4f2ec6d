/* Undoes a spreadsheet's sorting, and notices its filtering, by the collections' numbers. */
#ifndef GCPLOT_PARSERS_GCPLOT_ORDER_H
#define GCPLOT_PARSERS_GCPLOT_ORDER_H

#include "model/run.h"

/* Unless every row has a number, goes by start times, and cannot tell that rows are missing. */
void order_rows(struct run *run, const struct column *numbers);

#endif
