#include "parsers/snapshot/stored_groups.h"

bool stored_groups_read(struct json *json, struct text key, struct run *run)
{
    (void)json, (void)key, (void)run;
    return false;
}
