#include "geometry/tessellator.hpp"

#include <boost/test/unit_test.hpp>

#include <cmath>
#include <map>
#include <memory>
#include <random>
#include <set>

using namespace pgfx::software;
using pgfx::ir::TessDomain;
using pgfx::ir::TessSpacing;
using pgfx::ir::TessWinding;

namespace {

uint32_t segments_for(float level, TessSpacing spacing) {
    const auto rounded = static_cast<uint32_t>(std::ceil(std::clamp(level, 1.0F, 64.0F)));
    if (spacing == TessSpacing::fractional_even) {
        return rounded + rounded % 2;
    }
    return spacing == TessSpacing::fractional_odd ? std::min(rounded | 1, 63U) : rounded;
}

// The triangles must tile the domain: all wound one way, with the domain's area, and each inner edge shared by two.
void check_tiling(Tessellator& tessellator, TessDomain domain, TessWinding winding, uint32_t boundary_edges) {
    const auto corners = tessellator.corners();
    const float* u = tessellator.u();
    const float* v = tessellator.v();
    std::set<std::pair<uint32_t, uint32_t>> edges;
    double total = 0;
    double least = 0;
    for (size_t first = 0; first < corners.size(); first += 3) {
        double area = 0;
        for (size_t corner = 0; corner < 3; ++corner) {
            const uint32_t from = corners[first + corner];
            const uint32_t to = corners[first + (corner + 1) % 3];
            area += (double{u[from]} * v[to] - double{u[to]} * v[from]) / 2;
            edges.insert({from, to});
        }
        area = winding == TessWinding::clockwise ? area : -area;
        total += area;
        least = std::min(least, area);
    }
    const auto unshared =
        std::ranges::count_if(edges, [&](auto edge) { return !edges.contains({edge.second, edge.first}); });
    BOOST_TEST(edges.size() == corners.size());
    BOOST_TEST(unshared == boundary_edges);
    BOOST_TEST(least > -1e-7);
    BOOST_TEST(std::abs(total - (domain == TessDomain::quads ? 1 : 0.5)) < 1e-6);
}

} // namespace

BOOST_AUTO_TEST_SUITE(tessellation)

BOOST_AUTO_TEST_CASE(triangles_tile_the_domain_at_any_levels) {
    const auto tessellator = std::make_unique<Tessellator>();
    std::mt19937 random(1);
    for (uint32_t round = 0; round < 600; ++round) {
        const TessDomain domain = round % 2 == 0 ? TessDomain::triangles : TessDomain::quads;
        const auto spacing = static_cast<TessSpacing>(1 + round % 3);
        const TessWinding winding = round % 4 < 2 ? TessWinding::clockwise : TessWinding::counter_clockwise;
        const uint32_t quarters = round < 30 ? 280 : round < 300 ? 24 : 6;
        const auto level = [&] { return static_cast<float>(1 + random() % quarters) / 4; };
        const TessLevels levels{{level(), level(), level(), level()}, {level(), level()}};
        uint32_t boundary = 0;
        for (size_t edge = 0; edge < (domain == TessDomain::quads ? 4U : 3U); ++edge) {
            boundary += segments_for(levels.outer[edge], spacing);
        }
        tessellator->tessellate({domain, spacing, winding}, levels);
        BOOST_TEST_CONTEXT("round " << round) {
            check_tiling(*tessellator, domain, winding, boundary);
        }
    }
}

BOOST_AUTO_TEST_CASE(an_edge_is_divided_the_same_from_both_ends) {
    const auto tessellator = std::make_unique<Tessellator>();
    for (const auto spacing : {TessSpacing::equal, TessSpacing::fractional_even, TessSpacing::fractional_odd}) {
        tessellator->tessellate({TessDomain::isolines, spacing}, {{1, 6.3F}});
        const uint32_t last = segments_for(6.3F, spacing);
        BOOST_REQUIRE(tessellator->point_count() == last + 1);
        for (uint32_t point = 0; point <= last; ++point) {
            BOOST_TEST(tessellator->u()[point] == 1 - tessellator->u()[last - point]);
        }
    }
}

BOOST_AUTO_TEST_CASE(an_outer_level_that_is_not_positive_discards_the_patch) {
    const auto tessellator = std::make_unique<Tessellator>();
    for (const float level : {0.0F, -1.0F, NAN}) {
        tessellator->tessellate({TessDomain::quads, TessSpacing::equal}, {{2, 2, 2, level}, {2, 2}});
        BOOST_TEST(tessellator->point_count() == 0U);
        tessellator->tessellate({TessDomain::triangles, TessSpacing::equal}, {{1, 1, 1, level}, {level, level}});
        BOOST_TEST(tessellator->point_count() == 3U);
    }
}

BOOST_AUTO_TEST_SUITE_END()
