#include "error_cases.hpp"

#include "core/error_table.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace pgfx::test {
namespace {

struct Row {
    const char* id;
    pgfx_result code;
    const char* code_name;
    const char* meaning;
};

constexpr Row rows[] = {
#define PGFX_ROW(id, code, meaning) {#id, PGFX_ERROR_##code, #code, meaning},
    PGFX_ERROR_IDS(PGFX_ROW)
#undef PGFX_ROW
};

std::string describe_outcome(pgfx_result result) {
    const pgfx_error& error = *pgfx_last_error();
    return result != error.code ? "no error"
                                : std::string(error.id) + " " + std::to_string(result) + " " + error.message;
}

// Runs the case, then draws in the same frame. Returns all that the backend saw.
Lines run(const ErrorCase& error_case, bool provokes, std::string& outcome) {
    Scene scene(error_case.device, provokes);
    error_case.run(scene);
    outcome = scene.outcome;
    if (std::string(error_case.id) == "device_lost") {
        return {};
    }
    ok(pgfx_set_render_pipeline(scene.begin_pass(scene.target()), scene.pipeline()));
    ok(pgfx_draw(scene.pass, 3, 1, 0, 0));
    scene.end_frame();
    return scene.log();
}

void check_case(const Row& row, const ErrorCase& error_case) {
    BOOST_TEST_CONTEXT(row.id << ", \"" << error_case.message << "\"") {
        try {
            std::string outcome;
            const Lines without = run(error_case, false, outcome);
            const Lines with = run(error_case, true, outcome);
            BOOST_CHECK_MESSAGE(outcome.starts_with(std::string(row.id) + " " + std::to_string(row.code) + " ") &&
                                    outcome.find(error_case.message) != std::string::npos,
                                "the outcome is: " << outcome);
            if (!error_case.backend_fails) {
                expect_lines(with, without);
            }
        } catch (const std::runtime_error& error) {
            BOOST_ERROR(error.what());
        }
    }
}

std::string error_page() {
    std::string page = R"(# Errors

<!-- Generated from frontend/src/core/error_table.hpp. To rewrite it: POLYGFX_UPDATE_DOCS=1 build/bin/test-frontend -->

A call that fails returns a code, and `pgfx_last_error()` (or the C++ `pgfx::Error`) gives a stable id and a message. The
message names the call, the object, the value and the limit:

```
write_buffer: 16 bytes at offset 56 overrun buffer "lights" (64 bytes)
```

A refused call changes nothing, and the open frame and pass stay usable. `device_lost` is the exception.

| Id | Code, after `PGFX_ERROR_` | Meaning |
|---|---|---|
)";
    for (const Row& row : rows) {
        page += std::string("| `") + row.id + "` | `" + row.code_name + "` | " + row.meaning + " |\n";
    }
    return page;
}

template <class Desc, class Handle>
void attempt_create(Scene& scene, pgfx_result (*create)(pgfx_device, const Desc*, Handle*), const Desc& desc) {
    Handle handle{};
    scene.attempt([&] { return create(scene.device, &desc, &handle); });
}

} // namespace

void Scene::attempt(const std::function<pgfx_result()>& call) {
    if (provokes_) {
        outcome = describe_outcome(call());
    }
}

void Scene::attempt_in_child(const std::function<pgfx_result()>& call) {
    if (provokes_) {
        outcome = in_child([&] { return describe_outcome(call()); });
    }
}

void Scene::attempt_open(const pgfx_device_desc& desc) {
    const pgfx_device_desc attached = events.attach(desc);
    pgfx_device other{};
    attempt([&] { return pgfx_open_device(&attached, &other); });
}

void Scene::attempt_buffer(const pgfx_buffer_desc& desc) {
    attempt_create(*this, pgfx_create_buffer, desc);
}

void Scene::attempt_texture(const pgfx_texture_desc& desc) {
    attempt_create(*this, pgfx_create_texture, desc);
}

void Scene::attempt_sampler(const pgfx_sampler_desc& desc) {
    attempt_create(*this, pgfx_create_sampler, desc);
}

void Scene::attempt_shader(std::span<const uint32_t> code) {
    attempt_create(*this, pgfx_create_shader_module, {code.data(), code.size_bytes()});
}

void Scene::attempt_layout(std::initializer_list<pgfx_layout_entry> entries, uint32_t stride) {
    attempt_create(*this, pgfx_create_bind_group_layout,
                   {entries.begin(), static_cast<uint32_t>(entries.size()), stride});
}

void Scene::attempt_group(pgfx_bind_group_layout layout, std::initializer_list<pgfx_bind_entry> entries) {
    attempt_create(*this, pgfx_create_bind_group, {layout, entries.begin(), static_cast<uint32_t>(entries.size())});
}

void Scene::attempt_pipeline(const pgfx_render_pipeline_desc& desc) {
    attempt_create(*this, pgfx_create_render_pipeline, desc);
}

void Scene::attempt_compute_pipeline(const pgfx_compute_pipeline_desc& desc) {
    attempt_create(*this, pgfx_create_compute_pipeline, desc);
}

void Scene::attempt_pass(const pgfx_render_pass_desc& desc) {
    begin_frame();
    attempt([&] { return pgfx_begin_render_pass(frame, &desc, &pass); });
}

void Scene::attempt_draw(uint32_t vertices, uint32_t first) {
    attempt([&] { return pgfx_draw(pass, vertices, 1, first, 0); });
}

BOOST_AUTO_TEST_SUITE(errors)

BOOST_AUTO_TEST_CASE(every_id_is_provoked_unseen_by_the_backend_and_the_frame_goes_on) {
    size_t cases_run = 0;
    for (const Row& row : rows) {
        const size_t before = cases_run;
        for (const std::span<const ErrorCase> cases : {object_error_cases(), frame_error_cases()}) {
            for (const ErrorCase& error_case : cases) {
                if (std::string(error_case.id) == row.id) {
                    check_case(row, error_case);
                    ++cases_run;
                }
            }
        }
        BOOST_CHECK_MESSAGE(cases_run > before, "no case provokes " << row.id);
    }
    BOOST_CHECK_EQUAL(cases_run, object_error_cases().size() + frame_error_cases().size());
}

BOOST_AUTO_TEST_CASE(the_page_in_the_docs_is_current) {
    if (std::getenv("POLYGFX_UPDATE_DOCS") != nullptr) {
        std::ofstream(POLYGFX_ERROR_PAGE) << error_page();
    }
    std::ostringstream page;
    page << std::ifstream(POLYGFX_ERROR_PAGE).rdbuf();
    BOOST_CHECK_MESSAGE(page.str() == error_page(), "docs/errors.md is stale; run this with POLYGFX_UPDATE_DOCS=1");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::test
