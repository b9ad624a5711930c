// Sampling, gathers, fetches, storage images and queries.
#include "shader/ir/spirv/translator.hpp"

#include <utility>

namespace pgfx::ir::spirv {
namespace {

struct Read {
    spv::Op opcode;
    Op op;
    bool compares = false;
    bool projective = false;
};

constexpr Read reads[] = {
    {spv::OpImageSampleImplicitLod, Op::image_sample},
    {spv::OpImageSampleExplicitLod, Op::image_sample},
    {spv::OpImageSampleDrefImplicitLod, Op::image_sample, true},
    {spv::OpImageSampleDrefExplicitLod, Op::image_sample, true},
    {spv::OpImageSampleProjImplicitLod, Op::image_sample, false, true},
    {spv::OpImageSampleProjExplicitLod, Op::image_sample, false, true},
    {spv::OpImageSampleProjDrefImplicitLod, Op::image_sample, true, true},
    {spv::OpImageSampleProjDrefExplicitLod, Op::image_sample, true, true},
    {spv::OpImageGather, Op::image_gather},
    {spv::OpImageDrefGather, Op::image_gather, true},
    {spv::OpImageFetch, Op::image_fetch},
    {spv::OpImageRead, Op::image_fetch},
};

constexpr std::pair<spv::Op, Op> queries[] = {
    {spv::OpImageQuerySizeLod, Op::image_size},  {spv::OpImageQuerySize, Op::image_size},
    {spv::OpImageQueryLevels, Op::image_levels}, {spv::OpImageQuerySamples, Op::image_samples},
    {spv::OpImageQueryLod, Op::image_lod},
};

constexpr std::pair<spv::Dim, Dimension> dimensions[] = {{spv::Dim1D, Dimension::d1},
                                                         {spv::Dim2D, Dimension::d2},
                                                         {spv::Dim3D, Dimension::d3},
                                                         {spv::DimCube, Dimension::cube},
                                                         {spv::DimBuffer, Dimension::buffer}};

/// These only order or describe memory accesses, and change nothing here.
const uint32_t ignored_operands = spv::ImageOperandsMakeTexelAvailableMask | spv::ImageOperandsMakeTexelVisibleMask |
                                  spv::ImageOperandsNonPrivateTexelMask | spv::ImageOperandsVolatileTexelMask |
                                  spv::ImageOperandsSignExtendMask | spv::ImageOperandsZeroExtendMask |
                                  spv::ImageOperandsNontemporalMask;

ImageAccess& image_of(Node& node) {
    return std::get<ImageAccess>(node.detail);
}

void put(Node& node, size_t position, std::span<Node* const> values) {
    std::ranges::copy(values, node.operands.begin() + static_cast<ptrdiff_t>(position));
}

Node* element_of(const Pointer& pointer) {
    return is_constant(pointer.element, 0) ? nullptr : pointer.element;
}

} // namespace

Node Translator::begin_image(Op op, const Item& image) {
    if (image.pointer.variable == nullptr) {
        throw Unsupported("an image that does not come straight from a binding is not supported");
    }
    const TypeInfo& handle = type(image.pointer.type);
    const Instruction& declared =
        module_.definition(handle.opcode == spv::OpTypeSampledImage ? handle.element : image.pointer.type);
    const auto* dimension =
        std::ranges::find(dimensions, static_cast<spv::Dim>(declared[1]), &std::pair<spv::Dim, Dimension>::first);
    if (dimension == std::end(dimensions)) {
        module_.refuse(declared);
    }
    const Type texel_type = type(declared[0]).scalar;
    Node node{.op = op,
              .detail =
                  ImageAccess{.image = image.pointer.variable->access.binding,
                              .dimension = dimension->second,
                              .arrayed = declared[3] != 0,
                              .multisampled = declared[4] != 0,
                              .texel_type = texel_type,
                              .texel_signed = texel_type == Type::integer && module_.definition(declared[0])[1] != 0,
                              .format = declared[6]},
              .operands = Scalars(ImageOperand::count)};
    node.operands[ImageOperand::image_element] = element_of(image.pointer);
    if (op == Op::image_sample || op == Op::image_gather || op == Op::image_lod) {
        image_of(node).sampler = image.sampler.variable->access.binding;
        node.operands[ImageOperand::sampler_element] = element_of(image.sampler);
    }
    return node;
}

void Translator::set_coordinates(Node& node, Scalars coordinates, bool projective) {
    const ImageAccess& image = node.image();
    const bool is_face = image.dimension == Dimension::cube && coordinates[0]->type == Type::integer;
    const bool is_line = image.dimension == Dimension::d1 || image.dimension == Dimension::buffer;
    const size_t count = is_line ? 1 : (image.dimension == Dimension::d2 || is_face ? 2 : 3);
    if (projective) {
        Node* scale = builder_.apply(Op::fdiv, builder_.real(1), coordinates[count]);
        for (Node*& coordinate : coordinates) {
            coordinate = builder_.apply(Op::fmul, coordinate, scale);
        }
        if (Node*& reference = node.operands[ImageOperand::reference]; reference != nullptr) {
            reference = builder_.apply(Op::fmul, reference, scale);
        }
    }
    put(node, ImageOperand::coordinates, std::span(coordinates).first(count));
    if ((image.arrayed || is_face) && node.op != Op::image_lod) {
        node.operands[ImageOperand::layer] = coordinates[count];
    }
}

/// Reads the optional operands, whose mask is at `first`. Gives the four offsets of a gather that has them.
const Scalars* Translator::set_image_operands(Node& node, const Instruction& instruction, size_t first) {
    uint32_t mask = first < instruction.operands.size() ? instruction[first] : 0;
    const auto take = [&](uint32_t bit) { return (std::exchange(mask, mask & ~bit) & bit) != 0; };
    const auto next = [&]() -> const Scalars& { return scalars(instruction[++first]); };
    LodMode& lod = image_of(node).lod;
    lod = node.op == Op::image_sample ? LodMode::implicit : LodMode::none;
    if (take(spv::ImageOperandsBiasMask)) {
        lod = LodMode::bias;
        put(node, ImageOperand::lod, next());
    }
    if (take(spv::ImageOperandsLodMask)) {
        lod = LodMode::level;
        put(node, ImageOperand::lod, next());
    }
    if (take(spv::ImageOperandsGradMask)) {
        lod = LodMode::gradients;
        put(node, ImageOperand::ddx, next());
        put(node, ImageOperand::ddy, next());
    }
    if (take(spv::ImageOperandsConstOffsetMask | spv::ImageOperandsOffsetMask)) {
        put(node, ImageOperand::offset, next());
    }
    const Scalars* offsets = take(spv::ImageOperandsConstOffsetsMask) ? &next() : nullptr;
    if (take(spv::ImageOperandsSampleMask)) {
        put(node, ImageOperand::sample, next());
    }
    if ((mask & ~ignored_operands) != 0) {
        module_.refuse(instruction);
    }
    return offsets;
}

void Translator::read_image(const Instruction& instruction, Op op, bool compares, bool projective) {
    Node node = begin_image(op, item(instruction[0]));
    if (compares) {
        node.operands[ImageOperand::reference] = scalar(instruction[2]);
    } else if (op == Op::image_gather) {
        image_of(node).gather_component = scalar(instruction[2])->immediate & 3;
    }
    set_coordinates(node, scalars(instruction[1]), projective);
    const Scalars* offsets = set_image_operands(node, instruction, compares || op == Op::image_gather ? 3 : 2);
    const Type texel_type = type(instruction.type).scalar;
    Scalars texel;
    if (offsets == nullptr) {
        texel = builder_.add(std::move(node), texel_type, 4)->results;
    } else {
        // Each offset selects the texel (i0, j0) of its own footprint, which a gather gives last.
        for (size_t index = 0; index < 4; ++index) {
            put(node, ImageOperand::offset, std::span(*offsets).subspan(2 * index, 2));
            texel.push_back(builder_.add(Node(node), texel_type, 4)->results[3]);
        }
    }
    texel.resize(type(instruction.type).words);
    define(instruction, std::move(texel));
}

Node* Translator::image_atomic(const Item& texel, Atomic atomic, Node* value, Node* comparator) {
    Node node = begin_image(Op::image_atomic, texel);
    image_of(node).atomic = atomic;
    set_coordinates(node, texel.scalars, false);
    put(node, ImageOperand::data, Scalars{value, comparator});
    return builder_.add(std::move(node), Type::integer, 1)->results[0];
}

bool Translator::translate_image(const Instruction& instruction) {
    const spv::Op opcode = instruction.opcode;
    if (const Read* read = std::ranges::find(reads, opcode, &Read::opcode); read != std::end(reads)) {
        read_image(instruction, read->op, read->compares, read->projective);
    } else if (const auto* query = std::ranges::find(queries, opcode, &std::pair<spv::Op, Op>::first);
               query != std::end(queries)) {
        Node node = begin_image(query->second, item(instruction[0]));
        if (opcode == spv::OpImageQuerySizeLod) {
            image_of(node).lod = LodMode::level;
            put(node, ImageOperand::lod, scalars(instruction[1]));
        } else if (opcode == spv::OpImageQueryLod) {
            image_of(node).lod = LodMode::implicit;
            set_coordinates(node, scalars(instruction[1]), false);
        }
        const TypeInfo& result_type = type(instruction.type);
        define(instruction, builder_.add(std::move(node), result_type.scalar, result_type.words)->results);
    } else if (opcode == spv::OpImageWrite) {
        Node node = begin_image(Op::image_write, item(instruction[0]));
        set_coordinates(node, scalars(instruction[1]), false);
        set_image_operands(node, instruction, 3);
        Scalars texel = scalars(instruction[2]);
        texel.resize(4, builder_.constant(texel[0]->type, 0));
        put(node, ImageOperand::data, texel);
        builder_.add(std::move(node));
    } else if (opcode == spv::OpSampledImage) {
        items_[instruction.result] = {.pointer = item(instruction[0]).pointer, .sampler = item(instruction[1]).pointer};
    } else if (opcode == spv::OpImage) {
        items_[instruction.result] = item(instruction[0]);
    } else if (opcode == spv::OpImageTexelPointer) {
        items_[instruction.result] = {.scalars = scalars(instruction[1]), .pointer = item(instruction[0]).pointer};
    } else {
        return false;
    }
    return true;
}

} // namespace pgfx::ir::spirv
