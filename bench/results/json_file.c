#include "bench/results/json_file.h"

#include "support/byte_reader.h"

#include <stdlib.h>
#include <string.h>

json_t *load_json_document(const char *path, problem *why)
{
    size_t length;
    char *text = read_whole_file(path, MAX_JSON_FILE_BYTES, &length, why);
    json_t *root = text ? parse_json_document(path, text, length, why) : NULL;
    free(text);
    return root;
}

bool check_json_format(const json_t *object, const char *format, int version, problem *why)
{
    const json_t *stated = json_object_get(object, "format");
    if (stated && (!json_is_string(stated) || strcmp(json_string_value(stated), format) != 0))
        return fail(why, "the format is \"%s\", not \"%s\"",
                    json_is_string(stated) ? json_string_value(stated) : "", format);
    stated = json_object_get(object, "version");
    if (stated && !json_is_number(stated))
        return fail(why, "\"version\" must be a number");
    if (stated && json_number_value(stated) != version)
        return fail(why, "%s version %g is not known; this release reads version %d", format,
                    json_number_value(stated), version);
    return true;
}
