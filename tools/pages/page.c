#include "pages/page.h"

#include "support/memory.h"

#include <string.h>

static const char PLACEHOLDER[] = "\"The data goes here.\"";

void write_page_start(FILE *out, const char *html)
{
    fwrite(html, 1, (size_t)(strstr(html, PLACEHOLDER) - html), out);
}

void write_page_end(FILE *out, const char *html)
{
    fputs(strstr(html, PLACEHOLDER) + strlen(PLACEHOLDER), out);
}

// Only '<' can end a script element or open a comment in it, and JSON has it nowhere but in strings.
static int write_escaped(const char *text, size_t length, void *stream)
{
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '<')
            fputs("\\u003c", stream);
        else
            fputc(text[i], stream);
    }
    return 0;
}

void write_page_json(FILE *out, json_t *value)
{
    json_dump_callback(must_have(value), write_escaped, out,
                       JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(7));
    json_decref(value);
}

json_t *page_text(const char *text)
{
    json_t *value = json_string(text);
    if (value)
        return value;
    char *plain = copy_text(text);
    for (char *c = plain; *c; c++)
        if ((unsigned char)*c > 0x7F)
            *c = '?';
    value = json_string(plain);
    free(plain);
    return must_have(value);
}

json_t *page_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return page_text(slash ? slash + 1 : strcmp(path, "-") ? path : "standard input");
}
