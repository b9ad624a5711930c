// The helpers for backends in C. The template's conformance run covers their everyday use.
#include <polygfx/sdk.h>

#include <boost/test/unit_test.hpp>

#include <string>
#include <thread>
#include <vector>

namespace {

constexpr uint64_t generation = uint64_t{7} << PGFX_SLOT_BITS;

struct Table : pgfx_slot_table {
    Table() : pgfx_slot_table{} {}
    ~Table() { pgfx_slot_table_release(this); }
};

} // namespace

BOOST_AUTO_TEST_SUITE(c_helpers)

BOOST_AUTO_TEST_CASE(slots_at_the_ends_of_chunks_are_distinct) {
    Table table;
    uint32_t slots[] = {0, 31, 32, 95, 96, (1U << PGFX_SLOT_BITS) - 1};
    for (uint32_t& slot : slots) {
        BOOST_TEST(pgfx_slot_table_find(&table, generation | slot) == nullptr);
        BOOST_TEST(pgfx_slot_table_insert(&table, generation | slot, &slot));
    }
    BOOST_TEST(pgfx_slot_table_find(&table, 0) == nullptr); // Though slot 0 is full.
    for (uint32_t& slot : slots) {
        BOOST_TEST(pgfx_slot_table_find(&table, generation | slot) == &slot);
        BOOST_TEST(pgfx_slot_table_remove(&table, generation | slot) == &slot);
        BOOST_TEST(pgfx_slot_table_find(&table, generation | slot) == nullptr);
    }
}

BOOST_AUTO_TEST_CASE(threads_fill_one_table_at_once) {
    constexpr size_t thread_count = 4;
    Table table;
    std::vector<char> objects(20000);
    std::vector<std::jthread> threads;
    threads.reserve(thread_count);
    for (size_t first = 0; first < thread_count; ++first) {
        threads.emplace_back([&, first] {
            for (size_t slot = first; slot < objects.size(); slot += thread_count) {
                pgfx_slot_table_insert(&table, generation | slot, &objects[slot]);
            }
        });
    }
    threads.clear();
    size_t found = 0;
    for (size_t slot = 0; slot < objects.size(); ++slot) {
        found += pgfx_slot_table_find(&table, generation | slot) == &objects[slot] ? 1 : 0;
    }
    BOOST_TEST(found == objects.size());
}

BOOST_AUTO_TEST_CASE(the_reader_steps_over_the_bytes_that_follow_a_record) {
    const struct {
        pgfx_cmd_set_bind_group bind = {{PGFX_OP_SET_BIND_GROUP, 32}, {1}, 0, 2};
        uint32_t offsets[2] = {256, 512};
        pgfx_cmd_set_push_constants push = {{PGFX_OP_SET_PUSH_CONSTANTS, 24}, 0, 4};
        char constants[8] = "abc";
        pgfx_cmd_dispatch dispatch = {{PGFX_OP_DISPATCH, 32}, {1, 1}, {4, 5, 6}};
    } commands;
    const pgfx_use uses[] = {{.resource = 10}, {.resource = 11}};
    const pgfx_command_list list = {
        .commands = &commands, .command_bytes = sizeof commands, .uses = uses, .use_count = 2};

    const pgfx_record* record = pgfx_first_record(&list);
    BOOST_TEST(pgfx_dynamic_offsets(&record->set_bind_group)[1] == 512U);
    record = pgfx_next_record(&list, record);
    BOOST_TEST(static_cast<const char*>(pgfx_push_constant_bytes(&record->set_push_constants)) == std::string("abc"));
    record = pgfx_next_record(&list, record);
    BOOST_TEST(pgfx_opcode_name(record->header.opcode) == std::string("dispatch"));
    BOOST_TEST(pgfx_scope_uses(&list, record->dispatch.scope)->resource == 11U);
    BOOST_TEST(pgfx_next_record(&list, record) == nullptr);

    const pgfx_command_list empty = {.commands = &commands};
    BOOST_TEST(pgfx_first_record(&empty) == nullptr);
}

BOOST_AUTO_TEST_CASE(a_sized_copy_zeroes_what_the_source_lacks_and_stays_inside_the_destination) {
    std::string bytes = "xxxxxx";
    pgfx_copy_sized(bytes.data(), 4, "ab", 2);
    BOOST_TEST(bytes == std::string("ab\0\0xx", 6));
    pgfx_copy_sized(bytes.data(), 5, "1234567", 7);
    BOOST_TEST(bytes == "12345x");
}

BOOST_AUTO_TEST_SUITE_END()
