#include "core/object_table.hpp"

#include <boost/test/unit_test.hpp>

namespace pgfx::frontend {
namespace {

struct Thing : Object {
    static constexpr Kind kind = Kind::buffer;
};

uint64_t make_and_destroy(ObjectTable& table) {
    const uint64_t id = table.make<Thing>(nullptr, 0)->id;
    table.collect([](const Object&) {});
    return id;
}

} // namespace

BOOST_AUTO_TEST_CASE(a_slot_whose_generations_are_spent_is_retired) {
    ObjectTable table(3, last_generation - 2);
    const uint64_t ids[] = {make_and_destroy(table), make_and_destroy(table), make_and_destroy(table)};
    BOOST_CHECK_EQUAL(ids[0], object_handle(Kind::buffer, 3, last_generation - 1, 0));
    BOOST_CHECK_EQUAL(ids[1], object_handle(Kind::buffer, 3, last_generation, 0));
    BOOST_CHECK_EQUAL(ids[2], object_handle(Kind::buffer, 3, last_generation - 1, 1));
    BOOST_CHECK_EQUAL(table.spent_generations(), last_generation);
}

BOOST_AUTO_TEST_CASE(an_object_keeps_its_slot_until_it_is_collected) {
    ObjectTable table(0, 0);
    table.make<Thing>(nullptr, 0);
    BOOST_CHECK_EQUAL(PGFX_SLOT(make_and_destroy(table)), 1U);
    BOOST_CHECK_LT(PGFX_SLOT(make_and_destroy(table)), 2U);
}

} // namespace pgfx::frontend
