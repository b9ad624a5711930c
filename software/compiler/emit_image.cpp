// Hands the IR's image operations to texture/.
#include "compiler/emitter.hpp"
#include "texture/image_operation.hpp"

namespace pgfx::software {

using namespace jit;
using ir::ImageOperand;
using ir::Op;

namespace {

// clang-format off
ImageOp operation_of(const ir::Node& node) {
    switch (node.op) {
    case Op::image_gather: return ImageOp::gather;
    case Op::image_fetch: return ImageOp::fetch;
    case Op::image_write: return ImageOp::store;
    case Op::image_size: return ImageOp::query_size;
    case Op::image_levels: return ImageOp::query_levels;
    case Op::image_samples: return ImageOp::query_samples;
    case Op::image_lod: return ImageOp::query_lod;
    case Op::image_atomic:
        return node.image().atomic == ir::Atomic::compare_exchange ? ImageOp::compare_exchange : ImageOp::atomic;
    default: break;
    }
    switch (node.image().lod) {
    case ir::LodMode::bias: return ImageOp::sample_bias;
    case ir::LodMode::level: return ImageOp::sample_lod;
    case ir::LodMode::gradients: return ImageOp::sample_gradient;
    default: return ImageOp::sample;
    }
}

pgfx_dimension dimension_of(const ir::ImageAccess& image) {
    switch (image.dimension) {
    case ir::Dimension::d2: return image.arrayed ? PGFX_DIMENSION_2D_ARRAY : PGFX_DIMENSION_2D;
    case ir::Dimension::d3: return PGFX_DIMENSION_3D;
    case ir::Dimension::cube: return image.arrayed ? PGFX_DIMENSION_CUBE_ARRAY : PGFX_DIMENSION_CUBE;
    default: return image.arrayed ? PGFX_DIMENSION_1D_ARRAY : PGFX_DIMENSION_1D;
    }
}
// clang-format on

pgfx_scalar_type scalar_type_of(const ir::ImageAccess& image) {
    if (image.texel_type == ir::Type::real) {
        return PGFX_SCALAR_FLOAT;
    }
    return image.texel_signed ? PGFX_SCALAR_SINT : PGFX_SCALAR_UINT;
}

} // namespace

Words Emitter::emit_image(const ir::Node& node, std::array<Value, 2> elements, Value mask) {
    const ir::ImageAccess& image = node.image();
    const auto operand = [&](size_t position) { return value(node.operands[position]); };
    ImageOperation operation{.op = operation_of(node),
                             .dimension = dimension_of(image),
                             .scalar_type = scalar_type_of(image),
                             .gather_channel = image.gather_component,
                             .mask = mask};
    operation.image = load_constant(pointer, descriptor(image.image, elements[0]) + offsetof(Descriptor, image));
    if (node.op == Op::image_sample || node.op == Op::image_gather || node.op == Op::image_lod) {
        operation.sampler =
            load_constant(pointer, descriptor(image.sampler, elements[1]) + offsetof(Descriptor, sampler));
    }
    for (size_t axis = 0; axis < 3; ++axis) {
        operation.coordinates[axis] = operand(ImageOperand::coordinates + axis);
        operation.offset[axis] = operand(ImageOperand::offset + axis);
        operation.gradient_x[axis] = operand(ImageOperand::ddx + axis);
        operation.gradient_y[axis] = operand(ImageOperand::ddy + axis);
    }
    *std::ranges::find_if(operation.coordinates, &Value::empty) = operand(ImageOperand::layer);
    operation.lod = operand(ImageOperand::lod);
    operation.sample = operand(ImageOperand::sample);
    operation.reference = operand(ImageOperand::reference);
    for (size_t channel = 0; channel < 4; ++channel) {
        operation.value[channel] = operand(ImageOperand::data + channel);
    }
    if (operation.op == ImageOp::compare_exchange) {
        std::swap(operation.reference, operation.value[1]);
    } else if (operation.op == ImageOp::atomic) {
        operation.atomic_op = to_atomic_op(image.atomic);
    }
    const Channels channels = emit_image_operation(operation);
    return {channels.begin(), channels.end()};
}

} // namespace pgfx::software
