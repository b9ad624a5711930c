// The slot table, the command reader and the small helpers.
#include <polygfx/sdk.hpp>

#include <boost/test/unit_test.hpp>

#include <thread>
#include <vector>

using namespace pgfx;

BOOST_AUTO_TEST_CASE(slots_keep_their_addresses_while_threads_fill_the_table) {
    constexpr uint64_t count = 20000;
    constexpr uint64_t generation = uint64_t{7} << PGFX_SLOT_BITS;
    sdk::SlotTable<pgfx_buffer, uint64_t> table;
    std::vector<const uint64_t*> addresses(count);
    const auto fill = [&](uint64_t first) {
        for (uint64_t slot = first; slot < count; slot += 2) {
            addresses[slot] = &table.emplace({generation | slot}, slot);
        }
    };
    std::thread other(fill, 1);
    fill(0);
    other.join();
    uint64_t right = 0;
    for (uint64_t slot = 0; slot < count; ++slot) {
        right += &table[{generation | slot}] == addresses[slot] && *addresses[slot] == slot ? 1 : 0;
    }
    BOOST_CHECK_EQUAL(right, count);
    BOOST_CHECK(table.find({0}) == nullptr);
    BOOST_CHECK(table.find({(1U << PGFX_SLOT_BITS) - 1}) == nullptr);
}

BOOST_AUTO_TEST_CASE(a_slot_table_destroys_what_is_erased_and_what_is_left) {
    const auto shared = std::make_shared<int>();
    {
        sdk::SlotTable<pgfx_buffer, std::shared_ptr<int>> table;
        table.emplace({1}, shared);
        table.emplace({100}, shared);
        table.erase({1});
        BOOST_CHECK(shared.use_count() == 2 && table.find({1}) == nullptr);
    }
    BOOST_CHECK(shared.use_count() == 1);
}

BOOST_AUTO_TEST_CASE(the_reader_visits_records_by_type_and_refuses_to_drop_one) {
    const struct {
        pgfx_cmd_set_bind_group group{{PGFX_OP_SET_BIND_GROUP, sizeof group + 8}, {9}, 0, 2};
        uint32_t offsets[2] = {256, 512};
        pgfx_cmd_push_debug_group label{{PGFX_OP_PUSH_DEBUG_GROUP, sizeof label}, {16, 3}};
    } records;
    const sdk::CommandReader reader({&records, sizeof records, "0123456789abcdefsky", 20});
    std::string seen;
    const auto on_group = [&](const pgfx_cmd_set_bind_group& set) {
        seen += std::to_string(sdk::dynamic_offsets(set).back());
    };
    reader.for_each(
        sdk::Overloaded{on_group, [&](const pgfx_cmd_push_debug_group& push) { seen += reader.text(push.name); }});
    BOOST_CHECK_EQUAL(seen, "512sky");
    BOOST_CHECK_THROW(reader.for_each(on_group), sdk::Error);
}

BOOST_AUTO_TEST_CASE(footprints_count_blocks_and_stop_at_the_last_byte) {
    // 3 x 2 blocks of 8 bytes in 2 layers: a whole image of 3 pitches, one pitch, and the last row.
    BOOST_CHECK_EQUAL(sdk::footprint(PGFX_FORMAT_BC1_UNORM, {.width = 9, .height = 5, .depth = 2}, {32, 3}).size(),
                      96 + 32 + 24);
    const pgfx_texture_region stencil{.width = 3, .height = 2, .depth = 1, .aspect = PGFX_ASPECT_STENCIL};
    BOOST_CHECK_EQUAL(sdk::footprint(PGFX_FORMAT_D32_FLOAT_S8_UINT, stencil).size(), 6);
    BOOST_CHECK(sdk::level_extent({.width = 13, .height = 2, .depth = 1}, 2) == (sdk::Extent{3, 1, 1}));
}

BOOST_AUTO_TEST_CASE(copying_rows_leaves_the_gaps_alone) {
    const sdk::Footprint spaced = sdk::footprint(PGFX_FORMAT_R8_UNORM, {.width = 2, .height = 2, .depth = 2}, {3, 3});
    std::string text(spaced.size(), '.');
    sdk::copy_rows(text.data(), spaced, "abcdefgh", spaced.packed());
    BOOST_CHECK_EQUAL(text, "ab.cd....ef.gh");
}

BOOST_AUTO_TEST_CASE(a_text_is_cut_between_characters) {
    char text[5];
    sdk::copy_text(text, "abc\xC3\xA9");
    BOOST_CHECK_EQUAL(text, "abc");
    sdk::copy_text(text, "ab\xC3\xA9z");
    BOOST_CHECK_EQUAL(text, "ab\xC3\xA9");
}

BOOST_AUTO_TEST_CASE(options_give_choices_and_flags) {
    const pgfx_field fields[] = {{"isa", "avx2"}, {"cache", "off"}};
    const sdk::Options options(pgfx_open_desc{.options = fields, .option_count = 2});
    BOOST_CHECK(options.choice("isa", {"avx512", "avx2"}) == 1U);
    BOOST_CHECK(options.flag("cache") == false);
    BOOST_CHECK(!options.text("threads"));
    BOOST_CHECK_THROW(static_cast<void>(options.flag("isa")), sdk::Error);
}
