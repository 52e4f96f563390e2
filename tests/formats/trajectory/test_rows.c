// Tables as people save them, and the mistakes in them.
#include "formats/trajectory/read_rows.h"
#include "tests/support/files.h"

#include <stdio.h>

typedef struct sample {
    const char *columns;
    const char *text;
    const char *expected;
} sample;

// "frame id x y z size|" for each row in order, or the error.
static const char *describe_with(const char *text, input_options options)
{
    static problem result;
    line_reader *lines = open_lines_in_memory("t", text, strlen(text));
    table_rows table = {0};
    if (read_table_rows(lines, &options, &table, &result)) {
        FILE *out = fmemopen(result.text, sizeof result.text, "w");
        for (size_t i = 0, frame = 0; i < table.order.count; i++) {
            frame += i == table.frames.items[frame].first + table.frames.items[frame].count;
            const table_row *row = &table.rows.items[table.order.items[i]];
            ovl_shape shape = table.shapes.items[row->shape];
            fprintf(out, "%lld %s %g %g %g ", (long long)table.frames.items[frame].number,
                    id_table_text(&table.ids, row->object), row->position.x, row->position.y,
                    row->position.z);
            if (shape.kind == OVL_SHAPE_BOX)
                fprintf(out, "%gx%gx", shape.size.x, shape.size.y);
            fprintf(out, "%g|", shape.size.z);
        }
        fputc('\0', out);
        fclose(out);
    }
    free_table_rows(&table);
    close_lines(lines);
    return result.text;
}

static const char *describe(const char *text, const char *columns, double radius)
{
    return describe_with(text, (input_options){.columns = columns, .radius = radius});
}

static void saved_forms_give_the_clean_rows(void **state)
{
    (void)state;
    static const char *const forms[][2] = {
        {"frame,id,x,y\n1,7,1.5,2\n2,b,3,-4\n", NULL},
        {"2,b,3,-4\n1,7,1.5,2", NULL},
        {"\xef\xbb\xbf"
         "frame,id,x,y\r\n1,7,1.5,2\r\n\r\n,,,\r\n2,b,3,-4\r\n",
         NULL},
        {"frame,id,x,y\r1,7,1.5,2\r2,b,3,-4\r", NULL},
        {"Crowd, on Monday\n\n,,,\n Y , X ,ID,Frame\n2, 1.5, 7, 1\n-4, 3, b, 2\n", NULL},
        {"The frame id x y of 2 walkers\nframe,id,x,y\n1,7,1.5,2\n2,b,3,-4\n", NULL},
        {"A \"stray quote\nExported,2024,,\nframe,id,x,y\n1,7,1.5,2\n2,b,3,-4\n", NULL},
        {"Two walkers,,,\n1,7,1.5,2\n2,b,3,-4\n", NULL},
        {"2024 season\n1 7 1.5 2\n2 b 3 -4\n", NULL},
        {"\"frame\",\"id\",\"x\",\"y\",\"long\nnote\"\n\"1\",\"7\",\"1.5\",\"2\",\"a, "
         "\"\"b\"\"\nc\"\n2,b,3,-4\n",
         NULL},
        {"sep=;\nframe;id;x;y\n1,0;7,0;1,500;2\n2;b;3;-4\n", NULL},
        {"frame,id,x,y\n1,7,\"1,5\",2\n2,b,3,-4\n", NULL},
        {"frame\tid\tnote\tx\ty\n1\t7\t\t1,5\t2\n2\tb\tfar, far\t3\t-4\n", NULL},
        {"# frame id x y\n  1.0e+00   7.0000000e+00\t1.5 2 \n# a pause\n  2 b 3 -4\n", NULL},
        {",frame,id,x,y,z,\n0,1,007,+1.5,2.,,\n1,2,b,3,-4,0,\n", NULL},
        {"frame,id,x,y\n1,7,1.5,2\nframe,id,x,y\n2,b,3,-4\n", NULL},
        {"Player Name,frame,x,y\n7,1,1.5,2\nb,2,3,-4\n", "id=player_name"},
        {"frame,id,x,y,z\n1,7,1.5,9,2\n2,b,3,9,-4\n", "y=z"},
        {"1 7 1.5 9 2 9\n2 b 3 9 -4 9\n", "frame=1,id=2,x=3,y=5"},
        {"frame,id,x (m),y [m],z/m\n1,7,1.5,2,0\n2,b,3,-4,0\n", NULL},
        {"frame id x (m) y (m)\n1 7 1.5 2\n2 b 3 -4\n", NULL},
        {"frame,id,x..m.,y_m,x_max\n1,7,1.5,2,9\n2,b,3,-4,9\n", NULL},
        {"frame,id,x (px),x,y\n1,7,9,1.5,2\n2,b,9,3,-4\n", NULL},
        {"frame,id,x,y\n-,,m,m\n1,7,1.5,2\nframe,id,x,y\n-,,m,m\n2,b,3,-4\n", NULL},
        {"\"frame\" \"id\" \"x\" \"y\"\n\"1\" 1 \"7\" 1.5 2\n\"2\" 2 \"b\" 3 -4\n", NULL},
        {"frame\tid\tx\ty\n9\t1\t7\t1.5\t2\nframe\tid\tx\ty\n8\t2\tb\t3\t-4\n", NULL},
        {"when who a b\nr1 1 7 1.5 2\nr2 2 b 3 -4\n", "frame=when,id=who,x=a,y=b"},
        {"# id frame x y\n7,1,1.5,2\n# the second\nb,2,3,-4\n", NULL},
        {"frame,id,x,y,note\n1,7,1.5,2,6\" wide\n2,b,3,-4,2\" by 4\"\n", NULL},
        {"frame,id,x,y\n1,7,1.5,2\n2,b,3,-4\n3,Total,4.5,-2\n,,,\n", NULL},
        {"frame,id,x,y\n1,7,1.5,2\n2,b,3,-4\nTOTAL,,4.5,-2\nAverage,,2.25,-1\n", NULL},
        {"id,frame,x,y\n7,1,1.5,2\nb,2,3,-4\nSum,3,4.5,-2\nMean,1.5,2.25,-1\n", NULL},
        {"who;t;a;b\n7;1;1.5;2\nb;2;3;-4\n", "frame=2, id=1, x=3, y=4"},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_string_equal(describe(forms[i][0], forms[i][1], 1), "1 7 1.5 2 0 1|2 b 3 -4 0 1|");
}

static void values_are_read_exactly(void **state)
{
    (void)state;
    static const sample samples[] = {
        {NULL, "frame,id,x,y\n", ""},
        {NULL, "0,a,0,0\n0,Total,1,0\n1,Total,2,0", "0 a 0 0 0 1|0 Total 1 0 0 1|1 Total 2 0 0 1|"},
        {NULL, "0,a,0,0\n0,mean,1,0\n0,b,2,0", "0 a 0 0 0 1|0 mean 1 0 0 1|0 b 2 0 0 1|"},
        {"half_x=5,half_y=5", "0;a;0;0;1,5", "0 a 0 0 0 1.5x1.5x0|"},
        {NULL, "5,b,0,0\n-1,c,0,0\n5,a,0,0", "-1 c 0 0 0 1|5 b 0 0 0 1|5 a 0 0 0 1|"},
        {NULL, "0,76561198000000001.0,0,0", "0 76561198000000001 0 0 0 1|"},
        {NULL, "0,-0.0,0,0\n0,-12e1,0,0\n0,7.50,0,0", "0 0 0 0 0 1|0 -120 0 0 0 1|0 7.50 0 0 0 1|"},
        {NULL, "0,12e345,0,0\n0,東京,0,0", "0 12e345 0 0 0 1|0 東京 0 0 0 1|"},
        {NULL, "id,frame,x,y\n#1,0,0,0", "0 #1 0 0 0 1|"},
        {NULL, "frame,id,x,y,z,radius\n0,a,0,0,3,2\n0,b,0,0,,", "0 a 0 0 3 2|0 b 0 0 0 1|"},
        {NULL, "frame,id,x,y,Half X,HalfY,half-z\n0,a,0,0,1,2,3", "0 a 0 0 0 1x2x3|"},
        {NULL, "frame,id,x,y,half_x,half_y\n0,a,0,0,1,2", "0 a 0 0 0 1x2x0|"},
        {"half_x=5,half_y=5,half_z=5", "0 a 0 0 4", "0 a 0 0 0 4x4x4|"},
        {"time=t", "t,id,x,y\n0.5,a,0,0\n-2,a,1,0\n-0.0,a,2,0\n0,b,3,0\n-1e1,a,4,0",
         "0 a 4 0 0 1|1 a 1 0 0 1|2 a 2 0 0 1|2 b 3 0 0 1|3 a 0 0 0 1|"},
        {"min_x=3,max_x=4,max_y=5,size_y=6,min_z=7,half_z=8", "0 a 1 5 9 2 3 4", "0 a 3 8 7 2x1x4|"},
        {"size_x=l,size_y=w", "frame,id,x,y,z,l,w\n0,a,0,0,7,4,2\n0,b,0,0,7,NA,NA",
         "0 a 0 0 7 2x1x0|0 b 0 0 7 1|"},
        {"min_x=l,min_y=l2,size_x=w,size_y=w", "frame,id,l,l2,w,x,y,z\n0,a,0,1,4,-1,-1,-1",
         "0 a 2 3 0 2x2x0|"},
        {NULL, "frame,id,x,y,z (m),z (ft)\n0,a,0,0,1,3", "0 a 0 0 0 1|"},
        {NULL, "frame,id,x (m),y (m),z (m)\n0,a,0,0,1", "0 a 0 0 1 1|"},
        {"radius=radius", "frame,id,x,y,radius,half_x\n0,a,0,0,2,3", "0 a 0 0 0 2|"},
    };
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        assert_string_equal(describe(samples[i].text, samples[i].columns, 1), samples[i].expected);
}

static void wide_tables_give_a_row_for_each_object(void **state)
{
    (void)state;
    static const char named[] = "0 a 1.5 2 0 1|0 b 3 4 0 1|1 a 5 6 0 1|1 b 7 8 0 1|";
    static const char numbered[] = "0 1 1.5 2 0 1|0 2 3 4 0 1|1 1 5 6 0 1|1 2 7 8 0 1|";
    static const struct {
        size_t repeat;
        const char *columns, *text, *expected;
    } samples[] = {
        {2, "x=2,y=3", "Frame,a,,b,\n0,1.5,2,3,4\n1,5,6,7,8\n", named},
        {2, "x=a,y=3", "A match, 2024\n\nframe,a,,b\n0,1.5,2,3,4\n,,,,\n1,5,6,7,8\nTotal,6.5,8,10,12\n",
         named},
        {2, "x=2,y=3", "frame,a,,b,,,\n,m,m,m,m,,\n0,1.5,2,3,4,,\n1,5,6,7,8,,\n", named},
        {2, "time=1,x=2,y=3", ";7;;9;\nt;a;;b;\n0,5;1,5;2;3;4\n0,75;5;6;7;8\n", named},
        {2, "frame=1,x=2,y=3", "who\ta\ta\tb\tb\n\tx\ty\tx\ty\n0\t1.5\t2\t3\t4\n1\t5\t6\t7\t8\n", named},
        {2, "frame=3,x=1,y=2", "a,,f,b,\n1.5,2,0,3,4\n5,6,1,7,8\n", named},
        {1, "frame=1,x=2,y=4", "f,a,b,ay,by,speed\n0,1.5,3,2,4,9\n1,5,7,6,8,9\n", named},
        {2, "frame=f,x=a,y=ay", "f a ay b by\nr1 0 1.5 2 3 4\nr2 1 5 6 7 8\n", named},
        {3, "frame=7,id=1,x=2,y=3", "id,x,y,id,x,y,f\na,1.5,2,b,3,4,0\n,,,a,5,6,1\nb,7,8,,,,1\n", named},
        {3, "frame=1,id=2,x=3,y=4", "0 a 1.5 2\n0 b 3 4\n1 a 5 6 b 7 8\n", named},
        {2, "frame=1,x=2,y=3", "2024 season\n0 1.5 2 3 4\n1 5 6 7 8\n", numbered},
        {2, "x=2,y=3", "frame,x,y,x,y\n0,1.5,2,3,4\n1,5,6,7,8\n", numbered},
        {2, "x=2,y=3", "frame,a,,b,\n0,1,2,,\n", "t:2: for the object in column 4, x is missing"},
        {2, "frame=1,x=2,y=3", "f,a,,b,\nO,1.5,2,3,4\n1,5,6,7,8\n",
         "t:2: for the object in column 2, frame is \"O\""},
        {2, "x=2,y=3", "frame,a,,b,\n0,1,2,3,4\n0,1,2,3,4\n", "t:3: id \"a\" is in frame 0 twice"},
        {2, "x=2,y=3", "frame,a,,b,\n0,1,2,3,4\n1,1,2,3,4,5,6\n", "t:3: the row has 7 fields"},
        {2, NULL, "frame,x,y,x,y\n0,1,2,3,4\n", "--repeat needs --columns"},
    };
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        input_options options = {.columns = samples[i].columns, .repeat = samples[i].repeat, .radius = 1};
        const char *rows = describe_with(samples[i].text, options);
        if (samples[i].expected == named || samples[i].expected == numbered)
            assert_string_equal(rows, samples[i].expected);
        else
            assert_contains(rows, samples[i].expected);
    }
    input_options seen = {
        .columns = "frame=1,x=2,y=3", .repeat = 3, .radius = 1, .where = {"4=1"}, .where_count = 1};
    assert_string_equal(describe_with("0,1,2,0,3,4,1\n", seen), "0 2 3 4 0 1|");
}

static void mistakes_name_their_line_and_cause(void **state)
{
    (void)state;
    static const sample samples[] = {
        {NULL, "", "t is empty"},
        {NULL, "a poem\n", "t:1: expected a table with the columns frame, id, x and y"},
        {NULL, "frame,id,x,y\n0,a,inf,0", "t:2: x is \"inf\", which is not a finite number"},
        {NULL, "0,a,oops,0\n1,a,0,0", "t:1: x is \"oops\""},
        {NULL, "O,a,1,0\n1,a,0,0", "t:1: frame is \"O\""},
        {NULL, "0,a,oops,0", "t:1: x is \"oops\""},
        {NULL, "0,a,0,0\n1,a,0,2e15", "t:2: y is 2e15, which is past the limit of 1e+15"},
        {NULL, "0,a,0,0\n0.5,a,0,0", "t:2: frame is \"0.5\", which is not a whole number"},
        {NULL, "0,a,0,0\n1e19,a,0,0", "t:2: frame is 1e19, which is past the limit"},
        {NULL, "0,a,0,0\n1,a,0", "t:2: y is missing"},
        {NULL, "0,a,0,0\n1,,0,0", "t:2: id is missing"},
        {NULL, "0,a,0,0\n1,\xe9,0,0", "t:2: the id is not UTF-8"},
        {NULL, "0,7,0,0\n1,7,0,0\n0,7.0,0,0", "t:3: id \"7\" is in frame 0 twice; it is also on line 1"},
        {NULL, "frame,id,x,y\n0,a,1,5,2,5", "t:2: the row has 6 fields, but line 1 has 4"},
        {NULL, "frame id x y z\n0 a 1 5", "t:2: the row has 4 fields, but line 1 has 5"},
        {NULL, "0,a,0,0\n1,\"a,0,0\n2,a,0,0\n", "t:2: a quote is opened and not closed"},
        {NULL, "0,a,0,0\n1,\"a\"b,0,0", "t:2: a misplaced or unclosed quote"},
        {NULL, "0\ta\t1,234\t0", "t:1: the comma in \"1,234\" could be a decimal mark"},
        {NULL, "0;a;1,5;0\n1;a;1.234;0", "t:2: x is \"1.234\", but line 1 has a number with a comma"},
        {NULL, "0;a;0;0\n1;a;1.234,5;0", "t:2: x is \"1.234,5\"; write numbers with no thousands"},
        {NULL, "player,frame,x,y\n0,0,0,0", "t:1: no column is called \"id\"; use --columns id=player"},
        {NULL, "who,when,a,b\n0,0,0,0", "t:1: no column is called \"frame\""},
        {NULL, "who,when,a,b\nann,0,0,0", "The header has 1: \"who\", 2: \"when\", 3: \"a\""},
        {NULL, "frame,id,x,y,X\n", "t:1: columns 3 and 5 are both called \"x\""},
        {NULL, "0 1 2 3 4 5", "t:1: there are 6 columns and no header"},
        {NULL, "frame,id,x,y,radius\n0,a,0,0,-1", "t:2: radius is -1, but a size cannot be negative"},
        {NULL, "frame,id,x,y,z,half_x,half_y\n", "t:1: a box needs a half_z column too"},
        {NULL, "frame,id,x,y,radius,half_x,half_y\n0,a,0,0,1,1,1", "t:2: the row has both"},
        {NULL, "frame,id,x,y,half_x,half_y\n0,a,0,0,1,1\n1,a,0,0", "t:3: id \"a\" is a sphere in one row"},
        {"id=player", "0,a,0,0", "t:1: there are 4 columns and no header, so give each role its position"},
        {"z=height", "frame,id,x,y\n", "no column is called \"height\""},
        {"z=9", "frame,id,x,y\n", "puts z in column 9, but there are only 4"},
        {"x=y", "frame,id,x,y\n", "column 4 would be both x and y"},
        {"player=id", "", "--columns cannot map \"player\""},
        {"x=0", "", "--columns counts positions from 1"},
        {"x", "", "--columns wants parts like"},
        {NULL, "frame,id,x,y\n0,a,1,5,2\n0,b,1,5,2", "t:2: the row has 5 fields, but line 1 has 4"},
        {NULL, "frame,id,x,y\n0,a,0,0\n,,m,m\n", "t:3: frame is missing"},
        {"min_x=3,min_y=4", "0,a,0,0", "a box needs a half_x column too, or size_x"},
        {"min_x=3,min_y=4,max_x=5,max_y=6", "0,a,5,5,2,2", "max_x is 2, which is less than min_x, 5"},
        {"x=3,min_x=4", "", "--columns gives both x and min_x"},
        {"frame=1,time=2", "", "--columns gives both frame and time"},
        {"id=none", "", "--columns cannot leave out id"},
        {NULL, "0,a,0,0\n#REF!,b,0,0\n", "t:2: frame is \"#REF!\""},
        {"x=1,x=2", "", "--columns gives x twice"},
    };
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        assert_contains(describe(samples[i].text, samples[i].columns, 1), samples[i].expected);
    assert_contains(describe("0,a,0,0", NULL, -1), "t:1: no size is given; use --radius");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saved_forms_give_the_clean_rows),
        cmocka_unit_test(values_are_read_exactly),
        cmocka_unit_test(wide_tables_give_a_row_for_each_object),
        cmocka_unit_test(mistakes_name_their_line_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
