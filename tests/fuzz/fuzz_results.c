// Whatever the results reader accepts can be judged, printed in every style, and written out again.
#include "bench/present/summaries.h"

#include <string.h>

static void use(const results *read, FILE *out)
{
    judgement *judgements = allocate(read->row_count, sizeof *judgements);
    for (size_t i = 0; i < read->row_count; i++)
        judgements[i] = judge_row(&read->rows[i], &read->rows[0], 0.05);
    const comparison against = {read, judgements, 0.05};
    for (table_style style = STYLE_PLAIN; style <= STYLE_CSV; style++)
        write_summary(out, read, &against, style);
    report_comparison(out, read, &against);
    write_warnings(out, read);
    if (read->tuned)
        write_tuning_summary(out, read);
    write_results(out, read);
    free(judgements);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    results read;
    problem why;
    if (!parse_results("fuzz", (const char *)bytes, size, &read, &why)) {
        if (strncmp(why.text, "fuzz", 4) != 0)
            abort();
        return 0;
    }
    char *text = NULL;
    size_t length = 0;
    FILE *out = must_have(open_memstream(&text, &length));
    use(&read, out);
    fclose(out);
    free(text);
    free_results(&read);
    return 0;
}
