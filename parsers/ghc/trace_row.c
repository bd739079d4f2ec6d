#include "parsers/ghc/trace_row.h"

#include "base/clock.h"
#include "model/metric.h"

/* Like trace_row_scan, these return the end of what they read, or NULL, and check no length. */
static inline const char *scan_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

static inline const char *scan_digits(const char *at, ptrdiff_t most, uint64_t *value)
{
    const char *begin = at;
    uint64_t digits = 0;
    for (; is_digit(*at); at++)
        digits = digits * 10 + (uint64_t)(*at - '0');
    *value = digits;
    return at > begin && at - begin <= most ? at : NULL;
}

/* Three decimals, or two up to GHC 7.8. */
static inline const char *scan_seconds(const char *at, uint64_t *ns, uint64_t *resolution_ns)
{
    bool negative = *at == '-';
    uint64_t whole = 0;
    uint64_t fraction = 0;
    const char *point = scan_digits(at + negative, 9, &whole);
    if (!point || *point != '.' || !(at = scan_digits(point + 1, 3, &fraction)) || at < point + 3)
        return NULL;
    *resolution_ns = at == point + 3 ? 10 * NS_PER_MS : NS_PER_MS;
    *ns = whole * NS_PER_S + fraction * *resolution_ns;
    if (negative && *ns)
        *ns = NO_READING;
    return at;
}

const char *trace_row_scan(const char *at, struct trace_row *row)
{
    for (enum trace_field field = 0; field < FIELD_COUNT; field++) {
        at = scan_blanks(at);
        at = field >= FIELD_GC_CPU && field <= FIELD_END
                 ? scan_seconds(at, &row->values[field], &row->resolution_ns)
                 : scan_digits(at, 18, &row->values[field]);
        if (!at || !is_blank(*at))
            return NULL;
    }
    at = scan_blanks(at);
    for (const char *label = GENERATION_LABEL; *label; label++) {
        if (*at++ != *label)
            return NULL;
    }
    uint64_t generation = 0;
    at = scan_digits(scan_blanks(at), 2, &generation);
    row->generation = (int)(generation % GENERATIONS_MAX);
    return at && *at == ')' && generation < GENERATIONS_MAX ? at + 1 : NULL;
}

/* Counts fields back from the label. */
const char *trace_row_find(struct text message, const char *label, struct trace_row *row)
{
    const char *at = label;
    for (enum trace_field field = 0; field < FIELD_COUNT; field++) {
        while (at > message.ptr && is_blank(at[-1]))
            at--;
        while (at > message.ptr && !is_blank(at[-1]))
            at--;
    }
    bool is_closed = text_contains(text_between(label, message.ptr + message.len), ")");
    return is_closed && trace_row_scan(at, row) ? at : NULL;
}
