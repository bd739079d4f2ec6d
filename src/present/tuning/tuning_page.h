/* The result of gcplot tune: the answer, how to apply it, its price, and what else was tried. */
#ifndef GCPLOT_PRESENT_TUNING_TUNING_PAGE_H
#define GCPLOT_PRESENT_TUNING_TUNING_PAGE_H

#include "analysis/tuning/tuning.h"
#include "present/page.h"

void present_tuning(struct page *page, const struct tuning *tuning);

#endif
