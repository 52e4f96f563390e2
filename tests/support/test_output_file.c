#include "support/output_file.h"
#include "tests/support/files.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static output_file *open_with(const char *path, const char *text)
{
    problem why;
    output_file *file = open_output(path, &why);
    assert_non_null(file);
    assert_true(write_output(file, text, strlen(text), &why));
    return file;
}

static void save(const char *path, const char *text)
{
    problem why;
    assert_true(commit_output(open_with(path, text), &why));
}

static void the_old_file_stays_until_the_commit(void **state)
{
    (void)state;
    problem why;
    write_file("out", "old");
    output_file *file = open_with("out", "new");
    assert_true(flush_output(file, &why));
    assert_string_equal(file_text("out"), "old");
    assert_true(commit_output(file, &why));
    assert_string_equal(file_text("out"), "new");
    assert_int_equal(count_files(), 1);
}

static void discarding_leaves_nothing(void **state)
{
    (void)state;
    for (int i = 0; i < 20; i++)
        discard_output(open_with("out", "new"));
    assert_int_equal(count_files(), 0);
}

static void modes_are_kept_or_follow_the_umask(void **state)
{
    (void)state;
    struct stat status;
    umask(027);
    save("out", "first");
    assert_int_equal(stat("out", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
    chmod("out", 0604);
    save("out", "second");
    assert_int_equal(stat("out", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0604);
}

static void links_are_followed(void **state)
{
    (void)state;
    assert_int_equal(mkdir("folder", 0777), 0);
    assert_int_equal(symlink("folder/inner", "outer"), 0);
    assert_int_equal(symlink("target", "folder/inner"), 0);
    save("outer", "made");
    assert_string_equal(file_text("folder/target"), "made");
    save("outer", "replaced");
    assert_string_equal(file_text("folder/target"), "replaced");
}

static void pipes_and_open_files_are_written_directly(void **state)
{
    (void)state;
    char got[8] = "";
    assert_int_equal(mkfifo("pipe", 0666), 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    save("pipe", "piped");
    assert_int_equal(read(reader, got, sizeof got - 1), 5);
    assert_string_equal(got, "piped");
    close(reader);

    write_file("log", "first ");
    int log = open("log", O_WRONLY | O_APPEND);
    char *path = format_text("/dev/fd/%d", log);
    save(path, "second");
    assert_string_equal(file_text("log"), "first second");
    free(path);
    close(log);
}

static void failures_are_named(void **state)
{
    (void)state;
    problem why;
    assert_false(commit_output(open_with("/dev/full", "text"), &why));
    assert_string_equal(why.text, "cannot write /dev/full: No space left on device");
    assert_null(open_output("nowhere/out", &why));
    assert_string_equal(why.text, "cannot write nowhere/out: No such file or directory");
    assert_null(open_output(".", &why));
    assert_contains(why.text, "Is a directory");

    write_file("in", "");
    assert_false(check_not_input("./in", "in", &why));
    assert_true(check_not_input("out", "in", &why));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_old_file_stays_until_the_commit, enter_scratch, leave_scratch),
        cmocka_unit_test_setup_teardown(discarding_leaves_nothing, enter_scratch, leave_scratch),
        cmocka_unit_test_setup_teardown(modes_are_kept_or_follow_the_umask, enter_scratch, leave_scratch),
        cmocka_unit_test_setup_teardown(links_are_followed, enter_scratch, leave_scratch),
        cmocka_unit_test_setup_teardown(pipes_and_open_files_are_written_directly, enter_scratch,
                                        leave_scratch),
        cmocka_unit_test_setup_teardown(failures_are_named, enter_scratch, leave_scratch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
