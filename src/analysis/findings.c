#include "analysis/findings.h"

void findings_collect(struct analysis *analysis, struct findings *list)
{
    const struct findings *stored = &analysis->run->stored_findings;
    for (size_t i = 0; i < stored->count; i++) {
        const struct finding *each = &stored->items[i];
        findings_add(list, text_of(each->id), text_of(each->message), text_of(each->remedy));
    }
    list->checked = stored->checked;
}
