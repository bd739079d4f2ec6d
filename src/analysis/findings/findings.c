#include "analysis/findings/findings.h"

#include "analysis/findings/inquiry.h"
#include "analysis/findings/remedies.h"
#include "base/mem.h"

enum { FINDINGS_MAX = 5 };

static const struct {
    const char *id;
    void (*find)(struct inquiry *inquiry);
} rules[FINDING_KIND_COUNT] = {
    [FINDING_NEAR_OOM] = {"near-oom", find_near_oom},
    [FINDING_THRASHING] = {"thrashing", find_thrashing},
    [FINDING_LIVE_GROWTH] = {"live-growth", find_live_growth},
    [FINDING_SLOW_SYNC] = {"slow-sync", find_slow_sync},
    [FINDING_GC_HEAVY] = {"gc-heavy", find_gc_heavy},
    [FINDING_FUTILE] = {"futile-collections", find_futile_collections},
    [FINDING_LONG_PAUSES] = {"long-pauses", find_long_pauses},
    [FINDING_FRAGMENTATION] = {"fragmentation", find_fragmentation},
    [FINDING_EXPLICIT_GC] = {"explicit-gc", find_explicit_gc},
    [FINDING_LARGE_OBJECTS] = {"large-objects", find_large_objects},
    [FINDING_CHURN] = {"churn", find_churn},
};

/* Without the whole run's clock, a few collections may be any few of a great many. */
static bool is_short_excerpt(const struct inquiry *inquiry)
{
    enum { FEWEST = 30 };
    struct analysis *analysis = inquiry->analysis;
    struct value wall = analysis_value(analysis, metric_plain(Q_WALL));
    bool is_whole = wall.known && !analysis_wall_is_span(analysis) && !inquiry->run->cut_off;
    return !is_whole && (analysis_value(analysis, metric_collections(GEN_ALL)).number < FEWEST ||
                         (wall.known && wall.number < 1));
}

/* Why a run without findings gets no plain all-clear, or NULL. */
static const char *explain_silence(const struct inquiry *inquiry)
{
    const struct run *run = inquiry->run;
    if (run->snapshot)
        return NULL;
    if (!inquiry->checked || inquiry->doubtful || is_short_excerpt(inquiry))
        return "Too little data to judge.";
    if (execution_failed(&run->execution))
        return "No finding, but a command that failed proves little.";
    if (run->lacks_sibling)
        return "No finding here, but another process's data is missing.";
    if (is_partial_by_loss(run, metric_collections(GEN_ALL)))
        return "No finding in what is there, but some of the data is missing.";
    if (inquiry->excused)
        return "Nothing stands out after the warm-up.";
    if (!analysis_value(inquiry->analysis, metric_plain(Q_WALL)).known)
        return "Nothing stands out, but without a clock the collector's share is unknown.";
    return NULL;
}

static const char *remark_for(const struct inquiry *inquiry, const struct findings *list)
{
    if (inquiry->traits & TRAIT_HEAP_RISING && !inquiry_found(inquiry, FINDING_LIVE_GROWTH))
        return "The heap keeps growing, but its collections do not tell whether that is a leak.";
    return list->count ? NULL : explain_silence(inquiry);
}

/* Remedies are chosen last, so that each can allow for everything else that was found. */
static void list_findings(const struct inquiry *inquiry, struct findings *list)
{
    for (enum finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        if (!inquiry_found(inquiry, kind) || list->count == FINDINGS_MAX)
            continue;
        const struct evidence *evidence = &inquiry->evidence[kind];
        struct buf remedy = {0};
        remedy_write(&remedy, kind, inquiry);
        struct finding *finding = findings_add(list, text_of(rules[kind].id),
                                               buf_text(&evidence->message), buf_text(&remedy));
        finding->quantity = evidence->quantity;
        finding->row = evidence->row;
        buf_free(&remedy);
    }
    const char *remark = remark_for(inquiry, list);
    list->checked = list->count > 0 || inquiry->checked;
    list->remark = remark ? mem_string(remark) : NULL;
}

void findings_collect(struct analysis *analysis, struct findings *list)
{
    const struct run *run = analysis->run;
    /* A stored report is not judged again: without its rows, the shutdown cannot be left out. */
    if (run->is_stored_report) {
        findings_append_all(list, &run->stored_findings);
        return;
    }
    struct inquiry inquiry;
    inquiry_init(&inquiry, analysis);
    for (enum finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        if (remedy_for(kind, run->runtime, 0))
            rules[kind].find(&inquiry);
    }
    note_costs(&inquiry);
    if (!analysis->interrupted)
        list_findings(&inquiry, list);
    inquiry_free(&inquiry);
}
