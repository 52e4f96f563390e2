// Runs tables through the executable.
#pragma once

#include "tests/support/shell.h"

#include <stdio.h>
#include <string.h>

static inline int run_table(const char *file, const char *options)
{
    char *command = format_text("overlap run '%s' %s", file, options);
    int status = shell(command);
    free(command);
    return status;
}

// The latest run's begins and ends, as "2+a/b 3-a/b ".
static inline const char *links_told(void)
{
    static problem told;
    told.text[0] = '\0';
    for (const char *line = file_text("stdout"); *line; line = strchr(line, '\n') + 1) {
        char frame[32], kind[32], self[32], other[32];
        assert_int_equal(
            sscanf(line,
                   "{\"frame\":%31[^,],\"event\":\"%31[^\"]\",\"self\":\"%31[^\"]\",\"other\":\"%31[^\"]",
                   frame, kind, self, other),
            4);
        if (kind[0] != 'a')
            append(&told, "%s%c%s/%s ", frame, kind[0] == 'b' ? '+' : '-', self, other);
    }
    return told.text;
}
