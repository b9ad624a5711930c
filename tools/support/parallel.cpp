#include "support/parallel.hpp"

#include "support/process.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

namespace pgfx::tools {

void run_in_parallel(size_t count, const std::function<void(size_t)>& job) {
    std::vector<std::exception_ptr> failures(count);
    std::atomic<size_t> next = 0;
    const auto work = [&] {
        for (size_t index = next++; index < count; index = next++) {
            try {
                job(index);
            } catch (...) {
                failures[index] = std::current_exception();
                next = count;
            }
        }
    };
    {
        std::vector<std::jthread> threads(std::max<size_t>(std::min(count, processor_count()), 1) - 1);
        for (std::jthread& thread : threads) {
            try {
                thread = std::jthread(work);
            } catch (const std::system_error&) {
                break; // Those that did start share the work.
            }
        }
        work();
    }
    for (const std::exception_ptr& failure : failures) {
        if (failure) {
            std::rethrow_exception(failure);
        }
    }
}

} // namespace pgfx::tools
