#include "support/json_lines.h"

#include "support/memory.h"
#include "support/numbers.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    FORMAT_VERSION = 1,
    MOST_SAFE_DIGITS = 18 // any whole number of so many fits in 64 bits
};

static bool is_huge_integer(const char *token, size_t length)
{
    size_t sign = *token == '-';
    if (length <= MOST_SAFE_DIGITS || sign + strspn(token + sign, "0123456789") != length)
        return false;
    char digits[NUMBER_ROOM];
    int64_t value;
    snprintf(digits, sizeof digits, "%.*s", (int)length, token);
    return !parse_integer(digits, &value);
}

// Games log unsigned 64-bit ids, which jansson refuses from 2^63. As strings they keep every digit.
static char *quote_huge_integers(const char *text)
{
    char *quoted = reallocate(NULL, strlen(text) + strlen(text) / (MOST_SAFE_DIGITS / 2) + 1, 1),
         *out = quoted;
    for (bool in_string = false; *text;) {
        size_t length = in_string ? 0 : strspn(text, "0123456789+-.eE");
        if (is_huge_integer(text, length)) {
            out += sprintf(out, "\"%.*s\"", (int)length, text);
        } else {
            length = length ? length : in_string && text[0] == '\\' && text[1] ? 2 : 1;
            in_string ^= *text == '"';
            out = mempcpy(out, text, length);
        }
        text += length;
    }
    *out = '\0';
    return quoted;
}

static json_t *parse_object(const char *text, size_t flags, size_t *length, problem *why)
{
    json_error_t error;
    char *quoted = quote_huge_integers(text);
    json_t *value = json_loads(quoted, flags | JSON_REJECT_DUPLICATES, &error);
    if (json_is_object(value)) {
        *length = 0;
        for (int at = 0; at < error.position; at++)
            *length += quoted[at] == text[*length];
    }
    free(quoted);
    if (json_is_object(value))
        return value;

    if (text[strspn(text, " \t")] != '{')
        fail(why, "expected one JSON object a line, not \"%.40s\"", text);
    else if (json_error_code(&error) == json_error_invalid_utf8)
        fail(why, "the text is not UTF-8; save the file as UTF-8");
    else if (json_error_code(&error) == json_error_premature_end_of_input)
        fail(why, "the line ends in the middle of its JSON; each object must be whole, on one line");
    else if (json_error_code(&error) == json_error_null_character)
        fail(why, "a string holds the character \\u0000");
    else
        fail(why, "invalid JSON: %s", error.text);
    json_decref(value);
    return NULL;
}

json_t *parse_json_document(const char *name, const char *text, size_t length, problem *why)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    size_t skipped = length >= 3 && memcmp(text, byte_order_mark, 3) == 0 ? 3 : 0;
    json_error_t error;
    json_t *root = json_loadb(text + skipped, length - skipped, JSON_REJECT_DUPLICATES, &error);
    if (json_is_object(root))
        return root;
    if (root)
        fail(why, "%s: expected a JSON object, found an array", name);
    else
        fail_at(why, name, error.line, "not valid JSON in UTF-8: %s", error.text);
    json_decref(root);
    return NULL;
}

json_t *parse_json_line(const char *text, problem *why)
{
    size_t length;
    return parse_object(text, 0, &length, why);
}

json_t *parse_json_start(const char *text, size_t *length, problem *why)
{
    return parse_object(text, JSON_DISABLE_EOF_CHECK, length, why);
}

bool check_format_line(const json_t *object, const char *format, problem *why)
{
    const char *named = json_string_value(json_object_get(object, "format"));
    int64_t version;
    if (!named)
        return fail(why, "\"format\" must be \"%s\"", format);
    if (strcmp(named, format) != 0)
        return fail(why, "the format is \"%.80s\", but \"%s\" is wanted here", named, format);
    if (!read_json_integer(json_object_get(object, "version"), &version))
        return fail(why, "%s needs a \"version\" that is a whole number", format);
    if (version != FORMAT_VERSION)
        return fail(why, "%s version %lld is not supported; this release reads version %d", format,
                    (long long)version, FORMAT_VERSION);
    return true;
}

bool read_json_integer(const json_t *value, int64_t *integer)
{
    double real = json_real_value(value);
    if (json_is_integer(value))
        *integer = json_integer_value(value);
    else if (json_is_real(value) && real == floor(real) && fabs(real) < 0x1p53)
        *integer = (int64_t)real;
    else
        return false;
    return true;
}

bool read_json_numbers(const json_t *value, double *numbers, size_t count)
{
    if (json_array_size(value) != count)
        return false;
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_array_get(value, i);
        if (!json_is_number(item))
            return false;
        numbers[i] = json_number_value(item);
    }
    return true;
}
