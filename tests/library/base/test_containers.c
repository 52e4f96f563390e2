// The sort, heap, table and pool, each against the plainest way to get the same answer.
#include "fixtures.h"

#include "base/heap.h"
#include "base/pool.h"
#include "base/table.h"
#include "threads/sort.h"

static int compare_items(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

// Values rise, so sorting whole items is what a stable sort by key gives.
static void check_sort(size_t count, unsigned key_bits, size_t margin, uint32_t threads)
{
    static uint64_t expected[6000];
    ovl_memory memory;
    ovl_workers workers = eager_workers(threads);
    ovl_sorter sorter = {0};
    uint64_t seed = count + key_bits;
    size_t total = count + 2 * margin;
    assert_true(ovl_memory_init(&memory, NULL) && ovl_sorter_reset(&memory, &workers, &sorter, total));
    for (uint32_t i = 0; i < total; i++) {
        uint32_t key = (uint32_t)((uint64_t)next_below(&seed, UINT32_MAX) >> (32 - key_bits));
        sorter.keyed.items[i] = expected[i] = ovl_keyed(key, i);
    }
    qsort(expected + margin, count, sizeof *expected, compare_items);
    ovl_sort(&workers, &sorter, margin, count, key_bits);
    assert_memory_equal(sorter.keyed.items, expected, total * sizeof *expected);
    ovl_sorter_free(&memory, &sorter);
    assert_int_equal(memory.bytes, 0);
}

static void sort_is_stable_at_every_size_and_width(void **state)
{
    (void)state;
    const size_t counts[] = {1, 2, 7, 8, 9, 63, 64, 65, 300, 5000};
    const unsigned widths[] = {0, 1, 5, 11, 12, 25, 26, 32};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        for (size_t j = 0; j < sizeof widths / sizeof *widths; j++) {
            check_sort(counts[i], widths[j], 0, 1);
            check_sort(counts[i], widths[j], 3, 5);
        }
    }
}

static bool is_smaller(const void *context, const void *a, const void *b)
{
    (void)context;
    return compare_items(a, b) < 0;
}

static void heap_keeps_the_first_few(void **state)
{
    (void)state;
    for (size_t capacity = 0; capacity <= 60; capacity += 5) {
        uint64_t all[50], kept[60], seed = capacity;
        ovl_heap heap = {kept, 0, capacity, sizeof *kept, is_smaller, NULL};
        for (size_t i = 0; i < 50; i++) {
            all[i] = next_below(&seed, 40);
            ovl_heap_offer(&heap, &all[i]);
        }
        ovl_heap_sort(&heap);
        qsort(all, 50, sizeof *all, compare_items);
        assert_int_equal(heap.count, ovl_smaller(capacity, 50));
        assert_memory_equal(kept, all, heap.count * sizeof *all);
    }
}

static void table_agrees_with_an_array(void **state)
{
    (void)state;
    enum {
        SIDE = 40
    };
    uint32_t values[SIDE][SIDE] = {{0}};
    ovl_memory memory;
    ovl_table table = {0};
    uint64_t seed = 1;
    assert_true(ovl_memory_init(&memory, NULL));
    for (uint32_t turn = 1; turn < 30000; turn++) {
        uint32_t a = next_below(&seed, SIDE), b = (a + 1 + next_below(&seed, SIDE - 1)) % SIDE;
        ovl_table_entry *entry = ovl_table_find(&table, ovl_table_key(a, b));
        assert_int_equal(entry ? entry->value : 0, values[a][b]);
        values[a][b] = entry ? 0 : turn;
        if (entry)
            ovl_table_remove(&table, entry);
        else
            ovl_table_add(&memory, &table, ovl_table_key(a, b))->value = turn;
    }
    ovl_array_free(&memory, &table.entries.raw);
}

static void pool_keeps_lists_apart_and_reuses_their_room(void **state)
{
    (void)state;
    enum {
        LISTS = 10,
        LENGTH = 200
    };
    ovl_memory memory;
    ovl_pool pool = {0};
    ovl_block blocks[LISTS] = {{0}};
    size_t lines[2];
    assert_true(ovl_memory_init(&memory, NULL));
    for (int round = 0; round < 2; round++) {
        for (uint32_t item = 0; item < LISTS * LENGTH; item++)
            assert_true(ovl_block_append(&memory, &pool, &blocks[item % LISTS], &item, 1, sizeof item));
        for (uint32_t item = 0; item < LISTS * LENGTH; item++)
            assert_int_equal(((uint32_t *)ovl_block_items(&pool, &blocks[item % LISTS]))[item / LISTS], item);
        for (int list = 0; list < LISTS; list++)
            ovl_block_free(&pool, &blocks[list]);
        lines[round] = pool.lines.count;
    }
    assert_int_equal(lines[0], lines[1]);
    ovl_array_free(&memory, &pool.lines.raw);
    ovl_array_free(&memory, &pool.pages.written.raw);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sort_is_stable_at_every_size_and_width),
        cmocka_unit_test(heap_keeps_the_first_few),
        cmocka_unit_test(table_agrees_with_an_array),
        cmocka_unit_test(pool_keeps_lists_apart_and_reuses_their_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
