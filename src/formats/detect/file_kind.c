#include "formats/detect/file_kind.h"

#include "formats/mesh/mesh_file.h"
#include "formats/recording/recording.h"
#include "support/text.h"

#include <limits.h>
#include <stdlib.h>

enum {
    TELLING_BYTES = 4096,
    UNKNOWN = FILE_KIND_COUNT,
    EMPTY
};

static const struct {
    const char *name;
    const char *marks[2];      // one of which starts it or, if it starts with a quote, is near the start
    const char *extensions[3]; // that such a file is given
} kinds[FILE_KIND_COUNT] = {
    [FILE_TRACE] = {"a trace", {"{\"frame\":", "\"overlap-trace\""}, {".jsonl", ".ndjson", ".trace"}},
    [FILE_SCENE] = {"a scene", {"\"op\"", "\"overlap-scene\""}, {".jsonl", ".ndjson"}},
    [FILE_RECORDING] = {"a recording", {0}, {".ovl"}},
    [FILE_PAGE] = {"a page", {"<!doctype html"}, {".html", ".htm"}},
    [FILE_RESULTS] = {"results", {"\"overlap-results\"", "\"overlap-profile\""}, {".json"}},
    [FILE_RESULTS_TABLE] = {"a table of results", {"run_name,input,"}, {".csv"}},
    [FILE_SUMMARY] = {"a summary", {"Overlap "}, {".md"}},
    [FILE_TIMELINE] = {"a timeline", {"\"traceEvents\""}, {".json"}},
    [FILE_SUITE] = {"a suite", {"\"overlap-suite\"", "\"inputs\""}, {0}},
    [FILE_TABLE] = {"a table", {0}, {0}},
    [FILE_MESH] = {"a mesh", {0}, {0}},
    [FILE_BINARY] = {"binary data", {0}, {0}},
};

// The earliest mark decides, since an id or a label further on may be any text.
static int kind_of_text(const char *text, size_t length)
{
    int found = UNKNOWN;
    const char *earliest = text + length;
    for (int kind = 0; kind < FILE_KIND_COUNT; kind++) {
        for (size_t i = 0; i < COUNT_OF(kinds[kind].marks) && kinds[kind].marks[i]; i++) {
            const char *mark = strcasestr(text, kinds[kind].marks[i]);
            if (mark && mark < earliest && (mark == text || *mark == '"')) {
                earliest = mark;
                found = kind;
            }
        }
    }
    return found;
}

static int kind_of(line_reader *file)
{
    const char *path = lines_name(file);
    problem ignored;
    size_t count = 0;
    const char *start = peek_bytes(file, 1, &count, &ignored);
    if (start && count == 0)
        return EMPTY;
    if (start && starts_recording(start, count))
        return FILE_RECORDING;
    count = count < TELLING_BYTES ? count : TELLING_BYTES;
    int kind = !start || memchr(start, '\0', count) ? FILE_BINARY : kind_of_text(start, count);
    if (kind != UNKNOWN && kind != FILE_BINARY)
        return kind;
    bool is_table = has_extension(path, ".csv") && kind == UNKNOWN && strpbrk(start, ",;\t");
    return is_mesh_file(path) ? FILE_MESH : is_table ? FILE_TABLE : kind;
}

static bool is_named_as(const char *path, file_kind kind)
{
    const char *dot = strrchr(path, '.');
    bool fits = !dot || strchr(dot, '/');
    for (size_t i = 0; i < COUNT_OF(kinds[kind].extensions) && kinds[kind].extensions[i]; i++)
        fits |= has_extension(path, kinds[kind].extensions[i]);
    return fits;
}

bool check_replaceable(const char *path, file_kind kind, problem *why)
{
    if (!would_replace(path))
        return true;
    char target[PATH_MAX]; // a link's own name says nothing
    line_reader *file = open_lines(realpath(path, target) ? target : path, why);
    if (!file)
        return false;
    int found = kind_of(file);
    bool fits =
        found == (int)kind || found == EMPTY || (found == UNKNOWN && is_named_as(lines_name(file), kind));
    close_lines(file);
    return fits ||
           fail(why, "%s holds %s, and not %s; choose another name for the output, or delete it first", path,
                found == UNKNOWN ? "something else" : kinds[found].name, kinds[kind].name);
}

output_file *open_output_of(const char *input_path, const char *path, file_kind kind, problem *why)
{
    return check_not_input(path, input_path, why) && check_replaceable(path, kind, why)
               ? open_output(path, why)
               : NULL;
}
