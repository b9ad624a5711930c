#include "small_backend.hpp"

#include <host.hpp>

#include <boost/test/unit_test.hpp>

#include <thread>

namespace sdk = pgfx::sdk;

namespace {

pgfx_buffer handle(uint32_t slot) {
    return {UINT64_C(7) << PGFX_SLOT_BITS | slot};
}

template <class Record>
constexpr pgfx_command header(pgfx_opcode opcode, uint32_t extra_bytes = 0) {
    return {opcode, static_cast<uint32_t>(sizeof(Record) + extra_bytes)};
}

#define PGFX_CHECK_RECORD(upper, value, lower)                                                                         \
    static_assert(sizeof(pgfx_cmd_##lower) % 8 == 0 && offsetof(pgfx_cmd_##lower, header) == 0);
PGFX_COMMANDS(PGFX_CHECK_RECORD)
#undef PGFX_CHECK_RECORD

} // namespace

BOOST_AUTO_TEST_SUITE(backend_sdk)

BOOST_AUTO_TEST_CASE(the_macro_fills_the_table_from_the_methods_that_the_class_has) {
    const OpenSmallBackend backend(test_host);
    const pgfx_backend& table = backend.table;
    BOOST_TEST((table.size == sizeof table && table.abi_version == PGFX_ABI_VERSION));
    BOOST_TEST((table.name == std::string("small") && table.option_count == 1));
    BOOST_TEST((table.create_sampler == nullptr && table.generate_mipmaps == nullptr));
    BOOST_TEST(table.wait_frame(backend.device, 3, 0) == PGFX_OK);
    BOOST_TEST(table.wait_frame(backend.device, 4, 0) == PGFX_NOT_READY);
}

BOOST_AUTO_TEST_CASE(no_exception_crosses_the_table) {
    const OpenSmallBackend backend(test_host);
    const struct {
        void (*fail)();
        pgfx_result result;
        const char* report;
    } cases[] = {
        {[] { throw sdk::Error(PGFX_ERROR_UNSUPPORTED, "too_odd", "it is odd"); }, PGFX_ERROR_UNSUPPORTED,
         "too_odd: it is odd"},
        {[] { throw std::bad_alloc(); }, PGFX_ERROR_OUT_OF_MEMORY, "out_of_memory: "},
        {[] { throw std::logic_error("a bug"); }, PGFX_ERROR_DEVICE_LOST, "backend_exception: a bug"},
        {[] { throw 1; }, PGFX_ERROR_DEVICE_LOST, "backend_exception: "},
    };
    for (const auto& [fail, result, report] : cases) {
        SmallBackend::on_call = fail;
        const pgfx_buffer_desc desc{};
        BOOST_TEST(backend.table.create_buffer(backend.device, handle(0), &desc, sizeof desc) == result);
        BOOST_TEST(last_report.starts_with(report), last_report);
        last_event.clear();
        backend.table.destroy_buffer(backend.device, handle(0));
        BOOST_TEST(last_event == "backend_failed");
    }
    BOOST_TEST(OpenSmallBackend::try_open("1") == PGFX_ERROR_UNAVAILABLE);
}

BOOST_AUTO_TEST_CASE(a_bad_option_is_named_with_what_it_must_be) {
    small_entry(&test_host);
    for (const char* value : {"", "0", "10", "-1", "2x", " 2", "99999999999999999999"}) {
        BOOST_TEST(OpenSmallBackend::try_open(value) == PGFX_ERROR_INVALID_ARGUMENT, value);
        BOOST_TEST((last_report.starts_with("bad_option: the option level") && last_report.ends_with("1 to 9")));
    }
}

BOOST_AUTO_TEST_CASE(a_slot_table_owns_its_objects_and_never_moves_them) {
    const auto token = std::make_shared<int>();
    {
        sdk::SlotTable<pgfx_buffer, std::shared_ptr<int>> table;
        const auto* first = &table.emplace(handle(0), token);
        for (uint32_t slot = 1; slot < 1000; ++slot) {
            table.emplace(handle(slot), token);
        }
        BOOST_TEST((&table[handle(0)] == first && token.use_count() == 1001));
        BOOST_TEST((table.find({0}) == nullptr && table.find(handle(1000)) == nullptr));
        BOOST_TEST(table.find(handle((1U << PGFX_SLOT_BITS) - 1)) == nullptr);
        table.erase(handle(32));
        BOOST_TEST((table.find(handle(32)) == nullptr && token.use_count() == 1000));
        BOOST_TEST((table.emplace(handle(32)) == nullptr && table[handle(31)] == token));
    }
    BOOST_TEST(token.use_count() == 1);
}

BOOST_AUTO_TEST_CASE(a_slot_stays_empty_if_its_constructor_throws) {
    sdk::SlotTable<pgfx_buffer, std::vector<int>> table;
    BOOST_CHECK_THROW(table.emplace(handle(5), SIZE_MAX), std::length_error);
    BOOST_TEST(table.find(handle(5)) == nullptr);
}

BOOST_AUTO_TEST_CASE(threads_fill_different_slots_at_once) {
    constexpr uint32_t thread_count = 4;
    constexpr uint32_t slot_count = 100000;
    sdk::SlotTable<pgfx_buffer, uint32_t> table;
    {
        std::vector<std::jthread> threads(thread_count);
        for (uint32_t first = 0; first < thread_count; ++first) {
            threads[first] = std::jthread([&, first] {
                for (uint32_t slot = first; slot < slot_count; slot += thread_count) {
                    table.emplace(handle(slot), slot);
                }
            });
        }
    }
    uint32_t right = 0;
    for (uint32_t slot = 0; slot < slot_count; ++slot) {
        const uint32_t* value = table.find(handle(slot));
        right += value != nullptr && *value == slot ? 1 : 0;
    }
    BOOST_TEST(right == slot_count);
}

BOOST_AUTO_TEST_CASE(the_reader_gives_each_record_with_what_follows_it) {
    const struct {
        pgfx_cmd_set_bind_group bind{header<pgfx_cmd_set_bind_group>(PGFX_OP_SET_BIND_GROUP, 16), {1}, 0, 3};
        uint32_t offsets[4] = {256, 512, 768};
        pgfx_cmd_push_debug_group group{header<pgfx_cmd_push_debug_group>(PGFX_OP_PUSH_DEBUG_GROUP), {2, 3}};
        // A record from a later version is longer.
        pgfx_cmd_dispatch dispatch{header<pgfx_cmd_dispatch>(PGFX_OP_DISPATCH, 8), {1, 1}};
        uint64_t later_field = 0;
        pgfx_cmd_draw draw{header<pgfx_cmd_draw>(PGFX_OP_DRAW), {.vertex_count = 9}};
    } records;
    const pgfx_use uses[] = {{.resource = 40}, {.resource = 41}};
    const sdk::CommandReader reader({&records, sizeof records, "..sky", 6, uses, 2});
    std::string seen;
    const auto note = [&](uint64_t number) { seen += std::to_string(number) + " "; };
    reader.for_each(sdk::Overloaded{
        [&](const pgfx_cmd_set_bind_group& record) { std::ranges::for_each(sdk::dynamic_offsets(record), note); },
        [&](const pgfx_cmd_push_debug_group& record) { seen.append(reader.text(record.name)).append(" "); },
        [&](const pgfx_cmd_dispatch& record) { note(reader.uses(record.scope).back().resource); },
        [&](const pgfx_cmd_draw& record) { note(record.arguments.vertex_count); },
    });
    BOOST_TEST(seen == "256 512 768 sky 41 9 ");
    BOOST_CHECK_THROW(reader.for_each([](const pgfx_cmd_draw&) {}), sdk::Error);
    BOOST_CHECK_THROW(sdk::visit({static_cast<pgfx_opcode>(999), 8}, [](const auto&) {}), sdk::Error);
    BOOST_TEST((sdk::CommandReader().begin() == sdk::CommandReader().end()));
}

BOOST_AUTO_TEST_SUITE_END()
