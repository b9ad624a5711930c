#include "jit_support.hpp"

namespace pgfx::software::test {

using namespace jit;

CompiledKernel::CompiledKernel(Isa isa, size_t input_count, const Kernel& kernel) {
    static uint32_t serial = 0;
    const auto body = [&](std::span<const Value> arguments) {
        arguments[0].builder().for_range(0, arguments[2], lane_count, [&](Value first) {
            const auto address = [&](Value columns, size_t column) {
                return load(pointer, columns + column * sizeof(void*)) + first * 4;
            };
            Values inputs;
            for (size_t column = 0; column < input_count; ++column) {
                inputs.push_back(load(i32_lanes, address(arguments[0], column)));
            }
            for (const Value& output : kernel(inputs, arguments[3])) {
                store(broadcast(output), address(arguments[1], output_count_++));
            }
        });
    };
    code_ = engine_for(isa).compile(Key("kernel").add(++serial), [&](Builder& builder) {
        builder.function("kernel", none, {pointer, pointer, i32, pointer}, body);
    });
}

std::vector<Column> CompiledKernel::run(const std::vector<Column>& inputs, const void* context) const {
    std::vector<Column> outputs(output_count_, Column(inputs.at(0).size()));
    std::vector<const uint32_t*> sources(inputs.size());
    std::vector<uint32_t*> destinations(outputs.size());
    std::ranges::transform(inputs, sources.begin(), [](const Column& column) { return column.data(); });
    std::ranges::transform(outputs, destinations.begin(), [](Column& column) { return column.data(); });
    const WorkerFloatMode mode;
    code_->function<void (*)(const uint32_t**, uint32_t**, uint32_t, const void*)>("kernel")(
        sources.data(), destinations.data(), inputs[0].size(), context);
    return outputs;
}

std::vector<Column> run_everywhere(const std::vector<Column>& inputs, const Kernel& kernel) {
    std::vector<Column> expected = CompiledKernel(Isa::portable, inputs.size(), kernel).run(inputs);
#ifdef __x86_64__
    for (const Isa isa : {Isa::avx2, Isa::avx512}) {
        const CompiledKernel compiled(isa, inputs.size(), kernel);
        const std::vector<Column> outputs = is_supported(isa) ? compiled.run(inputs) : std::vector<Column>();
        for (size_t column = 0; column < outputs.size(); ++column) {
            const auto [got, wanted] = std::ranges::mismatch(outputs[column], expected[column]);
            if (got != outputs[column].end()) {
                BOOST_ERROR(isa_name(isa)
                            << " gives " << std::hex << *got << " and portable code " << *wanted << " in output "
                            << column << " for " << inputs[0][got - outputs[column].begin()]);
            }
        }
    }
#endif
    return expected;
}

} // namespace pgfx::software::test
