#include "plot/chart.h"

#include <math.h>
#include <stdlib.h>

#include "base/mem.h"

struct chart *chart_create(enum chart_kind kind, const char *title, const char *caption)
{
    struct chart *chart = mem_zeroed(1, sizeof *chart);
    chart->kind = kind;
    chart->title = mem_string(title);
    chart->caption = caption ? mem_string(caption) : NULL;
    return chart;
}

void chart_destroy(struct chart *chart)
{
    if (!chart)
        return;
    for (size_t i = 0; i < chart->series_count; i++) {
        struct series *series = &chart->series[i];
        free(series->name);
        free(series->detail);
        free(series->xs);
        free(series->ys);
        free(series->source.context);
    }
    free(chart->series);
    free(chart->marks);
    free(chart->mark_legend);
    free(chart->title);
    free(chart->caption);
    free(chart);
}

struct series *chart_add(struct chart *chart, const char *name, const char *detail, unsigned ink)
{
    chart->series = mem_grow(chart->series, &chart->series_capacity, chart->series_count + 1,
                             sizeof *chart->series);
    struct series *series = &chart->series[chart->series_count++];
    *series = (struct series){
        .name = mem_string(name),
        .detail = detail ? mem_string(detail) : NULL,
        .ink = ink,
    };
    return series;
}

void chart_add_bar(struct chart *chart, const char *name, double value, const char *detail,
                   unsigned ink)
{
    chart_add(chart, name, detail, ink)->value = value;
    chart->x.high = chart->kind == CHART_STACK ? chart->x.high + value : fmax(chart->x.high, value);
}

void chart_add_mark(struct chart *chart, struct chart_mark mark)
{
    chart->marks =
        mem_grow(chart->marks, &chart->mark_capacity, chart->mark_count + 1, sizeof mark);
    chart->marks[chart->mark_count++] = mark;
}

void series_set_points(struct series *series, const double *xs, const double *ys, size_t count)
{
    series->xs = mem_copy(xs, count, sizeof *xs);
    series->ys = mem_copy(ys, count, sizeof *ys);
    series->count = count;
}

struct label series_label(const struct series *series, double value)
{
    return value == 0 && series->zero_label.text[0] ? series->zero_label
                                                    : format_value(value, series->unit);
}

struct extent {
    double smallest_positive;
    double largest;
    bool has_zero;
};

static void extend(struct extent *extent, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        extent->has_zero |= values[i] == 0;
        extent->largest = fmax(extent->largest, values[i]);
        if (values[i] > 0)
            extent->smallest_positive = fmin(extent->smallest_positive, values[i]);
    }
}

void chart_fit_distribution(struct chart *chart, enum unit unit, bool log)
{
    struct extent extent = {.smallest_positive = INFINITY};
    for (size_t i = 0; i < chart->series_count; i++)
        extend(&extent, chart->series[i].xs, chart->series[i].count);
    if (unit == UNIT_RATIO && !log)
        chart->x = axis_linear(unit, 0, fmax(1, extent.largest));
    else if (log)
        chart->x = axis_log(unit, extent.smallest_positive, extent.largest, extent.has_zero);
    else
        chart->x = axis_linear(unit, 0, extent.largest * 1.02);
}

static void bin_spans(const struct axis *x, const struct series *series, int count, double *values)
{
    for (size_t i = 0; i < series->count; i++) {
        double from = i ? series->xs[i - 1] : x->low;
        if (series->xs[i] < x->low || from > x->high)
            continue;
        /* A span that ends on a bin's edge does not reach into that bin. */
        int first = axis_bin(x, from, count);
        int last = axis_bin(x, series->xs[i] - (series->xs[i] - from) * 1e-6, count);
        for (int bin = int_min(first, last); bin <= last; bin++)
            values[bin] = fmax(values[bin], series->ys[i]);
    }
}

struct axis chart_bin_lane(const struct chart *chart, const struct series *series, size_t count,
                           double *values)
{
    for (size_t i = 0; i < count; i++)
        values[i] = NAN;
    if (series->source.bin && count) {
        double *edges = mem_resize(NULL, count + 1, sizeof *edges);
        for (size_t i = 0; i < count; i++)
            edges[i] = axis_value(&chart->x, (double)i / (double)count);
        edges[count] = nextafter(chart->x.high, INFINITY);
        series->source.bin(series->source.context, edges, count, values);
        free(edges);
    } else if (count) {
        bin_spans(&chart->x, series, (int)count, values);
    }
    struct extent extent = {.smallest_positive = INFINITY, .largest = series->y_high};
    extend(&extent, values, count);
    struct axis y = {.unit = series->unit, .high = extent.largest};
    if (series->log && extent.largest > 0) {
        y.log = true;
        double below_all = fmin(extent.smallest_positive, extent.largest) * 0.9;
        y.low = unit_is_binary(y.unit) ? exp2(floor(log2(below_all)))
                                       : pow(10, floor(log10(below_all)));
    }
    return y;
}

void chart_bin_density(const struct chart *chart, const struct series *series, size_t count,
                       double *heights)
{
    double peak = 0;
    for (size_t i = 0; i < count; i++)
        heights[i] = 0;
    for (size_t i = 0; count && i < series->count; i++) {
        double *weight = &heights[axis_bin(&chart->x, series->xs[i], (int)count)];
        *weight += series->ys[i];
        peak = fmax(peak, *weight);
    }
    for (size_t i = 0; i < count; i++)
        heights[i] = heights[i] > 0 ? sqrt(heights[i] / peak) : NAN;
}
