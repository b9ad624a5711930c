#include "ring.hpp"

#include <boost/test/unit_test.hpp>

#include <deque>
#include <random>

using pgfx::vulkan::Ring;

BOOST_AUTO_TEST_SUITE(ring)

BOOST_AUTO_TEST_CASE(is_full_until_the_oldest_serial_is_released) {
    Ring ring(64);
    BOOST_CHECK(ring.take(17, 1) == 0U);
    BOOST_CHECK(ring.take(32, 2) == 32U);
    BOOST_CHECK(!ring.take(1, 3));
    BOOST_CHECK(ring.oldest_serial() == 1);
    ring.release(1);
    BOOST_CHECK(!ring.take(33, 3));
    BOOST_CHECK(ring.take(32, 3) == 0U);
}

BOOST_AUTO_TEST_CASE(skips_an_end_that_is_too_short) {
    Ring ring(64);
    ring.take(32, 1);
    ring.take(16, 2);
    ring.release(1);
    BOOST_CHECK(ring.take(32, 3) == 0U);
}

BOOST_AUTO_TEST_CASE(offers_everything_once_it_is_empty) {
    Ring ring(64);
    ring.take(16, 1);
    ring.release(1);
    BOOST_CHECK(ring.take(64, 2) == 0U);
}

BOOST_AUTO_TEST_CASE(never_gives_out_bytes_that_are_held) {
    struct Held {
        uint64_t offset;
        uint64_t end;
        uint64_t serial;
    };
    constexpr uint64_t capacity = 1024;
    Ring ring(capacity);
    std::deque<Held> held;
    std::mt19937 random(1);
    uint64_t serial = 1;
    for (int step = 0; step < 5000; ++step) {
        const uint64_t size = 1 + random() % 300;
        serial += random() % 2;
        std::optional<uint64_t> offset;
        while (!(offset = ring.take(size, serial))) {
            const uint64_t oldest = ring.oldest_serial();
            ring.release(oldest);
            std::erase_if(held, [&](const Held& range) { return range.serial <= oldest; });
            serial = std::max(serial, oldest + 1);
        }
        const auto overlaps = [&](const Held& range) { return *offset < range.end && range.offset < *offset + size; };
        BOOST_REQUIRE(*offset % Ring::alignment == 0 && *offset + size <= capacity &&
                      std::none_of(held.begin(), held.end(), overlaps));
        held.push_back({*offset, *offset + size, serial});
    }
}

BOOST_AUTO_TEST_SUITE_END()
