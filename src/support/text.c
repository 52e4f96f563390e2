#include "support/text.h"

#include "support/memory.h"

#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    LONGEST_SUGGESTED = 40
};

char *trim(char *text)
{
    text += strspn(text, " \t");
    char *end = text + strlen(text);
    while (end > text && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    *end = '\0';
    return text;
}

bool has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path), wanted = strlen(extension);
    if (length > 3 && strcasecmp(path + length - 3, ".gz") == 0)
        length -= 3;
    return length >= wanted && strncasecmp(path + length - wanted, extension, wanted) == 0;
}

int find_word(const char *word, const char *const *choices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (word[0] == choices[i][0] && strcmp(word, choices[i]) == 0)
            return (int)i;
    return -1;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

size_t edit_distance(const char *a, const char *b)
{
    size_t a_length = strlen(a), b_length = strlen(b);
    if (a_length > LONGEST_SUGGESTED || b_length > LONGEST_SUGGESTED)
        return SIZE_MAX;
    size_t cost[LONGEST_SUGGESTED + 1][LONGEST_SUGGESTED + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i && j)
                best = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                             cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                best = least(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

suggestion suggest(const char *word, const char *const *choices, size_t count)
{
    suggestion advice = {""};
    size_t to_beat = (strlen(word) + 1) / 3 + 1;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(word, choices[i]);
        if (distance < to_beat) {
            to_beat = distance;
            snprintf(advice.text, sizeof advice.text, "; did you mean \"%.60s\"?", choices[i]);
        }
    }
    return advice;
}

char *path_from(const char *file, const char *written)
{
    const char *slash = *written == '/' ? NULL : strrchr(file, '/');
    return format_text("%.*s%s", slash ? (int)(slash + 1 - file) : 0, file, written);
}
