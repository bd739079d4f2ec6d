#include "analysis/compare/pairing.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/apps.h"
#include "base/mem.h"

enum { UNPAIRED_NAMES_MAX = 5 };

enum file_match { FILES_IGNORED, FILES_BY_NAME, FILES_BY_STEM };

struct pairer {
    const struct side *sides;
    size_t side_count;
    enum file_match files;
    bool by_name;
    struct app_names apps;
    struct intern keys; /* numbered like the subjects */
    size_t capacity;
};

static bool is_app(const struct run *run)
{
    return run->runtime->runs_are_apps;
}

/* NULL for a run that goes by no name. A command line is not one: settings change it. */
static const char *name_of(const struct pairer *pairer, const struct run *run)
{
    if (run->label && is_app(run))
        return app_names_find(&pairer->apps, run->label);
    return run->label_is_name ? run->label : NULL;
}

static struct text file_of(const struct side *side, const struct run *run, enum file_match match)
{
    if (match == FILES_IGNORED)
        return text_of("");
    struct text name = text_of(run->source);
    eat(&name, side->folder);
    while (eat_char(&name, '/'))
        continue;
    const char *dot = match == FILES_BY_STEM ? text_find_last(name, ".") : NULL;
    return dot && dot > name.ptr ? text_between(name.ptr, dot) : name;
}

/* Where no name is shared, extensions are left off, so that app.json meets app.csv. */
static enum file_match choose_file_match(const struct side *sides, size_t side_count)
{
    for (size_t side = 0; side < side_count; side++) {
        if (!sides[side].folder)
            return FILES_IGNORED;
    }
    struct intern base_names = {0};
    bool shared = false;
    for (size_t side = 0; side < side_count; side++) {
        for (size_t i = 0; i < sides[side].runs.count; i++) {
            struct text name = file_of(&sides[side], sides[side].runs.items[i], FILES_BY_NAME);
            if (side == 0)
                intern_add(&base_names, name);
            else
                shared |= intern_find(&base_names, name, &(uint32_t){0});
        }
    }
    intern_free(&base_names);
    return shared ? FILES_BY_NAME : FILES_BY_STEM;
}

/* Whether a nameless app shares its log with another process, so that it cannot be told. */
static bool is_stranger(const struct run_list *runs, size_t index)
{
    const struct run *run = runs->items[index];
    if (!is_app(run) || run->label)
        return false;
    for (size_t near = index ? index - 1 : 0; near <= index + 1 && near < runs->count; near++) {
        if (runs->items[near]->execution.number == run->execution.number &&
            runs->items[near]->pid != run->pid)
            return true;
    }
    return false;
}

static bool has_several_names(const struct pairer *pairer, const struct run_list *runs)
{
    const char *first = runs->count ? name_of(pairer, runs->items[0]) : NULL;
    for (size_t i = 0; i < runs->count; i++) {
        const char *name = name_of(pairer, runs->items[i]);
        if (is_stranger(runs, i) || strcmp(name ? name : "", first ? first : "") != 0)
            return true;
    }
    return false;
}

static void place_run(struct pairer *pairer, struct subjects *subjects, size_t side, size_t index)
{
    const struct run_list *runs = &pairer->sides[side].runs;
    struct run *run = runs->items[index];
    const char *name = pairer->by_name ? name_of(pairer, run) : NULL;
    bool stranger = is_stranger(runs, index);
    struct buf label = {0};
    buf_add(&label, file_of(&pairer->sides[side], run, pairer->files));
    if (name || stranger)
        buf_separate(&label, ": ");
    if (name)
        buf_puts(&label, name);
    else if (stranger)
        buf_printf(&label, "pid %" PRId64, run->pid);

    char *key =
        string_printf("%s %zu %s", run->runtime->name, stranger ? side + 1 : 0, buf_string(&label));
    uint32_t number = intern_add(&pairer->keys, text_of(key));
    free(key);
    if (number == subjects->count) {
        subjects->items =
            mem_grow(subjects->items, &pairer->capacity, number + 1, sizeof *subjects->items);
        subjects->items[subjects->count++] = (struct subject){
            .label = label.len ? buf_take(&label) : NULL,
            .sides = mem_zeroed(pairer->side_count, sizeof(struct run_list)),
        };
    }
    run_list_push(&subjects->items[number].sides[side], run);
    buf_free(&label);
}

/* Warns of the subjects that one side has and the other lacks. */
static void warn_unpaired(const struct pairer *pairer, const struct subjects *subjects, size_t has,
                          size_t lacks, struct strings *warnings)
{
    struct buf names = {0};
    size_t count = 0;
    for (size_t i = 0; i < subjects->count; i++) {
        const struct subject *subject = &subjects->items[i];
        if (!subject->sides[has].count || subject->sides[lacks].count ||
            ++count > UNPAIRED_NAMES_MAX)
            continue;
        buf_separate(&names, ", ");
        if (subject->label)
            buf_puts(&names, subject->label);
        else
            buf_printf(&names, "the unnamed %s runs", subject->sides[has].items[0]->runtime->title);
    }
    if (count > UNPAIRED_NAMES_MAX)
        buf_printf(&names, " and %zu more", count - UNPAIRED_NAMES_MAX);
    if (count)
        strings_push(warnings, string_printf("%s: no partner in %s for %s", pairer->sides[has].name,
                                             pairer->sides[lacks].name, names.ptr));
    buf_free(&names);
}

static bool share_a_runtime(const struct run_list *a, const struct run_list *b)
{
    struct intern names = {0};
    bool is_shared = false;
    for (size_t i = 0; i < a->count; i++)
        intern_add(&names, text_of(a->items[i]->runtime->name));
    for (size_t i = 0; i < b->count && !is_shared; i++)
        is_shared = intern_find(&names, text_of(b->items[i]->runtime->name), &(uint32_t){0});
    intern_free(&names);
    return is_shared;
}

static bool check_common(const struct pairer *pairer, const struct subjects *subjects, size_t side,
                         struct error *err)
{
    for (size_t i = 0; i < subjects->count; i++) {
        if (subjects->items[i].sides[0].count && subjects->items[i].sides[side].count)
            return true;
    }
    const struct side *base = &pairer->sides[0];
    const struct side *other = &pairer->sides[side];
    if (base->runs.count == 0 || other->runs.count == 0)
        return fail(err, "%s: no run to compare", base->runs.count ? other->name : base->name);
    if (!share_a_runtime(&base->runs, &other->runs))
        return fail(err, "cannot compare different runtimes: %s is %s, and %s is %s", base->name,
                    base->runs.items[0]->runtime->title, other->name,
                    other->runs.items[0]->runtime->title);
    return fail(err, "%s and %s have nothing in common: %s", base->name, other->name,
                pairer->files ? "folders are paired by file name; to compare their files as "
                                "repeats, write BASE/* --vs NEW/*"
                              : "no app or label is on both sides; choose what to compare with "
                                "--label, --pid or --run");
}

/* With one name a side there is no choice to make, so they meet whatever they are called. */
static void label_only_subjects(const struct pairer *pairer, struct subjects *subjects, size_t side,
                                struct strings *warnings)
{
    const char *base = name_of(pairer, pairer->sides[0].runs.items[0]);
    const char *other = name_of(pairer, pairer->sides[side].runs.items[0]);
    if (base && other && strcmp(base, other) != 0)
        strings_push(warnings,
                     string_printf("comparing %s with %s, though their names differ", base, other));
    else if (base && other && !subjects->items[0].label)
        subjects->items[0].label = mem_string(base);
}

static void subject_free(struct subject *subject, size_t side_count)
{
    for (size_t side = 0; side < side_count; side++)
        run_list_free(&subject->sides[side]);
    free(subject->sides);
    free(subject->label);
}

static bool is_paired(const struct subject *subject, size_t side_count)
{
    bool has_partner = false;
    for (size_t side = 1; side < side_count; side++)
        has_partner |= subject->sides[side].count > 0;
    return has_partner && subject->sides[0].count;
}

/* Keeps their order, but for the system's own processes, which go last. */
static void drop_unpaired(struct subjects *subjects)
{
    struct subject *system = mem_zeroed(subjects->count, sizeof *system);
    size_t system_count = 0;
    size_t kept = 0;
    for (size_t i = 0; i < subjects->count; i++) {
        struct subject *subject = &subjects->items[i];
        if (!is_paired(subject, subjects->side_count))
            subject_free(subject, subjects->side_count);
        else if (subject->sides[0].items[0]->is_system)
            system[system_count++] = *subject;
        else
            subjects->items[kept++] = *subject;
    }
    for (size_t i = 0; i < system_count; i++)
        subjects->items[kept++] = system[i];
    subjects->count = kept;
    free(system);
}

static void learn_names(struct pairer *pairer)
{
    for (size_t side = 0; side < pairer->side_count; side++) {
        const struct run_list *runs = &pairer->sides[side].runs;
        for (size_t i = 0; i < runs->count; i++) {
            if (runs->items[i]->label && is_app(runs->items[i]))
                app_names_add(&pairer->apps, runs->items[i]->label);
        }
    }
    for (size_t side = 0; side < pairer->side_count; side++)
        pairer->by_name |= has_several_names(pairer, &pairer->sides[side].runs);
}

bool pair_sides(struct subjects *subjects, const struct side *sides, size_t side_count,
                struct strings *warnings, struct error *err)
{
    struct pairer pairer = {sides, side_count, .files = choose_file_match(sides, side_count)};
    *subjects = (struct subjects){.side_count = side_count};
    learn_names(&pairer);
    for (size_t side = 0; side < side_count; side++) {
        for (size_t i = 0; i < sides[side].runs.count; i++)
            place_run(&pairer, subjects, side, i);
    }
    for (size_t side = 1; side < side_count && check_common(&pairer, subjects, side, err); side++) {
        warn_unpaired(&pairer, subjects, 0, side, warnings);
        warn_unpaired(&pairer, subjects, side, 0, warnings);
        if (!pairer.by_name)
            label_only_subjects(&pairer, subjects, side, warnings);
    }
    drop_unpaired(subjects);
    app_names_free(&pairer.apps);
    intern_free(&pairer.keys);
    return !failed(err);
}

void subjects_free(struct subjects *subjects)
{
    for (size_t i = 0; i < subjects->count; i++)
        subject_free(&subjects->items[i], subjects->side_count);
    free(subjects->items);
    *subjects = (struct subjects){0};
}
