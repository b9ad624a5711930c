// The pictures of `polygfx render`, against arithmetic and against other ways to say the same thing in glTF.
#include "harness.hpp"
#include "model.hpp"

#include "image/difference.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace pgfx::tools::test {
namespace {

// The square fills 88% of the picture, so of 100 pixels it covers 6 to 93.
constexpr uint32_t side = 100;

const std::string attributes = first_primitive + "/attributes";
const std::string nearest = R"("minFilter": 9728, "magFilter": 9728)";
const Edits lit = {{first_material, R"({"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.4}})"}};

using Linear = std::array<double, 3>;
constexpr Linear red = {1, 0, 0};
constexpr Linear green = {0, 1, 0};
constexpr Linear blue = {0, 0, 1};
constexpr Linear white = {1, 1, 1};

double encode_srgb(double linear) {
    return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055);
}

bool shows(const Image& image, uint32_t x, uint32_t y, const Linear& color) {
    const uint8_t* pixel = image.pixel(x, y);
    const auto near = [&](size_t channel) { return std::abs(pixel[channel] - encode_srgb(color[channel])) <= 1; };
    return near(0) && near(1) && near(2) && pixel[3] == 255;
}

// Top left, top right, bottom left, bottom right.
bool shows_quarters(const Image& image, const std::array<Linear, 4>& colors) {
    return shows(image, 25, 25, colors[0]) && shows(image, 75, 25, colors[1]) && shows(image, 25, 75, colors[2]) &&
           shows(image, 75, 75, colors[3]);
}

double psnr(const Image& first, const Image& second) {
    return measure_difference(first, second).psnr;
}

// To within rounding: 48 dB is an error of one level everywhere.
bool alike(const Image& first, const Image& second) {
    return psnr(first, second) > 48;
}

std::string add_quarters(Model& model, const std::string& sampler = nearest) {
    return model.add_texture(make_image({2, 2}, {0xFF0000FF, 0x00FF00FF, 0x0000FFFF, 0xFFFFFF40}), sampler);
}

// A second square, blue and unlit, a little behind the first.
void add_blue_backing(Model& model) {
    model.edit(
        {{"/materials/1",
          R"({"extensions": {"KHR_materials_unlit": {}}, "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 1]}})"},
         {"/meshes/1", R"({"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 1}]})"},
         {"/nodes/1", R"({"mesh": 1, "translation": [0, 0, -0.0001]})"},
         {first_node + "/children", "[1]"}});
}

class Checks {
public:
    explicit Checks(std::string backend) : backend_(std::move(backend)) {}

    void run_all() const {
        framing();
        samples();
        colors();
        texture_coordinates();
        alpha_modes();
        faces();
        any_scale();
        normals_and_tangents();
        material_textures();
    }

    Image render(Words arguments) const {
        arguments.insert(arguments.begin(), {"render", "-o", "out.png", "--backend", backend_});
        const Outcome outcome = polygfx(arguments);
        BOOST_REQUIRE_MESSAGE(outcome.status == 0, outcome.errors);
        return load_image("out.png");
    }

private:
    Image draw(const Model& model, const std::string& samples = "1", Size size = {side, side}) const {
        return render({model.save(), "--size", fmt::format("{}x{}", size.width, size.height), "--samples", samples});
    }

    void framing() const {
        for (const Size size : {Size{side, side}, Size{2 * side, side}, Size{side, 2 * side}}) {
            const Image image = draw(Model(), "1", size);
            size_t wrong = 0;
            for (uint32_t y = 0; y < size.height; ++y) {
                for (uint32_t x = 0; x < size.width; ++x) {
                    const bool inside =
                        std::abs(x + 0.5 - size.width / 2.0) < 44 && std::abs(y + 0.5 - size.height / 2.0) < 44;
                    wrong += shows(image, x, y, white) != inside;
                }
            }
            BOOST_CHECK_EQUAL(wrong, 0);
        }
    }

    // Of 75 pixels the square covers 4.5 to 70.5, so two of column 4's samples. Their mean is in linear light.
    void samples() const {
        const Image image = draw(Model(), "4", {75, 75});
        const uint8_t* backdrop = image.pixel(3, 37);
        for (size_t channel = 0; channel < 3; ++channel) {
            const double behind = std::pow((backdrop[channel] / 255.0 + 0.055) / 1.055, 2.4);
            BOOST_CHECK_SMALL(image.pixel(4, 37)[channel] - encode_srgb((1 + behind) / 2), 1.5);
        }
    }

    void colors() const {
        Model model({{first_pbr + "/baseColorFactor", "[0.5, 0.25, 0.8, 1]"}});
        BOOST_CHECK(shows(draw(model), 50, 50, {0.5, 0.25, 0.8}));
        model.edit(
            {{attributes + "/COLOR_0", model.add_floats({1, 0.5, 0.25, 1, 0.5, 0.25, 1, 0.5, 0.25, 1, 0.5, 0.25}, 3)}});
        BOOST_CHECK(shows(draw(model), 50, 50, {0.5, 0.125, 0.2}));
        // 188 is the sRGB code of 0.503.
        model.edit({{first_pbr + "/baseColorTexture/index", model.add_texture(make_image({1, 1}, {0xBCFFBCFF}))}});
        BOOST_CHECK(shows(draw(model), 50, 50, {0.2514, 0.125, 0.1006}));
    }

    void texture_coordinates() const {
        const std::string info = first_pbr + "/baseColorTexture";
        const std::string transform = info + "/extensions/KHR_texture_transform";
        Model model;
        BOOST_CHECK(
            shows_quarters(draw(model.edit({{info + "/index", add_quarters(model)}})), {red, green, blue, white}));
        BOOST_CHECK(
            shows_quarters(draw(model.edit({{transform, R"({"offset": [0.5, 0]})"}})), {green, red, white, blue}));
        model.edit({{"/samplers/0/wrapS", "33071"}});
        BOOST_CHECK(shows_quarters(draw(model), {green, green, white, white}));
        // A quarter turn takes (u, v) to (v, -u).
        model.edit({{transform, R"({"rotation": 1.5707963})"}});
        BOOST_CHECK(shows_quarters(draw(model), {blue, red, white, green}));
        model.edit({{transform, ""},
                    {info + "/texCoord", "1"},
                    {attributes + "/TEXCOORD_1", model.add_floats({1, 1, 0, 1, 1, 0, 0, 0}, 2)}});
        BOOST_CHECK(shows_quarters(draw(model), {white, blue, green, red}));
    }

    void alpha_modes() const {
        Model model({{first_pbr + "/baseColorFactor", "[1, 0, 0, 0.25]"}});
        add_blue_backing(model);
        BOOST_CHECK(shows(draw(model), 50, 50, red));
        BOOST_CHECK(shows(draw(model.edit({{first_material + "/alphaMode", R"("BLEND")"}})), 50, 50, {0.25, 0, 0.75}));
        model.edit({{first_material + "/alphaMode", R"("MASK")"},
                    {first_pbr, "{}"},
                    {first_pbr + "/baseColorTexture/index", add_quarters(model)}});
        BOOST_CHECK(shows_quarters(draw(model), {red, green, blue, blue}));
        BOOST_CHECK(
            shows_quarters(draw(model.edit({{first_material + "/alphaCutoff", "0.2"}})), {red, green, blue, white}));
    }

    void faces() const {
        const Edits turned_away = {{first_node + "/rotation", "[0, 1, 0, 0]"}};
        BOOST_CHECK(!shows(draw(Model(turned_away)), 50, 50, white));

        Model model(lit);
        model.edit({{attributes + "/NORMAL", model.add_floats({0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1}, 3)}});
        const Image front = draw(model);
        BOOST_CHECK(alike(draw(model.edit({{first_node + "/scale", "[-1, 1, 1]"}})), front));
        BOOST_CHECK(alike(draw(model.edit(turned_away).edit({{first_material + "/doubleSided", "true"}})), front));
    }

    // The backing is a twenty-thousandth of the model's width behind its face.
    void any_scale() const {
        Model model;
        add_blue_backing(model);
        const Image expected = draw(model);
        BOOST_CHECK(shows_quarters(expected, {white, white, white, white}));
        for (const char* place :
             {R"("scale": [5e-4, 5e-4, 5e-4])", R"("scale": [5e3, 5e3, 5e3])", R"("translation": [6e6, -4e6, 5e6])"}) {
            model.edit({{first_node, fmt::format(R"({{"mesh": 0, "children": [1], {}}})", place)}});
            BOOST_CHECK_MESSAGE(alike(draw(model), expected), place);
        }
        constexpr float far = 6e6;
        model.edit({{first_node + "/translation", ""},
                    {"/accessors/0/bufferView",
                     model.add_values<float>({far - 1, 1, far, far + 1, 1, far, far - 1, -1, far, far + 1, -1, far})}});
        BOOST_CHECK(alike(draw(model), expected));
    }

    void normals_and_tangents() const {
        Model model(lit);
        const Image flat = draw(model);
        model.edit({{attributes + "/NORMAL", model.add_floats({0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1}, 3)}});
        BOOST_CHECK(alike(draw(model), flat));

        // The texel (64, 192, 255) is the direction (-127, 129, 255): up and to the left.
        Model tilted(lit);
        tilted.edit({{attributes + "/NORMAL",
                      tilted.add_floats({-127, 129, 255, -127, 129, 255, -127, 129, 255, -127, 129, 255}, 3)}});
        const Image expected = draw(tilted);
        BOOST_CHECK(!alike(expected, flat));
        model.edit({{first_material + "/normalTexture/index", model.add_texture(make_image({1, 1}, {0x40C0FFFF}))}});
        BOOST_CHECK(alike(draw(model), expected));
        model.edit({{attributes + "/TANGENT", model.add_floats({1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1}, 4)}});
        BOOST_CHECK(alike(draw(model), expected));

        const Edits mirrored = {{first_node + "/scale", "[-1, 1, 1]"}};
        BOOST_CHECK(alike(draw(model.edit(mirrored)), draw(tilted.edit(mirrored))));
    }

    // Roughness is green and metalness blue, both linear; emission is sRGB.
    void material_textures() const {
        const Image expected = draw(Model({{first_material, R"({"emissiveFactor": [0.2514, 0, 0],
            "pbrMetallicRoughness": {"roughnessFactor": 0.4, "metallicFactor": 0.8}})"}}));
        Model model({{first_material, R"({"emissiveFactor": [0.5, 1, 1]})"}});
        const std::string properties = model.add_texture(make_image({1, 1}, {0x3366CCFF}));
        model.edit({{first_pbr + "/metallicRoughnessTexture/index", properties},
                    {first_material + "/emissiveTexture/index", model.add_texture(make_image({1, 1}, {0xBC0000FF}))}});
        BOOST_CHECK(alike(draw(model), expected));

        // Occlusion is red, whether or not it shares that texture: 0.2 in full is 0 at a strength of 0.8.
        const Image occluded = draw(model.edit({{first_material + "/occlusionTexture/index", properties}}));
        BOOST_CHECK_LT(occluded.pixel(50, 50)[1], expected.pixel(50, 50)[1] - 20);
        model.edit({{first_material + "/occlusionTexture/index", model.add_texture(make_image({1, 1}, {0x00FFFFFF}))},
                    {first_material + "/occlusionTexture/strength", "0.8"}});
        BOOST_CHECK(alike(draw(model), occluded));
    }

    std::string backend_;
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(render, Scratch)

BOOST_AUTO_TEST_CASE(pictures_are_right_on_software, *needs("software")) {
    Checks("software").run_all();
}

BOOST_AUTO_TEST_CASE(pictures_are_right_on_vulkan, *needs("vulkan")) {
    Checks("vulkan").run_all();
}

BOOST_AUTO_TEST_CASE(vulkan_and_software_agree_on_the_built_in_scene, *needs("software") * needs("vulkan")) {
    for (const char* samples : {"1", "4"}) {
        const Words arguments = {"--size", "480x270", "--samples", samples};
        BOOST_CHECK_GE(psnr(Checks("software").render(arguments), Checks("vulkan").render(arguments)), 40);
    }
}

BOOST_AUTO_TEST_CASE(the_number_of_threads_changes_no_byte, *needs("software")) {
    const Words arguments = {"--size", "480x270"};
    BOOST_CHECK(Checks("software:threads=1").render(arguments).bytes ==
                Checks("software:threads=2").render(arguments).bytes);
}

BOOST_AUTO_TEST_CASE(json_gives_the_counts_and_the_times) {
    Model model;
    add_blue_backing(model);
    const std::string output = "a \"quoted\" näme.png";
    const JsonNode report = polygfx({"POLYGFX_BACKEND=mock", "render", model.save(), "-o", output, "--size", "30x20",
                                     "--repeat", "3", "--json"})
                                .json();
    BOOST_CHECK_EQUAL(report["backend"].text(), "mock");
    BOOST_CHECK_EQUAL(report["output"].text(), output);
    BOOST_CHECK_EQUAL(report["triangles"].integer(), 4);
    BOOST_CHECK_EQUAL(report["draws"].integer(), 2);
    BOOST_CHECK(report["first_frame_ms"].number() > 0 && report["frame_ms"].number() > 0);
    BOOST_CHECK(load_image(output).size == Size(30, 20));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::tools::test
