// Steps on devices, owners and windows.
#include "steps.hpp"

namespace random_programs {
namespace {

// What these programs do gives no other warning.
void note_warning(void* user, const pgfx_log_event* event) {
    constexpr std::string_view expected[] = {"object_leaked",   "device_lost",         "backend_changed",
                                             "recovery_failed", "capture_file_in_use", "capture_moved_aside"};
    if (std::ranges::find(expected, event->name) == std::end(expected)) {
        std::string& text = static_cast<Run*>(user)->complaints.emplace_back(event->name);
        for (const pgfx_field& field : std::span(event->fields, event->field_count)) {
            text += std::string(" ") + field.value;
        }
    }
}

void open_stranger(Run& run) {
    const pgfx_device_desc desc{.backend = "mock:log=off", .log_level = PGFX_LOG_OFF};
    const pgfx_buffer_desc buffer_desc{.size = 4096, .usage = PGFX_BUFFER_VERTEX};
    const pgfx_texture_desc texture_desc{.width = 8};
    const pgfx_sampler_desc sampler_desc{};
    const pgfx_query_set_desc set_desc{.count = 8};
    pgfx_buffer buffer{};
    pgfx_texture texture{};
    pgfx_sampler sampler{};
    pgfx_query_set set{};
    CALL(pgfx_open_device_sized, &desc, sizeof desc, &run.stranger);
    CREATE(pgfx_create_buffer_sized, run.stranger, buffer_desc, buffer);
    CREATE(pgfx_create_texture_sized, run.stranger, texture_desc, texture);
    CREATE(pgfx_create_sampler_sized, run.stranger, sampler_desc, sampler);
    CREATE(pgfx_create_query_set_sized, run.stranger, set_desc, set);
    run.foreign = {buffer.id, texture.id, sampler.id, set.id};
}

void take_messages(Run& run) {
    const pgfx_text_callback keep = [](void* user, const char* text) {
        static_cast<Run*>(user)->complaints.emplace_back(text);
    };
    CALL(pgfx_take_validation_messages, run.face(), run.maybe_null(keep), &run);
    run.require_silence();
}

void take_changes(Run& run) {
    std::vector<uint64_t> facts;
    const pgfx_backend_change_callback keep = [](void* user, const pgfx_backend_change* change) {
        auto& list = *static_cast<std::vector<uint64_t>*>(user);
        list.insert(list.end(), {change->after_loss, change->lost_count});
    };
    if (CALL(pgfx_take_backend_changes, run.face(), run.maybe_null(keep), &facts)) {
        run.observe_facts(facts);
    }
}

void close_owner(Run& run) {
    const Owner owner = run.pick<Owner>([&](const Owner& other) { return other.id != run.device.id; });
    if (owner.id != run.device.id && CALL(pgfx_close_device, owner)) {
        run.bury_owner(owner.id);
    }
}

void create_surface(Run& run) {
    run.window.gone &= !run.pool<Surface>().live.empty(); // A window never comes back, but a new one may be opened.
    pgfx_surface_desc desc{.present_mode = run.dice.up_to(PGFX_PRESENT_IMMEDIATE), .srgb = run.dice.one_in(3)};
    run.spoil(desc);
    // The other systems' modules are the real ones, which this window must never reach.
    desc.system = run.mischief() ? static_cast<pgfx_window_system>(run.dice.one_of({0, 5})) : PGFX_WINDOW_XLIB;
    desc.display = run.maybe_null(&run.window);
    desc.window = 1;
    desc.label = run.label();
    const Owner owner = run.face();
    if (pgfx_surface surface{}; CREATE(pgfx_create_surface_sized, owner, desc, surface)) {
        run.add(Surface{}, surface.id, owner.id);
    }
}

} // namespace

void open_devices(Run& run) {
    open_stranger(run);
    const char* folder = POLYGFX_TEST_PRESENT;
    const std::string backends = run.backend_list();
    const pgfx_device_desc desc{.backend = backends.c_str(),
                                .search = {&folder, 1},
                                .frames_in_flight = run.dice.between(1, PGFX_MAX_FRAMES_IN_FLIGHT),
                                .driver_validation = 1,
                                .frame_bytes = run.plan.bare && run.dice.one_in(3) ? 20000U : 0,
                                .log_level = PGFX_LOG_WARNING,
                                .log_callback = note_warning,
                                .log_user = &run,
                                .no_recovery_copies = run.dice.one_in(8)};
    const Pace pace = run.dice.one_of({Pace::never_ready, Pace::never_ready, Pace::always_ready});
    proxy_controls().pace = run.plan.weather == Weather::calm ? Pace::natural : pace;
    if (!CALL(pgfx_open_device_sized, &desc, sizeof desc, &run.device)) {
        throw Failure(std::string("the device doesn't open: ") + pgfx_last_error()->message);
    }
    run.add(Owner{}, run.device.id, 0, false);
}

void close_devices(Run& run) {
    CALL(pgfx_close_device, std::exchange(run.device, {}));
    CALL(pgfx_close_device, std::exchange(run.stranger, {}));
    run.require_silence();
    if (run.window.taken) {
        throw Failure("a closed device keeps its window: the presenter was never closed");
    }
}

void ask_about_device(Run& run) {
    pgfx_device_info info{};
    pgfx_format_abilities abilities = 0;
    const void* table = nullptr;
    const pgfx_counter_callback ignore_counter = [](void*, const char*, uint64_t) {};
    const pgfx_passed_over_callback ignore_entry = [](void*, const pgfx_passed_over*) {};
    switch (run.dice.below(8)) {
    case 0:
        if (CALL(pgfx_get_device_info_sized, run.face(), run.maybe_null(&info), sizeof info)) {
            run.observe_facts(std::array<uint64_t, 3>{info.adapter.features, info.lost, info.degraded});
        }
        break;
    case 1:
        if (CALL(pgfx_get_format_abilities, run.face(), run.wild(run.dice.up_to(PGFX_FORMAT_BC7_SRGB)),
                 run.maybe_null(&abilities))) {
            run.observe_facts({&abilities, 1});
        }
        break;
    case 2:
        CALL(pgfx_read_counters, run.face(), run.maybe_null(ignore_counter), nullptr);
        break;
    case 3:
        CALL(pgfx_find_extension, run.face(), run.dice.one_in(2) ? "proxy" : run.label(), run.maybe_null(&table));
        break;
    case 4:
        CALL(pgfx_list_passed_over, run.face(), run.maybe_null(ignore_entry), nullptr);
        break;
    case 5:
        take_changes(run);
        break;
    default:
        take_messages(run);
    }
}

void ask_about_library(Run& run) {
    if (*pgfx_version() == '\0' || pgfx_abi_version() != PGFX_ABI_VERSION || pgfx_last_error() == nullptr) {
        throw Failure("an answer is missing: the version or the last error");
    }
    run.count("pgfx_version");
    run.count("pgfx_abi_version");
    run.count("pgfx_last_error");
    CALL(pgfx_register_backend, run.dice.one_in(2) ? proxy_entry() : nullptr);
    // A listing starts every driver, which takes as long as thousands of other calls.
    const bool lists = run.unrestrained() && !std::exchange(run.has_listed, true);
    const pgfx_backend_callback ignore = [](void*, const pgfx_backend_info*) {};
    const pgfx_list_desc desc{.search = {.reserved = {lists ? 0 : run.dice.below(2)}}};
    CALL(pgfx_list_backends_sized, &desc, sizeof desc, lists || desc.search.reserved[0] != 0 ? ignore : nullptr,
         nullptr);
}

void open_another_device(Run& run) {
    pgfx_device_desc desc{.frames_in_flight = run.dice.below(6), .log_level = PGFX_LOG_OFF};
    run.spoil(desc);
    desc = {.backend = run.dice.one_of({"mock", "mock", "nonesuch,mock", "mock:without=draw", "mock:nonesuch=1",
                                        "mock:log=", "mock,,", "mock:fail_open=out_of_memory", "nonesuch"}),
            .required_features = desc.required_features,
            .frames_in_flight = desc.frames_in_flight,
            .frame_bytes = desc.frame_bytes,
            .log_level = desc.log_level,
            .log_callback = [](void*, const pgfx_log_event*) {},
            .application = run.label(),
            .reserved = desc.reserved};
    if (pgfx_device device{}; CALL(pgfx_open_device_sized, &desc, sizeof desc, run.maybe_null(&device))) {
        run.add(Owner{}, device.id, 0, false);
        CALL(pgfx_close_device, device);
        run.bury<Owner>(device.id);
    }
}

void check_statistics(Run& run) {
    if (run.dice.one_in(4)) {
        CALL(pgfx_reset_statistics, run.face());
        return;
    }
    const Owner owner = run.face();
    pgfx_statistics s{};
    if (!CALL(pgfx_get_statistics_sized, owner, run.maybe_null(&s), sizeof s)) {
        return;
    }
    run.observe_facts(std::array<uint64_t, 14>{s.frames, s.passes, s.draws, s.triangles, s.dispatches, s.uploads,
                                               s.upload_bytes, s.readbacks, s.readback_bytes, s.buffer_bytes,
                                               s.color_bytes, s.depth_bytes, s.peak.buffers, s.peak.textures});
    const auto count = [&]<class T>(const Pool<T>& pool) {
        return std::ranges::count_if(
            pool.live, [&](const T& object) { return owner.id == run.device.id || object.owner == owner.id; });
    };
    if (s.live.buffers != count(run.pool<Buffer>()) || s.live.bind_groups != count(run.pool<Group>()) ||
        s.live.samplers != count(run.pool<Sampler>()) || s.live.render_bundles != count(run.pool<Bundle>()) ||
        s.live.bind_group_layouts != count(run.pool<Layout>()) || s.live.query_sets != count(run.pool<QuerySet>())) {
        throw Failure("the statistics are wrong: they count other objects than the program has");
    }
}

void switch_backend(Run& run) {
    const std::string list = run.backend_list();
    const char* text =
        run.mischief() ? run.dice.one_of<const char*>({nullptr, "nonesuch", ",", "mock:a=b"}) : list.c_str();
    CALL(pgfx_switch_backend, run.face(), text);
}

// What a program does once it has heard of a loss.
void mend_loss(Run& run) {
    if (!run.pool<Frame>().live.empty()) {
        cancel_frame(run);
        return;
    }
    pgfx_device_info info{};
    if (CALL(pgfx_get_device_info_sized, run.device, &info, sizeof info) && info.lost != 0) {
        switch_backend(run);
    } else {
        run.suspects_loss = false;
    }
}

void manage_owners(Run& run) {
    const Owner owner = run.face();
    pgfx_device made{};
    pgfx_frame joined{};
    if (!run.pool<Frame>().live.empty() && run.dice.one_in(2)) {
        const Owner joiner = run.pick<Owner>();
        if (CALL(pgfx_join_frame, joiner, run.pick<Frame>(), run.maybe_null(&joined))) {
            run.add(Frame{}, joined.id, joiner.id, false);
        }
    } else if (run.dice.one_in(3)) {
        CALL(pgfx_share_object, owner, run.dice.one_in(2) ? run.pick<Buffer>().id : run.pick<Frame>().id);
    } else if (run.pool<Owner>().live.size() > run.dice.between(1, 6)) {
        close_owner(run);
    } else if (CALL(pgfx_create_owner, owner, run.label(), run.maybe_null(&made))) {
        run.add(Owner{}, made.id, owner.id, false);
    }
}

void manage_surface(Run& run) {
    if (run.pool<Surface>().live.empty() || run.mischief()) {
        create_surface(run);
        return;
    }
    const Surface surface = run.pick<Surface>();
    pgfx_surface_info info{};
    if (run.dice.one_in(2)) {
        const Target& target = run.dice.among(run.plan.targets);
        run.window.width = run.dice.one_in(8) ? 0 : std::min(target.width, pgfx::test::FakeWindow::most_side);
        run.window.height = target.height;
        run.window.gone |= run.mischief();
        CALL(pgfx_resize_surface, run.face(), surface, run.wild(run.window.width), run.wild(run.window.height));
    } else if (CALL(pgfx_get_surface_info_sized, run.face(), surface, run.maybe_null(&info), sizeof info)) {
        run.observe_facts(std::array<uint64_t, 3>{info.format, info.width, info.height});
    }
}

} // namespace random_programs
