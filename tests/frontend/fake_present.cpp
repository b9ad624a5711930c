#include "fake_window.hpp"

#include <polygfx/present.h>

struct pgfx_presenter : pgfx::test::FakeWindow {};

namespace {

const pgfx_host* host = nullptr;

pgfx_result fail(const char* message) {
    host->report_error("surface_lost", message);
    return PGFX_ERROR_UNAVAILABLE;
}

pgfx_result open(const pgfx_surface_desc* desc, size_t /*desc_size*/, pgfx_presenter** presenter) {
    *presenter = static_cast<pgfx_presenter*>(desc->display);
    if ((*presenter)->taken || (*presenter)->gone) {
        return fail("the window is taken or gone");
    }
    (*presenter)->taken = true;
    return PGFX_OK;
}

pgfx_result window_size(pgfx_presenter* window, uint32_t* width, uint32_t* height) {
    *width = window->width;
    *height = window->height;
    return window->gone ? fail("the window is gone") : PGFX_OK;
}

pgfx_result acquire(pgfx_presenter* window, uint32_t /*width*/, uint32_t /*height*/, pgfx_present_image* image) {
    *image = {window->pixels, sizeof window->pixels[0], 0};
    return window->gone ? fail("the window is gone") : PGFX_OK;
}

pgfx_result present(pgfx_presenter* window) {
    ++window->pictures;
    return PGFX_OK;
}

pgfx_result refresh_rate(const pgfx_surface_desc* /*desc*/, size_t /*desc_size*/, float* hertz) {
    *hertz = 59.94F;
    return PGFX_OK;
}

constexpr pgfx_present table{
    sizeof table, PGFX_ABI_VERSION, open,    [](pgfx_presenter* window) { window->taken = false; },
    window_size,  acquire,          present, refresh_rate};

} // namespace

const pgfx_present* pgfx_present_entry(const pgfx_host* given) {
    host = given;
    return &table;
}
