/* The parts of Android's runs that the JSON report does not show. */
#include "unit.h"

#include "parsers/reader.h"

#define PREFIX(tag) "03-14 00:00:10.000  4312  4321 I " tag ": "
#define COLLECTION                                                                                 \
    "Alloc young concurrent copying GC freed 1(1KB) AllocSpace objects, 0(0B) LOS objects, "       \
    "54% free, 9MB/21MB, paused 1ms total 250ms\n"
#define FAILURE "Failed to allocate a 16 byte allocation with 8 free bytes and 8B until OOM"
#define REPORT(age_ms, count)                                                                      \
    "*** ART internal metrics ***\ntimestamp_since_start_ms: " age_ms "\n"                         \
    "GcWorldStopCount: count = " count "\n"                                                        \
    "FullGcCollectionTime: range = 0...60000, buckets: " count ",0,0\n"                            \
    "*** Done dumping ART internal metrics ***\n"

static const struct run *read_run(struct dataset *dataset, const char *log)
{
    struct text bytes = text_of(log);
    struct stream in;
    struct error err = {""};
    stream_open_memory(&in, &bytes);
    assert_true(reader_read_stream(&(struct reader){.dataset = dataset}, &in, "log", &err));
    stream_close(&in);
    assert_int_equal(dataset->runs.count, 1);
    return dataset->runs.items[0];
}

TEST(a_collection_starts_its_duration_before_its_line)
{
    struct dataset dataset = {0};
    const struct run *run = read_run(&dataset, PREFIX("art") COLLECTION);
    assert_int_equal(records_start_ns(&run->records, 0) % NS_PER_DAY, 9750 * NS_PER_MS);
    assert_string_equal(records_tag(&run->records, TAG_CAUSE, 0), "Alloc");
    assert_string_equal(records_tag(&run->records, TAG_COLLECTOR, 0), "young concurrent copying");
    dataset_free(&dataset);
}

TEST(an_error_that_is_repeated_is_marked_once)
{
    struct dataset dataset = {0};
    const struct run *run =
        read_run(&dataset, COLLECTION "Forcing collection of SoftReferences for 16B allocation\n"
                                      "Throwing OutOfMemoryError \"" FAILURE "\"\n"
                                      "java.lang.OutOfMemoryError: " FAILURE "\n"
                                      "Caused by: java.lang.OutOfMemoryError: " FAILURE "\n");
    assert_int_equal(run->mark_count, 2);
    assert_int_equal(run->marks[0].kind, MARK_PRESSURE);
    assert_int_equal(run->marks[1].kind, MARK_OUT_OF_MEMORY);
    dataset_free(&dataset);
}

static bool is_system(const char *tag)
{
    struct dataset dataset = {0};
    struct buf log = {0};
    buf_printf(&log, "I/%s( 4312): %s", tag, COLLECTION);
    bool found = read_run(&dataset, log.ptr)->is_system;
    buf_free(&log);
    dataset_free(&dataset);
    return found;
}

TEST(the_system_is_known_by_tags_that_are_cut_short)
{
    assert_true(is_system("system_server"));
    assert_true(is_system("m.android.phon"));
    assert_true(is_system("ndroid.systemui"));
    assert_true(is_system("d.process.acor"));
    assert_true(is_system(".gms.persistent"));
    assert_false(is_system(".android.sample"));
    assert_false(is_system("zygote64")); /* the tag of every app on Android 8 */
}

TEST(reports_give_intervals_and_histograms)
{
    struct dataset dataset = {0};
    const struct run *run = read_run(&dataset, REPORT("1000", "3") REPORT("6000", "10"));
    assert_int_equal(run->clock.kind, CLOCK_ELAPSED);
    assert_int_equal(run->begin_ns, 0);
    assert_int_equal(run->intervals.ends_ns[1], 6 * NS_PER_S);
    assert_true(intervals_find(&run->intervals, metric_collections(GEN_ALL))[1] == 7);
    assert_int_equal(run->histogram_count, 1);
    assert_true(run->histograms[0].high == 60);
    assert_int_equal(run->histograms[0].counts[0], 10);
    dataset_free(&dataset);
}

TEST(lines_after_a_report_keep_their_times)
{
    struct dataset dataset = {0};
    const struct run *run =
        read_run(&dataset, "----- pid 4312 -----\n" REPORT("1000", "3") PREFIX("art") COLLECTION);
    assert_int_equal(run->clock.kind, CLOCK_YEAR);
    assert_true(run_has_time_axis(run));
    assert_true(run->intervals.ends_ns[0] == TIME_NONE);
    dataset_free(&dataset);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_collection_starts_its_duration_before_its_line),
        cmocka_unit_test(an_error_that_is_repeated_is_marked_once),
        cmocka_unit_test(the_system_is_known_by_tags_that_are_cut_short),
        cmocka_unit_test(reports_give_intervals_and_histograms),
        cmocka_unit_test(lines_after_a_report_keep_their_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
