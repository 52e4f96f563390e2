// Whatever the results reader accepts can be judged, printed in every style, and written out again.
#include "bench/decide/baseline.h"
#include "bench/present/summaries.h"
#include "bench/present/verdicts.h"
#include "bench/present/warnings.h"

#include <string.h>

static void use(results *read, FILE *out)
{
    for (result_row *row = read->rows; !read->compared && row < read->rows + read->row_count; row++) {
        row->judgement = judge_row(row, read->rows, &(comparison){.max_regression = 0.05});
        row->judged = true;
    }
    read->compared = true;
    for (table_style style = STYLE_PLAIN; style <= STYLE_CSV; style++)
        write_summary(out, read, style);
    report_verdicts(out, read);
    write_warnings(out, read);
    if (read->tuned)
        write_tuning_summary(out, read);
    write_results(out, read);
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
