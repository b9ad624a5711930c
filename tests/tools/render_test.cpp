// The pictures of `polygfx render`, against arithmetic and against other ways to say the same thing in glTF.
#include "harness.hpp"
#include "model.hpp"

#include "image/difference.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <cstring>
#include <numbers>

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

// The values of a .npy file, whose header must describe them as given.
template <typename Value>
std::vector<Value> load_npy(const std::string& path, const std::string& type, const std::string& shape) {
    const std::string file = read_text(path);
    const size_t start = 10 + static_cast<uint8_t>(file.at(8)) + 256 * static_cast<uint8_t>(file.at(9));
    BOOST_REQUIRE(file.starts_with("\x93NUMPY\x01") && start % 64 == 0 && file.at(start - 1) == '\n');
    BOOST_REQUIRE(
        file.substr(10).starts_with("{'descr': '" + type + "', 'fortran_order': False, 'shape': (" + shape + "), }"));
    std::vector<Value> values((file.size() - start) / sizeof(Value));
    std::memcpy(values.data(), &file[start], file.size() - start);
    return values;
}

float depth_at(uint32_t x, uint32_t y, const std::string& path = "out.npy") {
    return load_npy<float>(path, "<f4", "100, 100").at(y * side + x);
}

// With a field of view of 90 degrees, the square covers pixels 40 to 59.
const Words from_five_away = {"--eye", "0,0,5", "--target", "0,0,0", "--fov", "90"};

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
        backgrounds();
        lights();
        cameras();
        data();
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

    Image draw_with(const Model& model, Words options, const Words& more = {}) const {
        options.insert(options.end(), more.begin(), more.end());
        options.insert(options.end(), {model.save(), "--size", "100x100"});
        return render(options);
    }

    void backgrounds() const {
        Model model(
            {{first_pbr + "/baseColorFactor", "[0.5, 0.25, 0.8, 0.4]"}, {first_node + "/rotation", "[0, 0, 0.1, 1]"}});
        const Image colored = draw_with(model, {"--background", "#3366cC"});
        BOOST_CHECK(ByteVector(colored.pixel(0, 0), colored.pixel(1, 0)) == ByteVector({0x33, 0x66, 0xCC, 0xFF}));

        // However little of a pixel is covered, its colour is the material's: there is no dark fringe.
        const Image cut_out = draw_with(model, {"--background", "transparent"});
        std::array<size_t, 256> alphas = {};
        double worst = 0;
        for (size_t at = 0; at < cut_out.bytes.size(); at += 4) {
            const uint8_t alpha = cut_out.bytes[at + 3];
            ++alphas.at(alpha);
            worst = std::max(worst, std::abs(cut_out.bytes[at + 1] - (alpha == 0 ? 0 : encode_srgb(0.25))));
        }
        BOOST_CHECK(alphas[0] > 1000 && alphas[63] + alphas[64] > 20 && alphas[255] > 1000);
        BOOST_CHECK_LT(worst, 2);

        const Image veil =
            draw_with(model.edit({{first_material + "/alphaMode", R"("BLEND")"}}), {"--background", "transparent"});
        BOOST_CHECK_EQUAL(veil.pixel(50, 50)[3], 102);
        BOOST_CHECK_SMALL(veil.pixel(50, 50)[2] - encode_srgb(0.8), 2.0);
    }

    // Lit and seen head on, a white surface of roughness 1 gives (0.96 + 0.04 / 4) / pi of the irradiance.
    void lights() const {
        const auto shine = [&](const std::string& light, const Words& options = {"--lights", "model"}) {
            return draw_with(
                Model(
                    {{first_material, R"({"pbrMetallicRoughness": {"metallicFactor": 0}})"},
                     {"/extensions/KHR_lights_punctual/lights/0", "{" + light + "}"},
                     {"/nodes/1", R"({"translation": [0, 0, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}})"},
                     {"/scenes/0/nodes/-", "1"}}),
                options, {"--orthographic"});
        };
        constexpr double one_lux = 0.97 / std::numbers::pi;
        BOOST_CHECK(shows(shine(R"("type": "directional", "color": [1, 0.5, 0], "intensity": 2)"), 50, 50,
                          {2 * one_lux, one_lux, 0}));
        BOOST_CHECK(shows(shine(R"("type": "point", "intensity": 4)"), 50, 50, {one_lux, one_lux, one_lux}));
        constexpr double windowed = one_lux * (1 - 0.8 * 0.8 * 0.8 * 0.8);
        BOOST_CHECK(
            shows(shine(R"("type": "point", "intensity": 4, "range": 2.5)"), 50, 50, {windowed, windowed, windowed}));
        const Image spot =
            shine(R"("type": "spot", "intensity": 1, "spot": {"innerConeAngle": 0.1, "outerConeAngle": 0.2})",
                  {"--lights", "model", "--exposure", "2"});
        BOOST_CHECK(shows(spot, 50, 50, {one_lux, one_lux, one_lux}) && shows(spot, 70, 50, {0, 0, 0}));
        BOOST_CHECK(alike(shine(R"("type": "point", "intensity": 50000)", {}),
                          shine(R"("type": "point", "intensity": 100)", {})));
    }

    void cameras() const {
        Model model(
            {{"/cameras", R"([{"type": "orthographic", "orthographic": {"xmag": 5, "ymag": 5, "znear": 0, "zfar": 9}},
                                     {"type": "perspective", "name": "wide", "perspective": {"yfov": 1.5707963, "znear": 0.01}}])"},
             {"/nodes/1", R"({"camera": 1, "translation": [0, 0, 5], "scale": [3, 3, 3]})"},
             {"/nodes/2", R"({"camera": 0, "translation": [0, 0, 7]})"},
             {"/scenes/0/nodes", "[0, 1, 2]"}});
        const Image given = draw_with(model, from_five_away, {"--depth", "{}.npy"});
        BOOST_CHECK(shows(given, 40, 59, white) && !shows(given, 39, 59, white) && !shows(given, 40, 60, white));
        // Along the view axis, so the same at the centre as at a corner.
        BOOST_CHECK_CLOSE(depth_at(50, 50), 5.0F, 1e-4);
        BOOST_CHECK_CLOSE(depth_at(40, 59), 5.0F, 1e-4);
        BOOST_CHECK_EQUAL(depth_at(39, 59), 0);
        BOOST_CHECK(alike(draw_with(model, {"--camera", "wide"}), given));
        BOOST_CHECK(alike(draw_with(model, {"--camera", "0", "--depth", "{}.npy"}), given));
        BOOST_CHECK_CLOSE(depth_at(40, 59), 7.0F, 1e-4);
    }

    // A masked square in front of another, with multisampling on.
    void data() const {
        Model model({{first_material + "/alphaMode", R"("MASK")"}, {first_node + "/rotation", "[0, 0.6, 0, 0.8]"}});
        add_blue_backing(model);
        model.edit(
            {{first_pbr + "/baseColorTexture/index", add_quarters(model)}, {"/nodes/1/translation", "[0, 0, -1]"}});
        // The squares face (0.96, 0, 0.28), and so does the camera's back.
        const Words head_on = {"--eye", "4.8,0,1.4", "--target", "0,0,0", "--fov", "90", "--depth", "{}.npy"};
        draw_with(model, head_on, {"--ids", "ids.npy", "--normals", "normals.npy"});
        const std::vector<uint32_t> ids = load_npy<uint32_t>("ids.npy", "<u4", "100, 100");
        BOOST_CHECK_EQUAL(std::ranges::count(ids, 1), 300);
        BOOST_CHECK_EQUAL(std::ranges::count(ids, 2), 64); // 50 / 6 pixels a side.
        BOOST_CHECK_EQUAL(std::ranges::count(ids, 0), side * side - 364);
        BOOST_CHECK_CLOSE(depth_at(45, 45), 5.0F, 1e-3);
        BOOST_CHECK_CLOSE(depth_at(55, 55), 6.0F, 1e-3);
        const std::array<float, 3> normal =
            load_npy<std::array<float, 3>>("normals.npy", "<f4", "100, 100, 3").at(45 * side + 45);
        BOOST_CHECK_SMALL(std::abs(normal[0] - 0.96) + std::abs(normal[1]) + std::abs(normal[2] - 0.28), 1e-3);

        draw_with(model, head_on, {"--ids", "ids.png", "--normals", "normals.png"});
        BOOST_CHECK_EQUAL(load_image("ids.png").pixel(55, 55)[0], 2);
        BOOST_CHECK_EQUAL(load_image("normals.png").pixel(45, 45)[0], 250);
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

BOOST_AUTO_TEST_CASE(pictures_are_right_on_opengl, *needs("opengl")) {
    Checks("opengl").run_all();
}

BOOST_AUTO_TEST_CASE(a_lost_frame_is_drawn_again_unless_the_backend_is_forced, *needs("software")) {
    const std::string doomed = POLYGFX_DOOMED_PLUGIN;
    check_refusal(polygfx({"render", "-o", "lost.png", "--size", "64x64", "--backend", doomed}), 1,
                  {"the device was lost", "pulled the plug"});
    BOOST_CHECK_THROW(read_file("lost.png"), std::exception);

    const JsonNode report =
        polygfx({"render", "-o", "lost.png", "--size", "64x64", "--backend", doomed + ",software", "--json"}).json();
    BOOST_CHECK(report["backend"].text() == "software" && report["degraded"].boolean_or(false));
    BOOST_CHECK(load_image("lost.png").bytes == Checks("software").render({"--size", "64x64"}).bytes);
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

BOOST_AUTO_TEST_CASE(an_orbit_gives_numbered_files_and_cameras_that_explain_them, *needs("software")) {
    Model model({{first_material + "/doubleSided", "true"},
                 {first_node + "/translation", "[10, 20, 30]"},
                 {first_node + "/name", R"("card")"}});
    const JsonNode report =
        polygfx({"render", model.save(), "-o", "out.png", "--size", "100x100", "--orbit", "3", "--angles", "-20,10",
                 "--depth", "{}.npy", "--ids", "ids.png", "--backend", "software", "--json"})
            .json();
    BOOST_CHECK(report["ids"].at(0)["id"].integer() == 1 && report["ids"].at(0)["name"].text() == "card");
    BOOST_REQUIRE_EQUAL(report["views"].size(), 3);
    for (size_t view = 0; view < 3; ++view) {
        const JsonNode camera = report["views"].at(view)["camera"];
        BOOST_CHECK_EQUAL(report["views"].at(view)["output"].text(), fmt::format("out-00{}.png", view));
        BOOST_CHECK_EQUAL(load_image(fmt::format("ids-00{}.png", view)).pixel(50, 30)[0], 1);
        const double azimuth = std::atan2(camera["eye"].at(0).number() - 10, camera["eye"].at(2).number() - 30);
        BOOST_CHECK_SMALL(std::remainder(azimuth * 180 / std::numbers::pi + 20 - 120.0 * view, 360), 1e-6);

        // A pixel, taken back through the intrinsics and the view matrix, lands on the card.
        const double depth = depth_at(50, 30, fmt::format("out-00{}.npy", view));
        const JsonNode lens = camera["intrinsics"];
        const Linear seen = {(50.5 - lens["cx"].number()) / lens["fx"].number() * depth,
                             (lens["cy"].number() - 30.5) / lens["fy"].number() * depth, -depth};
        double z = 0;
        for (size_t row = 0; row < 3; ++row) {
            z += camera["view_matrix"].at(row).at(2).number() *
                 (seen[row] - camera["view_matrix"].at(row).at(3).number());
        }
        BOOST_CHECK_SMALL(z - 30, 1e-3);
    }
}

BOOST_AUTO_TEST_CASE(time_poses_the_chosen_animation, *needs("software")) {
    Model model(
        {{"/animations",
          R"([{"name": "idle"}, {"name": "leave", "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}])"}});
    model.edit({{"/animations/1/samplers/0/input", model.add_floats({0, 4}, 1)},
                {"/animations/1/samplers/0/output", model.add_floats({0, 0, 0, 0, 0, -8}, 3)}});
    Words words = {"render",  model.save(), "-o",    "out.png", "--size", "100x100", "--backend",   "software",
                   "--depth", "{}.npy",     "--eye", "0,0,5",   "--time", "1.5",     "--animation", "leave"};
    BOOST_REQUIRE_EQUAL(polygfx(words).status, 0);
    BOOST_CHECK_CLOSE(depth_at(50, 50), 8.0F, 1e-4);
    words.back() = "dance";
    check_refusal(polygfx(words), 1, {"model.gltf: ", R"(0 "idle", 1 "leave")"});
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
