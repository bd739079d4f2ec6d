#include <stdio.h>

#include "parsers/reader.h"
#include "report/json.h"

int main(int argc, char **argv)
{
    struct dataset dataset = {0};
    struct reader reader = {.dataset = &dataset};
    int status = 0;
    for (int i = 1; i < argc; i++) {
        struct error err = {""};
        if (strcmp(argv[i], "--format") == 0)
            i++;
        else if (strcmp(argv[i], "report") != 0 && !reader_read_path(&reader, argv[i], false, &err))
            status = 2;
        if (failed(&err))
            fprintf(stderr, "gcplot: %s\n", err.message);
    }
    for (size_t i = 0; i < dataset.warnings.count; i++)
        fprintf(stderr, "gcplot: %s\n", dataset.warnings.items[i]);
    struct buf out = {0};
    json_write_runs(&out, &dataset.runs);
    fputs(buf_string(&out), stdout);
    buf_free(&out);
    dataset_free(&dataset);
    return status;
}
