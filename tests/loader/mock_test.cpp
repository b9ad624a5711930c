// The mock, called as a frontend would call it, and as a wrong one would: other tests rely on it to notice.
#include <polygfx/loader/registry.hpp>
#include <polygfx/mock.h>

#include <host.hpp>

#include <boost/test/unit_test.hpp>

#include <future>

namespace {

void append_line(void* text, const char* line) {
    static_cast<std::string*>(text)->append(line).append("\n");
}

struct Mock {
    explicit Mock(std::initializer_list<pgfx_field> options = {}) {
        const pgfx_open_desc desc{options.begin(), static_cast<uint32_t>(options.size()), 2};
        opened = table.open_device(&desc, sizeof desc, &device, &adapter, sizeof adapter);
        if (opened == PGFX_OK) {
            controls = *static_cast<const pgfx_mock*>(table.find_extension(device, PGFX_MOCK_EXTENSION));
        }
    }
    Mock(const Mock&) = delete;
    Mock& operator=(const Mock&) = delete;
    ~Mock() {
        if (opened == PGFX_OK) {
            table.close_device(device);
        }
    }

    pgfx_result create_buffer(pgfx_buffer buffer) const {
        const pgfx_buffer_desc desc{.size = 64, .usage = PGFX_BUFFER_VERTEX, .label = "quad"};
        return table.create_buffer(device, buffer, &desc, sizeof desc);
    }

    // A frame that fills the buffer.
    pgfx_result run_frame(uint64_t frame, pgfx_buffer buffer) const {
        const pgfx_cmd_fill_buffer fill{{PGFX_OP_FILL_BUFFER, sizeof fill}, {}, buffer, 4, 8, 255};
        const pgfx_command_list list{&fill, sizeof fill};
        table.begin_frame(device, frame);
        return table.end_frame(device, frame, &list, sizeof list);
    }

    std::string take_log() const {
        std::string text;
        controls.take_log(controls.device, append_line, &text);
        return text;
    }

    std::string take_violations() const {
        std::string text;
        table.take_validation_messages(device, append_line, &text);
        return text;
    }

    pgfx_backend table = pgfx::loader::Registry(test_host).load(MOCK_PLUGIN, {}).table;
    pgfx_backend_device* device = nullptr;
    pgfx_adapter_info adapter{};
    pgfx_result opened;
    pgfx_mock controls{};
};

constexpr pgfx_buffer slot_3{UINT64_C(1) << 40 | 3};
constexpr pgfx_buffer slot_4{UINT64_C(1) << 40 | 4};

} // namespace

BOOST_FIXTURE_TEST_SUITE(mock, Mock)

BOOST_AUTO_TEST_CASE(the_log_has_each_call_and_command) {
    create_buffer(slot_3);
    run_frame(1, slot_3);
    table.destroy_buffer(device, slot_3);
    BOOST_TEST(take_log() == "create_buffer 3 size=64 usage=0x1 label=quad\nbegin_frame 1\nend_frame 1\n"
                             "  fill_buffer buffer=3 offset=4 size=8 value=0xff\ndestroy_buffer 3\n");
    controls.set_logging(controls.device, false);
    create_buffer(slot_3);
    BOOST_TEST(take_log() + take_violations() == "");
    BOOST_TEST(controls.call_count(controls.device, "create_buffer") == 2U);
    BOOST_TEST(controls.call_count(controls.device, nullptr) == 5U);
    BOOST_TEST(controls.live_objects(controls.device) == 1U);
}

BOOST_AUTO_TEST_CASE(frames_finish_at_the_pace_that_is_set) {
    create_buffer(slot_3);
    controls.set_pace(controls.device, PGFX_MOCK_FINISH_WHEN_AWAITED);
    run_frame(1, slot_3);
    run_frame(2, slot_3);
    BOOST_TEST(table.wait_frame(device, 1, 0) == PGFX_NOT_READY);
    BOOST_TEST(table.wait_frame(device, 1, PGFX_FOREVER) == PGFX_OK);
    controls.set_pace(controls.device, PGFX_MOCK_FINISH_ON_REQUEST);
    BOOST_TEST(table.wait_frame(device, 2, 1000) == PGFX_NOT_READY);
    auto waiting = std::async(std::launch::async, [&] { return table.wait_frame(device, 2, PGFX_FOREVER); });
    controls.finish_frames(controls.device, 2);
    BOOST_TEST(waiting.get() == PGFX_OK);

    run_frame(3, slot_3);
    waiting = std::async(std::launch::async, [&] { return table.wait_frame(device, 3, PGFX_FOREVER); });
    controls.lose_device(controls.device);
    BOOST_TEST(waiting.get() == PGFX_ERROR_DEVICE_LOST);
    BOOST_TEST(take_violations() == "");
}

BOOST_AUTO_TEST_CASE(the_nth_call_fails_once_but_a_loss_stays) {
    controls.fail_call(controls.device, "create_buffer", 2, PGFX_ERROR_OUT_OF_MEMORY);
    BOOST_TEST(create_buffer(slot_3) == PGFX_OK);
    BOOST_TEST(run_frame(1, slot_3) == PGFX_OK);
    BOOST_TEST(create_buffer(slot_4) == PGFX_ERROR_OUT_OF_MEMORY);
    BOOST_TEST(last_report == "mock_failure: the mock was told to fail this create_buffer");
    BOOST_TEST(create_buffer(slot_4) == PGFX_OK);
    controls.fail_call(controls.device, nullptr, 2, PGFX_ERROR_DEVICE_LOST);
    BOOST_TEST(run_frame(2, slot_3) == PGFX_ERROR_DEVICE_LOST);
    BOOST_TEST(table.wait_frame(device, 1, 0) == PGFX_ERROR_DEVICE_LOST);
}

BOOST_AUTO_TEST_CASE(a_caller_that_breaks_the_contract_is_reported) {
    controls.set_pace(controls.device, PGFX_MOCK_FINISH_ON_REQUEST);
    create_buffer(slot_3);
    create_buffer(slot_3);
    run_frame(1, slot_3);
    table.destroy_buffer(device, slot_3);
    run_frame(3, slot_3);
    BOOST_TEST(take_violations() == "buffer 3 is made in a slot that is taken\n"
                                    "buffer 3 is destroyed before frame 1 has finished\n"
                                    "frame 3 follows frame 1\nframe 3 begins with too many frames in flight\n"
                                    "buffer 3 does not exist\n");

    create_buffer(slot_4);
    const pgfx_bind_entry entry{.buffer = slot_4};
    const pgfx_bind_group_desc group{.entries = &entry, .entry_count = 1};
    table.create_bind_group(device, {1}, &group, sizeof group);
    table.destroy_buffer(device, slot_4);
    BOOST_TEST(take_violations() == "buffer 4 is destroyed while another object uses it\n");

    last_event.clear();
    Mock().create_buffer(slot_3);
    BOOST_TEST(last_event == "mock_violation");
}

BOOST_AUTO_TEST_CASE(options_take_things_away) {
    const Mock less({{"without", "compute+bc_textures"}, {"texture_size", "2048"}, {"without_formats", "R8_SNORM"}});
    BOOST_TEST(less.adapter.features == (adapter.features ^ (PGFX_FEATURE_COMPUTE | PGFX_FEATURE_BC_TEXTURES)));
    BOOST_TEST(less.adapter.limits.texture_size == 2048U);
    for (const pgfx_format format : {PGFX_FORMAT_R8_SNORM, PGFX_FORMAT_BC7_SRGB}) {
        BOOST_TEST((table.format_abilities(device, format) != 0 && table.format_abilities(less.device, format) == 0));
    }
    BOOST_TEST(Mock({{"without", "magic"}}).opened == PGFX_ERROR_INVALID_ARGUMENT);
    BOOST_TEST(Mock({{"fail_open", "unavailable"}}).opened == PGFX_ERROR_UNAVAILABLE);
}

BOOST_AUTO_TEST_CASE(the_minimal_mock_has_the_same_features_and_no_optional_functions) {
    const std::string folders[] = {POLYGFX_TEST_BACKENDS};
    const pgfx_backend minimal = pgfx::loader::Registry(test_host).load("mock-minimal", folders).table;
    BOOST_TEST((pgfx::loader::missing_function(minimal, adapter.features) == nullptr));
    BOOST_TEST((minimal.generate_mipmaps == nullptr && minimal.create_render_bundle == nullptr));
    BOOST_TEST((table.generate_mipmaps != nullptr && table.create_render_bundle != nullptr));
}

BOOST_AUTO_TEST_SUITE_END()
