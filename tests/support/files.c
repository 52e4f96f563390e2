#include "tests/support/files.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (strstr(text, part))
        return;
    print_error("expected: %s\nwithin:   %s\n", part, text);
    _fail(file, line);
}

static char scratch[32];

int enter_scratch(void **state)
{
    (void)state;
    snprintf(scratch, sizeof scratch, "scratch-XXXXXX");
    return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

int leave_scratch(void **state)
{
    (void)state;
    return chdir("..") == 0 ? nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS) : -1;
}

void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

const char *file_text(const char *path)
{
    static char *text;
    static size_t capacity;
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    ssize_t length = getdelim(&text, &capacity, '\0', file);
    fclose(file);
    return length > 0 ? text : "";
}

size_t count_files(void)
{
    size_t count = 0;
    DIR *folder = must_have(opendir("."));
    while (readdir(folder))
        count++;
    closedir(folder);
    return count - 2;
}
