/* One process's log, which goes through the usual parsers as it arrives, and on to the journal. */
#ifndef GCPLOT_RECORD_TRANSCRIPT_H
#define GCPLOT_RECORD_TRANSCRIPT_H

#include "parsers/intake.h"
#include "record/recorder.h"

/* Must not move while it is open. */
struct transcript {
    struct launch *launch;
    struct journal *journal;
    bool is_commands_own; /* its process is the program that the command names */
    enum runtime runtime;
    int64_t pid;
    char *label;
    int64_t begin_ns;

    struct dataset dataset;
    struct intake intake;
    struct router *router; /* NULL once the log has ended */
    struct buf previous;
    uint64_t line_count;
    int64_t arrival_ns; /* of the latest line */

    struct journal_run run;
    bool declared;
    size_t rows_saved;
};

/* pid may be PID_NONE. */
struct transcript *transcript_open(struct launch *launch, enum runtime runtime, int64_t pid,
                                   const char *label, int64_t begin_ns);

/* line is without its end. */
void transcript_feed(struct transcript *transcript, struct text line, int64_t arrival_ns);

/* Saves the rows that no later line will add to. */
void transcript_save_rows(struct transcript *transcript);

/* Ends the log, and returns the run that it made, which may be empty, for amending. */
struct run *transcript_end(struct transcript *transcript);

/* Saves the rest; or, if no row was saved, `better` instead. end_ns is TIME_NONE if it runs on. */
void transcript_save(struct transcript *transcript, const struct run *better, int64_t end_ns);

void transcript_destroy(struct transcript *transcript);

#endif
