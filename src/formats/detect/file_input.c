#include "formats/detect/file_input.h"

#include "formats/mesh/mesh_file.h"
#include "formats/recording/recording.h"
#include "formats/scene/scene.h"
#include "formats/trajectory/trajectory.h"
#include "support/text.h"

static bool starts_json_object(const char *text)
{
    text += strspn(text, " \t");
    return text[0] == '{' && text[1 + strspn(text + 1, " \t")] == '"';
}

// A table's header may have such brackets too, but then it has separators between them.
static bool starts_xml(const char *text)
{
    text += strspn(text, " \t");
    return text[0] == '<' &&
           (text[1] == '?' || text[1] == '!' || (!strpbrk(text, ",;\t") && !strstr(text, "> <")));
}

static bool has_table_extension(const char *path)
{
    return has_extension(path, ".csv") || has_extension(path, ".tsv") || has_extension(path, ".txt");
}

input *open_file_input(const char *path, const input_options *options, problem *why)
{
    if (is_mesh_file(path))
        return open_mesh_as_scene(path, options, why);
    line_reader *lines = open_lines(path, why);
    if (!lines)
        return NULL;
    size_t count;
    const char *start = peek_bytes(lines, 4, &count, why);
    if (!start) {
        close_lines(lines);
        return NULL;
    }
    if (has_extension(path, ".ovl") || (count >= 4 && memcmp(start, "\x89OVL", 4) == 0))
        return open_recording(lines, options, why);
    if (has_extension(path, ".jsonl") || has_extension(path, ".ndjson") || has_extension(path, ".json"))
        return open_scene(lines, options, why);

    text_line first;
    read_state state = read_filled_line(lines, &first, why);
    if (state == READ_OK && starts_xml(first.text)) {
        fail_at(why, lines_name(lines), first.number,
                "the file is XML, which is not read; export it as a table with a row for each object in each "
                "frame");
        state = READ_FAILED;
    }
    if (state == READ_FAILED) {
        close_lines(lines);
        return NULL;
    }
    if (state == READ_OK)
        unread_line(lines);
    bool is_scene = state == READ_OK ? starts_json_object(first.text) : !has_table_extension(path);
    return is_scene ? open_scene(lines, options, why) : open_trajectory(lines, options, why);
}
