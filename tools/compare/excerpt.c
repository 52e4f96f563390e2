#include "compare/excerpt.h"

#include "support/memory.h"

#include <string.h>

enum {
    RING_LINES = 1 << 15
};

static void keep_line(kept_line *line, int64_t number, const char *text)
{
    size_t length = strnlen(text, KEPT_LINE_ROOM - 1);
    line->number = number;
    line->cut_short = text[length] != '\0';
    while (length > 0 && ((unsigned char)text[length] & 0xC0) == 0x80) // never split a character
        length--;
    memcpy(line->text, text, length);
    line->text[length] = '\0';
}

void offer_line(excerpt *kept, int64_t number, const char *text)
{
    int64_t place = kept->seen++;
    if (!kept->latest)
        kept->latest = allocate(RING_LINES, sizeof(kept_line));
    keep_line(&kept->latest[place % RING_LINES], number, text);
    if (kept->chosen && place >= kept->first_place && place < kept->first_place + EXCERPT_LINES)
        keep_line(&kept->lines[place - kept->first_place], number, text);
}

void choose_excerpt(excerpt *kept, int64_t place)
{
    if (kept->chosen && kept->first_place == place - EXCERPT_REACH)
        return;
    memset(kept->lines, 0, sizeof kept->lines);
    kept->chosen = true;
    kept->first_place = place - EXCERPT_REACH;
    for (int i = 0; i < EXCERPT_LINES; i++) {
        int64_t wanted = kept->first_place + i;
        if (wanted >= 0 && wanted < kept->seen && wanted >= kept->seen - RING_LINES)
            kept->lines[i] = kept->latest[wanted % RING_LINES];
    }
}

void free_excerpt(excerpt *kept)
{
    free(kept->latest);
    kept->latest = NULL;
}
