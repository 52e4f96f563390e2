// Each NAME.scene.jsonl here must give NAME.trace.jsonl, on any thread count and kernel, and also
// when each of its boxes is given as a hull.
#include "formats/detect/file_input.h"
#include "support/json_lines.h"
#include "support/line_reader.h"
#include "tests/formats/replay.h"
#include "tests/support/files.h"

#include <glob.h>
#include <limits.h>
#include <math.h>

#define TOLERANCE 0.001 // the expected traces' numbers hold to this
#define FOLDER OVERLAP_SOURCE_DIR "/tests/conformance/"
#define SCENE_SUFFIX ".scene.jsonl"

// The same keys in the same order, and the same values.
static bool same_value(json_t *expected, json_t *actual)
{
    if (json_is_number(expected) && json_is_number(actual))
        return fabs(json_number_value(expected) - json_number_value(actual)) <= TOLERANCE;
    if (json_is_array(expected) && json_is_array(actual)) {
        bool same = json_array_size(expected) == json_array_size(actual);
        for (size_t i = 0; same && i < json_array_size(expected); i++)
            same = same_value(json_array_get(expected, i), json_array_get(actual, i));
        return same;
    }
    if (!json_is_object(expected) || !json_is_object(actual))
        return json_equal(expected, actual);
    void *a = json_object_iter(expected), *b = json_object_iter(actual);
    for (; a && b; a = json_object_iter_next(expected, a), b = json_object_iter_next(actual, b))
        if (strcmp(json_object_iter_key(a), json_object_iter_key(b)) != 0 ||
            !same_value(json_object_iter_value(a), json_object_iter_value(b)))
            return false;
    return !a && !b;
}

static bool same_line(const char *expected, const char *actual)
{
    problem why;
    json_t *a = parse_json_line(expected, &why), *b = parse_json_line(actual, &why);
    bool same = a && b && same_value(a, b);
    json_decref(a);
    json_decref(b);
    return same;
}

static bool same_trace(const char *expected_path, const char *actual_path, problem *why)
{
    line_reader *expected = must_have(open_lines(expected_path, why)),
                *actual = must_have(open_lines(actual_path, why));
    bool same = true;
    for (int64_t line = 1; same; line++) {
        text_line want = {.text = "(the end)"}, got = want;
        bool wanted = read_line(expected, &want, why) != READ_END;
        if (read_line(actual, &got, why) == READ_END && !wanted)
            break;
        if (!same_line(want.text, got.text))
            same = fail_at(why, expected_path, line, "\nexpected %s\nactual   %s", want.text, got.text);
    }
    close_lines(expected);
    close_lines(actual);
    return same;
}

static void run_scene(const char *scene, uint32_t threads, ovl_simd simd, ovl_scheduler scheduler)
{
    problem why;
    input_options options = default_input_options();
    ovl_world_def def = ovl_default_world_def();
    def.threads = threads;
    def.simd = simd;
    def.scheduler = scheduler;
    def.parallel_grain = 1; // or scenes this small would never leave the calling thread
    input *source = open_file_input(scene, &options, &why);
    if (!source || !replay(source, &def, "actual", &why))
        fail_test("%s", why.text);
}

static void check_scene(const char *scene, const char *original)
{
    static const uint32_t thread_counts[] = {1, 2, 5};
    static char *first_bytes;
    problem why;
    char expected[PATH_MAX];
    snprintf(expected, sizeof expected, "%.*s.trace.jsonl", (int)(strlen(original) - strlen(SCENE_SUFFIX)),
             original);
    run_scene(scene, 1, OVL_SIMD_SCALAR, (ovl_scheduler){0});
    if (!same_trace(expected, "actual", &why))
        fail_test("%s", why.text);

    free(first_bytes);
    first_bytes = copy_text(file_text("actual"));
    for (ovl_simd simd = OVL_SIMD_SCALAR; ovl_simd_name(simd); simd++) {
        for (size_t i = 0; ovl_simd_available(simd) && i < COUNT_OF(thread_counts); i++) {
            run_scene(scene, thread_counts[i], simd, (ovl_scheduler){0});
            if (strcmp(file_text("actual"), first_bytes) != 0)
                fail_test("the trace changes with %u threads and the %s kernel", thread_counts[i],
                          ovl_simd_name(simd));
        }
    }
}

// Gives an operation, and those of its handler, a geometry for a box, and writes the lines that make them.
static void replace_boxes(json_t *op, FILE *out, int *made)
{
    double half[3];
    for (size_t i = 0; i < json_array_size(json_object_get(op, "do")); i++)
        replace_boxes(json_array_get(json_object_get(op, "do"), i), out, made);
    if (!read_json_numbers(json_object_get(op, "box"), half, 3))
        return;
    fprintf(out, "{\"op\":\"geometry\",\"id\":\"box %d\",\"hull\":", ++*made);
    for (int i = 0; i < 8; i++)
        fprintf(out, "%c[%.17g,%.17g,%.17g]", i ? ',' : '[', i & 1 ? half[0] : -half[0],
                i & 2 ? half[1] : -half[1], i & 4 ? half[2] : -half[2]);
    fputs("]}\n", out);
    json_object_del(op, "box");
    json_object_set_new(op, "geometry", json_sprintf("box %d", *made));
}

// Returns how many boxes there were.
static int write_with_hulls(const char *scene, const char *path)
{
    problem why;
    line_reader *lines = must_have(open_lines(scene, &why));
    FILE *out = must_have(fopen(path, "w"));
    int made = 0;
    for (text_line line; read_filled_line(lines, &line, &why) == READ_OK;) {
        json_t *op = must_have(parse_json_line(line.text, &why));
        replace_boxes(op, out, &made);
        json_dumpf(op, out, JSON_COMPACT);
        fputc('\n', out);
        json_decref(op);
    }
    assert_int_equal(fclose(out), 0);
    close_lines(lines);
    return made;
}

static void scene_matches(void **state)
{
    const char *scene = *state;
    check_scene(scene, scene);
    bool has_boxes = strstr(file_text(scene), "\"box\":") != NULL;
    assert_int_equal(write_with_hulls(scene, "hulls.jsonl") > 0, has_boxes);
    print_message("with its boxes as hulls\n");
    check_scene("hulls.jsonl", scene);
}

static void run_backwards(void *context, ovl_task *task, void *job, uint32_t count)
{
    *(size_t *)context += count > 1;
    while (count > 0)
        task(job, --count);
}

// Otherwise the thread counts above would prove nothing.
static void small_steps_are_really_split(void **state)
{
    (void)state;
    problem why;
    size_t split_loops = 0;
    run_scene(FOLDER "random-boxes-1" SCENE_SUFFIX, 5, OVL_SIMD_AUTO,
              (ovl_scheduler){run_backwards, &split_loops});
    assert_true(split_loops > 0);
    if (!same_trace(FOLDER "random-boxes-1.trace.jsonl", "actual", &why))
        fail_test("%s", why.text);
}

int main(void)
{
    glob_t scenes;
    if (glob(FOLDER "*" SCENE_SUFFIX, 0, NULL, &scenes) != 0)
        return 1;
    struct CMUnitTest *tests = allocate(scenes.gl_pathc + 1, sizeof *tests);
    tests[scenes.gl_pathc] = (struct CMUnitTest)cmocka_unit_test(small_steps_are_really_split);
    for (size_t i = 0; i < scenes.gl_pathc; i++)
        tests[i] = (struct CMUnitTest){.name = strrchr(scenes.gl_pathv[i], '/') + 1,
                                       .test_func = scene_matches,
                                       .initial_state = scenes.gl_pathv[i]};
    int failures =
        _cmocka_run_group_tests("conformance", tests, scenes.gl_pathc + 1, enter_scratch, leave_scratch);
    free(tests);
    globfree(&scenes);
    return failures;
}
