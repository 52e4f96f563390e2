#include "compare/printing.h"

#include "support/numbers.h"

// The length of the character at `text` if it must be escaped, or else 0.
static size_t unsafe_character(const unsigned char *text, unsigned *code)
{
    *code = text[0];
    if (text[0] < 0x20 || text[0] == 0x7F)
        return 1;
    if (text[0] == 0xC2 && text[1] >= 0x80 && text[1] < 0xA0) {
        *code = text[1];
        return 2;
    }
    if (text[0] != 0xE2 || (text[1] & 0xC0) != 0x80 || (text[2] & 0xC0) != 0x80)
        return 0;
    *code = 0x2000U | (text[1] & 0x3FU) << 6 | (text[2] & 0x3FU);
    return (*code >= 0x2028 && *code <= 0x202E) || (*code >= 0x2066 && *code <= 0x2069) ? 3 : 0;
}

static void print_escaped(FILE *out, const char *text, const char *after_backslash)
{
    while (*text) {
        unsigned code;
        size_t length = unsafe_character((const unsigned char *)text, &code);
        if (length > 0) {
            fprintf(out, "\\u%04x", code);
            text += length;
            continue;
        }
        if (strchr(after_backslash, *text))
            fputc('\\', out);
        fputc(*text++, out);
    }
}

void print_text(FILE *out, const char *text)
{
    print_escaped(out, text, "");
}

void print_id(FILE *out, const char *id)
{
    fputc('"', out);
    print_escaped(out, id, "\"\\");
    fputc('"', out);
}

void print_subjects(FILE *out, const id_table *ids, const event *told)
{
    print_id(out, id_table_text(ids, told->self));
    if (told->other != ID_NONE) {
        fputs(" and ", out);
        print_id(out, id_table_text(ids, told->other));
    }
}

void print_count(FILE *out, int64_t count, const char *noun)
{
    char room[NUMBER_ROOM];
    fprintf(out, "%s %s%s", with_commas((uint64_t)count, room), noun, count == 1 ? "" : "s");
}

void print_kinds(FILE *out, unsigned kinds)
{
    const char *separator = "";
    for (int kind = 0; kind < TRACE_KIND_COUNT; kind++) {
        if (kinds >> kind & 1) {
            fprintf(out, "%s%s", separator, trace_kind_names[kind]);
            separator = ",";
        }
    }
}
