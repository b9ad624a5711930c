#include <polygfx/sdk/driver_thread.hpp>

#include <boost/test/unit_test.hpp>

#include <future>
#include <numeric>

using pgfx::sdk::DriverThread;

BOOST_AUTO_TEST_SUITE(driver_thread)

BOOST_AUTO_TEST_CASE(more_jobs_than_the_queue_holds_run_in_order_before_it_ends) {
    std::vector<int> seen;
    std::vector<int> expected(2000);
    std::iota(expected.begin(), expected.end(), 0);
    {
        DriverThread thread("test");
        for (const int number : expected) {
            thread.post([&seen, number] { seen.push_back(number); });
        }
    }
    BOOST_CHECK(seen == expected);
}

BOOST_AUTO_TEST_CASE(a_call_gives_its_result_or_its_exception) {
    DriverThread thread("test");
    BOOST_CHECK(thread.call([] { return std::this_thread::get_id(); }) != std::this_thread::get_id());
    BOOST_CHECK_THROW(thread.call([] { throw std::range_error("far"); }), std::range_error);
    BOOST_CHECK_EQUAL(*thread.call([] { return std::make_unique<int>(7); }), 7);
}

BOOST_AUTO_TEST_CASE(it_inherits_neither_the_rounding_mode_nor_signals) {
    std::fesetround(FE_UPWARD);
    DriverThread thread("test");
    std::fesetround(FE_TONEAREST);
    const auto blocks_interrupts = [] {
        sigset_t blocked;
        pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
        return sigismember(&blocked, SIGINT) == 1;
    };
    BOOST_CHECK_EQUAL(thread.call([] { return std::fegetround(); }), FE_TONEAREST);
    BOOST_CHECK(thread.call(blocks_interrupts));
    BOOST_CHECK(!blocks_interrupts());
}

BOOST_AUTO_TEST_CASE(it_polls_after_a_job_until_told_to_stop) {
    int polls = 0;
    std::promise<void> stopped;
    {
        DriverThread thread("test", [&] {
            if (++polls == 3) {
                stopped.set_value();
            }
            return polls < 3;
        });
        thread.post([] {});
        stopped.get_future().wait();
    }
    BOOST_CHECK_EQUAL(polls, 3);
}

BOOST_AUTO_TEST_SUITE_END()
