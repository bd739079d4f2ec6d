/* Telling apps apart by name, where a log may hold only a tag that Android cut from the name. */
#ifndef GCPLOT_ANALYSIS_APPS_H
#define GCPLOT_ANALYSIS_APPS_H

#include "base/intern.h"

bool same_app(const char *label, const char *other);

/* The fullest name seen for each tag. It borrows the labels. Zeroed, it is empty. */
struct app_names {
    struct intern tags;
    const char **fullest;
    size_t capacity;
};

void app_names_add(struct app_names *names, const char *label);

/* The fullest name of the app that label stands for, which may be label itself. */
const char *app_names_find(const struct app_names *names, const char *label);

void app_names_free(struct app_names *names);

#endif
