#include "analysis/findings/findings.h"

#include "analysis/findings/inquiry.h"
#include "analysis/findings/remedies.h"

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

/* Why a run without findings gets no plain all-clear, or NULL. */
static const char *remark_for(const struct inquiry *inquiry)
{
    if (inquiry->traits & TRAIT_HEAP_RISING)
        return "The heap keeps growing, but its collections do not tell whether that is a leak.";
    if (!inquiry->checked || inquiry->doubtful)
        return inquiry->run->snapshot ? NULL : "Too little data to judge.";
    if (inquiry->excused)
        return "Nothing stands out after the warm-up.";
    if (!analysis_value(inquiry->analysis, metric_plain(Q_WALL)).known)
        return "Nothing stands out, but without a clock the collector's share is unknown.";
    return NULL;
}

/* Remedies are chosen last, so that each can allow for everything else that was found. */
static void list_findings(const struct inquiry *inquiry, struct findings *list)
{
    for (enum finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        if (!inquiry_found(inquiry, kind) || list->count == FINDINGS_MAX)
            continue;
        const struct evidence *evidence = &inquiry->evidence[kind];
        const char *remedy = remedy_for(kind, inquiry->run->runtime, inquiry->traits);
        struct finding *finding = findings_add(list, text_of(rules[kind].id),
                                               buf_text(&evidence->message), text_of(remedy));
        finding->quantity = evidence->quantity;
        finding->row = evidence->row;
    }
    bool doubtful = inquiry->doubtful || (inquiry->traits & TRAIT_HEAP_RISING);
    list->checked = list->count > 0 || (inquiry->checked && !doubtful);
    list->remark = list->count ? NULL : remark_for(inquiry);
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
