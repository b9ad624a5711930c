#include "jit/disk_cache.hpp"
#include "jit_support.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <thread>

namespace pgfx::software::test {
namespace {

using namespace jit;
namespace fs = std::filesystem;

Column random_words(uint32_t seed, size_t count = 256) {
    std::mt19937 random(seed);
    Column words(count);
    std::ranges::generate(words, std::ref(random));
    return words;
}

/// Checks the outputs of a kernel of two inputs, lane by lane.
void check(const Column& a, const Column& b, const Kernel& kernel,
           const std::function<Column(uint32_t, uint32_t, size_t)>& reference) {
    const std::vector<Column> outputs = run_everywhere({a, b}, kernel);
    for (size_t index = 0; index < a.size(); ++index) {
        const Column expected = reference(a[index], b[index], index);
        for (size_t column = 0; column < outputs.size(); ++column) {
            if (outputs[column][index] != expected.at(column)) {
                BOOST_FAIL("output " << column << " of lane " << index << " is " << outputs[column][index] << ", not "
                                     << expected[column]);
            }
        }
    }
}

std::shared_ptr<const Code> compile_answer(Engine& engine, int32_t answer) {
    return engine.compile(Key("answer").add(answer), [&](Builder& builder) {
        builder.function("answer", i32, {},
                         [&](std::span<const Value>) { builder.return_value(builder.constant(i32, answer)); });
    });
}

int32_t answer_of(const std::shared_ptr<const Code>& code) {
    return code->function<int32_t (*)()>("answer")();
}

/// Points XDG_CACHE_HOME at an empty folder.
struct CacheHome {
    CacheHome() {
        fs::create_directories(root);
        setenv("XDG_CACHE_HOME", root.c_str(), 1);
    }
    ~CacheHome() {
        setenv("XDG_CACHE_HOME", previous.c_str(), 1);
        fs::remove_all(root);
    }

    fs::path only_entry() const { return fs::directory_iterator(default_cache_folder())->path(); }

    /// Whether a new engine found the code on disk. It must work either way.
    static bool is_warm(Isa isa = Isa::portable) {
        Engine engine({isa, true});
        const std::shared_ptr<const Code> code = compile_answer(engine, 42);
        BOOST_TEST((!is_supported(isa) || answer_of(code) == 42));
        return engine.counters().loaded_from_disk == 1 && engine.counters().compiled == 0;
    }

    std::string previous = getenv("XDG_CACHE_HOME") != nullptr ? getenv("XDG_CACHE_HOME") : "";
    fs::path root = fs::temp_directory_path() / ("polygfx-cache-test-" + std::to_string(getpid()));
};

} // namespace

BOOST_AUTO_TEST_SUITE(jit_builder)

BOOST_AUTO_TEST_CASE(integer_operations_match_the_host) {
    const auto kernel = [](const Values& x, Value) {
        const Type pairs = i16.times(2 * lane_count);
        return Values{x[0] * x[1] - 7,
                      min(x[0], x[1]),
                      max_unsigned(x[0], x[1]),
                      shift_right_signed(x[0], x[1] & 31),
                      count_leading_zeros(x[0] >> (x[1] & 31)),
                      bit_cast(multiply_fractions(bit_cast(x[0], pairs), bit_cast(x[1], pairs)), i32_lanes) & 0xFFFF};
    };
    check(random_words(1), random_words(2), kernel, [](uint32_t a, uint32_t b, size_t) {
        const auto signed_a = static_cast<int32_t>(a);
        return Column{a * b - 7,
                      static_cast<uint32_t>(std::min(signed_a, static_cast<int32_t>(b))),
                      std::max(a, b),
                      static_cast<uint32_t>(signed_a >> (b & 31)),
                      static_cast<uint32_t>(std::countl_zero(a >> (b & 31))),
                      static_cast<uint16_t>((static_cast<int16_t>(a) * static_cast<int16_t>(b) + 0x4000) >> 15)};
    });
}

BOOST_AUTO_TEST_CASE(floats_convert_and_clamp_as_declared) {
    Column numbers;
    for (const float number : {0.5F, 1.5F, 2.5F, -0.5F, -1.75F, 3e9F, -3e9F, NAN, INFINITY, -INFINITY, 0x1p31F,
                               -0x1p31F, 8388607.5F, 0.0F, 1.0000001F, -7.0F}) {
        numbers.push_back(bits_of(number));
    }
    const auto kernel = [](const Values& x, Value) {
        const Value bounded = clamp(as_float(x[0]), -2.0F, 2.0F);
        return Values{to_int(as_float(x[0])), round_to_int(as_float(x[0])), bounded, floor(bounded),
                      jit::fma(bounded, bounded, -1.0F)};
    };
    check(numbers, numbers, kernel, [](uint32_t a, uint32_t, size_t) {
        const float x = float_of(a);
        const float bounded = std::isnan(x) ? -2 : std::clamp(x, -2.0F, 2.0F);
        const auto integer = [&](float y) { return std::abs(x) < 0x1p31F ? static_cast<int32_t>(y) + 0U : 1U << 31; };
        return Column{integer(x), integer(std::nearbyint(x)), bits_of(bounded), bits_of(std::floor(bounded)),
                      bits_of(std::fma(bounded, bounded, -1.0F))};
    });
}

BOOST_AUTO_TEST_CASE(masks_survive_loops_logic_and_memory) {
    const auto kernel = [](const Values& x, Value) {
        Builder& builder = x[0].builder();
        const Variable rest(x[0] & 0xFFFF);
        const Variable steps(builder.constant(i32_lanes, 0));
        const Variable running(rest.get() > 0);
        builder.while_loop([&] { return any(running.get()); },
                           [&] {
                               steps.set(steps.get() + resize(running.get(), Scalar::i32));
                               rest.set(select(running.get(), rest.get() >> 1, rest.get()));
                               running.set(running.get() & ~equal(rest.get(), 0));
                           });
        const Value memory = builder.stack_memory(64);
        store((x[0] < 0) ^ (x[1] < 0), memory);
        const Value differ = load(mask_lanes, memory);
        return Values{steps.get(), (lane_bits(differ) >> builder.lane_index()) & 1,
                      select(differ | ((x[0] & 3) > 1), x[0], x[1])};
    };
    check(random_words(3), random_words(4), kernel, [](uint32_t a, uint32_t b, size_t) {
        const uint32_t differ = (a ^ b) >> 31;
        return Column{static_cast<uint32_t>(std::bit_width(a & 0xFFFF)), differ, differ != 0 || (a & 3) > 1 ? a : b};
    });
}

BOOST_AUTO_TEST_CASE(gathers_and_transposed_accesses_reach_each_lanes_address) {
    const Column table = random_words(5, 68);
    const auto kernel = [&](const Values& x, Value) {
        Builder& builder = x[0].builder();
        const Value base = builder.table(std::as_bytes(std::span(table)));
        const Value offsets = (x[0] & 63) * 4;
        const Value memory = builder.stack_memory(256);
        std::array<Value, lane_count> sources;
        std::array<Value, lane_count> destinations;
        for (uint32_t lane = 0; lane < lane_count; ++lane) {
            sources[lane] = base + extract(offsets, lane);
            destinations[lane] = memory + 16 * lane;
        }
        store_transposed(load_transposed(sources), destinations);
        return Values{gather(Scalar::i32, base, offsets), resize(gather(Scalar::i8, base, offsets), Scalar::i32),
                      load_transposed(sources)[2], gather(Scalar::i32, memory + 12, builder.lane_index() * 16),
                      load_transposed_quads(std::array{sources[0], sources[4], sources[8], sources[12]})[1]};
    };
    const Column indices = random_words(6);
    check(indices, indices, kernel, [&](uint32_t a, uint32_t, size_t lane) {
        return Column{table[a & 63], table[a & 63] & 0xFF, table[(a & 63) + 2], table[(a & 63) + 3],
                      table[(indices[lane & ~size_t{3}] & 63) + 1]};
    });
}

BOOST_AUTO_TEST_CASE(a_generators_mistake_is_an_exception) {
    const Kernel mixed = [](const Values& x, Value) { return Values{x[0] + as_float(x[0])}; };
    const Kernel escaping = [](const Values& x, Value) {
        Value inner;
        x[0].builder().if_then(any(x[0] > 0), [&] { inner = x[0] + 1; });
        return Values{inner};
    };
    BOOST_CHECK_THROW(CompiledKernel(Isa::portable, 1, mixed), std::logic_error);
    BOOST_CHECK_THROW(CompiledKernel(Isa::portable, 1, escaping), std::logic_error);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(jit_engine)

BOOST_AUTO_TEST_CASE(code_is_shared_while_it_lives_and_compiled_once_by_many_threads) {
    Engine engine({best_isa(), false});
    std::array<std::shared_ptr<const Code>, 6> codes;
    {
        std::vector<std::jthread> threads(codes.size());
        for (size_t index = 0; index < codes.size(); ++index) {
            threads[index] = std::jthread([&, index] { codes[index] = compile_answer(engine, index % 2); });
        }
    }
    BOOST_TEST(engine.counters().compiled == 2U);
    BOOST_TEST((answer_of(codes[4]) == 0 && answer_of(codes[5]) == 1));
    codes = {};
    compile_answer(engine, 0);
    BOOST_TEST(engine.counters().compiled == 3U);
}

BOOST_FIXTURE_TEST_CASE(the_disk_cache_is_private_and_keyed_by_instruction_set, CacheHome) {
    BOOST_TEST(!is_warm());
    BOOST_TEST(is_warm());
    BOOST_TEST((fs::status(default_cache_folder()).permissions() == fs::perms::owner_all));
    fs::permissions(only_entry(), fs::perms::others_write, fs::perm_options::add);
    BOOST_TEST(!is_warm());
#ifdef __x86_64__
    BOOST_TEST(!is_warm(Isa::avx2));
#endif
}

BOOST_FIXTURE_TEST_CASE(a_damaged_or_truncated_entry_is_compiled_again, CacheHome) {
    is_warm();
    const uint64_t size = fs::file_size(only_entry());
    for (const uint64_t position : {uint64_t{0}, uint64_t{20}, uint64_t{32}, size / 2, size - 1}) {
        fs::resize_file(only_entry(), position);
        BOOST_TEST(!is_warm());
        std::fstream file(only_entry());
        const int byte = file.seekg(position).get();
        file.seekp(position).put(static_cast<char>(byte ^ 1)).flush();
        BOOST_TEST(!is_warm());
        BOOST_TEST(is_warm());
    }
}

BOOST_FIXTURE_TEST_CASE(a_cache_that_cannot_be_written_is_done_without, CacheHome) {
    // A file in the way stops the superuser too, as permissions would not.
    std::ofstream(root / "polygfx") << "not a folder";
    BOOST_TEST(!is_warm());
    BOOST_TEST(!is_warm());
}

BOOST_FIXTURE_TEST_CASE(an_entry_past_the_limit_on_file_size_is_not_written, CacheHome) {
    DiskCache cache(root);
    rlimit usual{};
    BOOST_REQUIRE(getrlimit(RLIMIT_FSIZE, &usual) == 0);
    const rlimit none{0, usual.rlim_max};
    BOOST_REQUIRE(setrlimit(RLIMIT_FSIZE, &none) == 0);
    cache.store({1, 0}, "code");
    setrlimit(RLIMIT_FSIZE, &usual);
    BOOST_TEST(fs::is_empty(root));
}

BOOST_FIXTURE_TEST_CASE(the_disk_cache_stays_within_its_limit_and_keeps_the_newest, CacheHome) {
    constexpr uint64_t limit = 100000;
    DiskCache cache(root, limit);
    uint64_t largest = 0;
    for (uint64_t index = 0; index < 100; ++index) {
        cache.store({index, 0}, std::string(5000, 'x'));
        fs::last_write_time(root / to_hex({index, 0}),
                            fs::file_time_type::clock::now() - std::chrono::hours(100 - index));
        uint64_t total = 0;
        for (const fs::directory_entry& entry : fs::directory_iterator(root)) {
            total += entry.file_size();
        }
        largest = std::max(largest, total);
    }
    BOOST_TEST(largest <= limit);
    BOOST_TEST((cache.load({90, 0}).has_value() && !cache.load({50, 0}).has_value()));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::software::test
