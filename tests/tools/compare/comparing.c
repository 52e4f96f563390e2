#include "comparing.h"

#include "formats/detect/file_input.h"

compare_options by(compare_mode mode)
{
    compare_options options = default_compare_options();
    options.mode = mode;
    return options;
}

compare_options in_scene(compare_options options, const char *path)
{
    options.scene_name = path;
    options.open_scene = open_file_input;
    return options;
}

verdict compare_files(compare_options options)
{
    options.expected = "expected.log";
    options.actual = "actual.jsonl";
    FILE *out = fopen("said.txt", "w");
    assert_non_null(out);
    problem why;
    verdict outcome = compare_traces(&options, out, &why);
    if (outcome == COMPARE_FAILED)
        fputs(why.text, out);
    assert_int_equal(fclose(out), 0);
    return outcome;
}

verdict compare_texts(compare_options options, const char *expected, const char *actual)
{
    write_file("expected.log", expected);
    write_file("actual.jsonl", actual);
    return compare_files(options);
}

const char *said(void)
{
    return file_text("said.txt");
}
