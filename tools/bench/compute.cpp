// The scene `compute`: a matrix product through shared memory.
#include "bench/workload.hpp"

#include "product.comp.h"

#include <bit>

namespace pgfx::tools::bench {
namespace {

constexpr uint32_t side = 512;
constexpr uint32_t tile = 16;
constexpr uint32_t matrix_elements = side * side;

// The two factors, and room for the product. They are whole numbers from -8 to 7, so every sum is exact in any order.
std::vector<float> make_matrices() {
    constexpr uint32_t golden_ratio = 2654435761U;
    std::vector<float> elements(size_t{3} * matrix_elements);
    for (uint32_t index = 0; index < elements.size(); ++index) {
        elements[index] = static_cast<float>((index * golden_ratio) >> 28) - 8;
    }
    return elements;
}

// Each pixel holds the bits of one element. The lowest byte, which is zero in a small whole number, becomes the alpha.
Image picture_of(const std::vector<float>& product) {
    Image image({side, side});
    for (size_t index = 0; index < image.bytes.size(); ++index) {
        const uint32_t bits = std::bit_cast<uint32_t>(product[index / 4] + 0.0F) ^ 0xFFU;
        image.bytes[index] = static_cast<uint8_t>(bits >> (24 - 8 * (index % 4)));
    }
    return image;
}

class Product final : public Workload {
public:
    Product(const Device& device, uint32_t dispatches)
        : dispatches_(dispatches),
          matrices_(device.create_buffer({.usage = PGFX_BUFFER_STORAGE, .label = "matrices"}, make_matrices())),
          pipeline_(device.create_compute_pipeline(
              {.compute = {device.create_shader_module(product_comp, "product.comp")}, .label = "product"})),
          resources_(device.create_bind_group(pipeline_.layout(), {{.buffer = matrices_}})) {}

    size_t record(Frame& frame) const override {
        ComputePass pass = frame.begin_compute_pass();
        pass.set_pipeline(pipeline_);
        pass.set_bind_group(0, resources_);
        for (uint32_t index = 0; index < dispatches_; ++index) {
            pass.dispatch(side / tile, side / tile);
        }
        pass.end();
        return dispatches_;
    }

    Image picture() const override { return picture_of(matrices_.read<float>(2 * sizeof(float) * matrix_elements)); }

    Image exact_picture() const override {
        const std::vector<float> factors = make_matrices();
        std::vector<float> product(matrix_elements);
        for (size_t row = 0; row < side; ++row) {
            std::array<float, side> sums = {};
            for (size_t term = 0; term < side; ++term) {
                const float left = factors[row * side + term];
                for (size_t column = 0; column < side; ++column) {
                    sums[column] += left * factors[matrix_elements + term * side + column];
                }
            }
            std::ranges::copy(sums, &product[row * side]);
        }
        return picture_of(product);
    }

private:
    uint32_t dispatches_;
    Buffer matrices_;
    ComputePipeline pipeline_;
    BindGroup resources_;
};

} // namespace

std::unique_ptr<Workload> make_compute(const Device& device, const Settings& settings) {
    return std::make_unique<Product>(device, settings.scaled(1));
}

} // namespace pgfx::tools::bench
