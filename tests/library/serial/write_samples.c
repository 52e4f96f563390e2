// Writes the sample's save and recording, to be stored when a format gets a new version.
#include "tests/library/serial/sample.h"

#include <stdio.h>

static bool store(const char *path, tape *contents)
{
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(contents->bytes, 1, contents->size, file) == contents->size;
    free(contents->bytes);
    return file && fclose(file) == 0 && written;
}

int main(int argc, char **argv)
{
    tape save = {0}, recording = {0};
    if (argc != 3) {
        fputs("Usage: write_samples SAVE RECORDING\n", stderr);
        return 2;
    }
    return write_samples(&save, &recording) && store(argv[1], &save) && store(argv[2], &recording) ? 0 : 1;
}
