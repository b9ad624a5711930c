#include "compute_support.hpp"

#include "compute/compute_program.hpp"
#include "jit_support.hpp"

#include <polygfx/glsl.hpp>
#include <spirv-tools/libspirv.hpp>

namespace pgfx::software::test {
namespace {

constexpr uint32_t guard = 0xDEADBEEF;
constexpr size_t guard_words = buffer_padding / 4;

struct alignas(64) Line {
    std::byte bytes[64];
};

WordList run_on(Isa isa, const ir::Shader& shader, const Dispatch& dispatch) {
    static uint32_t serial = 0;
    BindingMap binding_map;
    std::vector<WordList> memories;
    std::vector<Descriptor> descriptors;
    const uint32_t bindings = dispatch.buffers.size() + 1 - dispatch.last_binding_elements;
    for (uint32_t binding = 0; binding < bindings; ++binding) {
        const uint32_t count = binding + 1 == bindings ? dispatch.last_binding_elements : 1;
        binding_map.push_back({.first_descriptor = binding, .entry = {.binding = binding, .count = count}});
    }
    for (const WordList& buffer : dispatch.buffers) {
        WordList& memory = memories.emplace_back(buffer.size() + 2 * guard_words, guard);
        std::ranges::copy(buffer, memory.begin() + guard_words);
        descriptors.push_back({reinterpret_cast<std::byte*>(&memory[guard_words]), 4 * buffer.size()});
    }
    const std::atomic<uint32_t> abort = 0;
    const Bindings bound{.groups = {descriptors.data()}, .abort = &abort};
    WordList push_constants = dispatch.push_constants;
    push_constants.resize(PGFX_MAX_PUSH_CONSTANT_BYTES / 4 + 16);

    const ComputeProgram program(engine_for(isa), jit::Key("compute").add(++serial), shader, binding_map);
    std::vector<Line> scratch(program.scratch_bytes() / sizeof(Line) + 1);
    const DispatchState state{&bound, reinterpret_cast<const std::byte*>(push_constants.data()), dispatch.groups};
    // Threads get runs of any length, so each instruction set cuts the dispatch in another place.
    const uint32_t total = dispatch.groups[0] * dispatch.groups[1] * dispatch.groups[2];
    const uint32_t cut = total * static_cast<uint32_t>(isa) / 3;
    const WorkerFloatMode mode;
    program.run(state, 0, cut, scratch[0].bytes);
    program.run(state, cut, total - cut, scratch[0].bytes);

    for (const WordList& memory : memories) {
        const auto is_intact = [](std::span<const uint32_t> words) {
            return std::ranges::count(words, guard) == guard_words;
        };
        BOOST_CHECK(is_intact(std::span(memory).first(guard_words)) && is_intact(std::span(memory).last(guard_words)));
    }
    return {memories[0].begin() + guard_words, memories[0].end() - guard_words};
}

} // namespace

WordList compile_glsl(ir::Stage stage, const std::string& source, uint32_t minor_version) {
    constexpr std::array stages = {PGFX_STAGE_VERTEX, PGFX_STAGE_TESS_CONTROL, PGFX_STAGE_TESS_EVALUATION,
                                   PGFX_STAGE_FRAGMENT, PGFX_STAGE_COMPUTE};
    const std::string text = "#version 460\n" + source;
    return glsl::compile({.source = text.c_str(),
                          .stage = stages.at(static_cast<size_t>(stage)),
                          .spirv_version = PGFX_MAKE_VERSION(1, minor_version)})
        .code;
}

WordList assemble(const std::string& text, uint32_t minor_version) {
    std::string complaints;
    spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
    tools.SetMessageConsumer(
        [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { complaints += message; });
    WordList words;
    BOOST_REQUIRE_MESSAGE(tools.Assemble(text, &words), complaints);
    words[1] = 0x10000 | minor_version << 8;
    BOOST_REQUIRE_MESSAGE(tools.Validate(words), complaints);
    return words;
}

WordList run_compute(const Dispatch& dispatch) {
    const ir::Shader shader =
        ir::lower({.words = dispatch.code, .stage = ir::Stage::compute, .constants = dispatch.constants});
    WordList result = run_on(Isa::portable, shader, dispatch);
    for (const Isa isa : {Isa::avx2, Isa::avx512}) {
        BOOST_CHECK_MESSAGE(!is_supported(isa) || run_on(isa, shader, dispatch) == result,
                            isa_name(isa) << " differs from portable code");
    }
    return result;
}

void check_words(const WordList& words, const std::function<uint32_t(uint32_t)>& expected) {
    BOOST_CHECK(!words.empty());
    for (uint32_t index = 0; index < words.size(); ++index) {
        if (words[index] != expected(index)) {
            BOOST_ERROR("word " << index << " is " << words[index] << " and should be " << expected(index));
            return;
        }
    }
}

} // namespace pgfx::software::test
