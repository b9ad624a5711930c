#include "program.hpp"

#include "steps.hpp"

#include <cstdio>

namespace random_programs {
namespace {

enum Place { between_frames, between_passes, in_render_pass, in_compute_pass, in_bundle, place_count };

struct Step {
    void (*take)(Run&);
    uint32_t weights[place_count];
};

// clang-format off
constexpr Step steps[] = {
    // Between:                frames passes | in: render compute bundle
    {ask_about_device,        {    8,     3,          2,      2,     2}},
    {ask_about_library,       {    1,     0,          0,      0,     0}},
    {open_another_device,     {    1,     0,          0,      0,     0}},
    {check_statistics,        {    3,     1,          1,      1,     1}},
    {manage_owners,           {    4,     3,          1,      1,     1}},
    {manage_surface,          {    2,     1,          1,      0,     0}},
    {create_buffer,           {    6,     3,          1,      1,     1}},
    {create_texture,          {    8,     3,          1,      1,     1}},
    {create_sampler,          {    1,     1,          0,      0,     0}},
    {create_layout,           {    1,     1,          0,      0,     0}},
    {create_group,            {    3,     2,          1,      1,     1}},
    {create_query_set,        {    1,     1,          0,      0,     0}},
    {create_render_pipeline,  {    2,     1,          1,      0,     0}},
    {create_compute_pipeline, {    1,     0,          0,      1,     0}},
    {inspect_module,          {    1,     0,          0,      0,     0}},
    {destroy_something,       {   25,    18,         14,     14,    14}},
    {write_buffer,            {   12,     8,          4,      5,     2}},
    {write_texture,           {   12,     8,          3,      4,     1}},
    {generate_mipmaps,        {    3,     2,          1,      1,     0}},
    {read_buffer,             {   16,     2,          1,      1,     1}},
    {read_texture,            {   20,     2,          1,      1,     1}},
    {wait,                    {    5,     1,          1,      1,     0}},
    {begin_frame,             {   30,     0,          0,      0,     0}},
    {end_frame,               {    0,    16,          0,      0,     0}},
    {cancel_frame,            {    0,     2,          1,      1,     0}},
    {copy_buffer,             {    0,     7,          0,      0,     0}},
    {fill_buffer,             {    0,     4,          0,      0,     0}},
    {copy_buffer_to_texture,  {    0,     6,          0,      0,     0}},
    {copy_texture_to_buffer,  {    0,     7,          0,      0,     0}},
    {copy_texture,            {    0,     7,          0,      0,     0}},
    {write_timestamp,         {    0,     1,          0,      0,     0}},
    {resolve_queries,         {    0,     4,          0,      0,     0}},
    {mark_frame,              {    0,     2,          0,      0,     0}},
    {acquire_window,          {    0,     2,          0,      0,     0}},
    {begin_render_pass,       {    0,    18,          0,      0,     0}},
    {begin_compute_pass,      {    0,     7,          0,      0,     0}},
    {begin_bundle,            {    2,     1,          1,      0,     0}},
    {end_encoder,             {    0,     0,         14,     16,    14}},
    {cancel_encoder,          {    0,     0,          1,      1,     1}},
    {change_bindings,         {    0,     0,         16,     18,    16}},
    {change_state,            {    0,     0,         10,      0,     0}},
    {mark_encoder,            {    0,     0,          2,      2,     2}},
    {toggle_query,            {    0,     0,          6,      0,     0}},
    {draw,                    {    0,     0,         40,      0,    40}},
    {execute_bundle,          {    0,     0,          6,      0,     0}},
    {dispatch,                {    0,     0,          0,     36,     0}},
};
// clang-format on

// Chooses among what is open, since bundles are recorded beside frames.
Place choose_place(Run& run) {
    const Encoder* encoder = run.find<Encoder>();
    if (encoder != nullptr && encoder->kind == Encoder::Kind::bundle && run.dice.one_in(4)) {
        encoder = run.find<Encoder>([](const Encoder& one) { return one.kind != Encoder::Kind::bundle; });
    }
    run.focus = encoder != nullptr ? encoder->id : 0;
    if (encoder != nullptr) {
        return static_cast<Place>(in_render_pass + static_cast<int>(encoder->kind));
    }
    return run.pool<Frame>().live.empty() ? between_frames : between_passes;
}

const Step& choose_step(Run& run, Place place) {
    if (run.mischief()) {
        return run.dice.among(steps);
    }
    uint32_t total = 0;
    for (const Step& step : steps) {
        total += step.weights[place];
    }
    const Step* step = steps;
    for (uint32_t roll = run.dice.below(total); roll >= step->weights[place]; ++step) {
        roll -= step->weights[place];
    }
    return *step;
}

// Like a loss, a switch costs every compile again.
void take_step(Run& run) {
    const Place place = choose_place(run);
    if (run.suspects_loss && run.dice.one_in(6)) {
        mend_loss(run);
    } else if (run.dice.one_in(run.unrestrained() && place == between_frames ? 20 : run.plan.length / 8)) {
        switch_backend(run);
    } else {
        choose_step(run, place).take(run);
    }
}

// Half of the programs close their device with whatever is open.
void read_everything(Run& run) {
    while (!run.pool<Frame>().live.empty() && (run.plan.seed & 8) == 0) {
        cancel_frame(run);
    }
    for (const Buffer& buffer : run.pool<Buffer>().live) {
        read_all(run, buffer);
    }
    for (const Texture& texture : run.pool<Texture>().live) {
        read_all(run, texture);
    }
}

std::vector<Event> run_once(const Plan& plan, const RunSettings& settings) {
    const std::string name =
        proxy_controls().backends[settings.backend] + (settings.skips_refused ? " without the refused calls" : "");
    if (settings.prints) {
        std::printf("-- starting on %s\n", name.c_str());
    }
    Run run(plan, settings);
    try {
        run.begin_step(plan.length);
        open_devices(run);
        run.orderly = false;
        for (const uint32_t step : plan.steps) {
            run.begin_step(step);
            take_step(run);
        }
        run.orderly = true;
        run.begin_step(plan.length + 1);
        read_everything(run);
        close_devices(run);
    } catch (const Failure& failure) {
        throw Failure(failure.what() + (" (at step " + std::to_string(run.step()) + ", starting on " + name + ")"));
    }
    return std::move(run.events);
}

} // namespace

std::vector<Event> check_program(const Plan& plan, bool prints) {
    const size_t mock = proxy_controls().backends.size() - 1;
    const bool only_mock = plan.restraint == Restraint::none || mock == 0;
    const RunSettings on_mock{.backend = mock, .holds_contents = false, .compares_contents = false, .prints = prints};
    const RunSettings first = only_mock ? on_mock : RunSettings{.backend_count = mock, .prints = prints};
    std::vector<Event> events = run_once(plan, first);

    // After a loss, even a refused call moves the device on.
    if (RunSettings again = first; plan.weather != Weather::losses) {
        again.expected = &events;
        again.skips_refused = true;
        run_once(plan, again);
    }
    for (size_t backend = 1; backend <= mock && !only_mock; ++backend) {
        RunSettings other = backend == mock ? on_mock : first;
        other.backend = backend;
        other.expected = &events;
        other.compares_contents &= plan.restraint == Restraint::exact;
        run_once(plan, other);
    }
    return events;
}

} // namespace random_programs
