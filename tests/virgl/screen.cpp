// The two ends of the guest's scanout check.
//
//     test-virgl-screen show PICTURE.png    In the guest: shows it on a KMS surface until a line arrives.
//     test-virgl-screen grab SCREEN.xwd OUT.png    On the host: converts Xvfb's framebuffer.
#include <polygfx/polygfx.hpp>

#include <arpa/inet.h>
#include <cstring>
#include <fstream>
#include <iostream>
#include <png.h>

namespace {

void require(bool condition, const std::string& failure) {
    if (!condition) {
        throw std::runtime_error(failure);
    }
}

bool is_refused_without_master(const pgfx::Device& device) {
    try {
        static_cast<void>(device.create_surface({.system = PGFX_WINDOW_KMS}));
        return false;
    } catch (const pgfx::Error& error) {
        return error.message().find("master") != std::string_view::npos;
    }
}

void show(const char* path) {
    png_image image{.version = PNG_IMAGE_VERSION};
    require(png_image_begin_read_from_file(&image, path) != 0, image.message);
    image.format = PNG_FORMAT_BGRA;
    std::vector<uint8_t> texels(size_t{image.width} * image.height * 4);
    require(png_image_finish_read(&image, nullptr, texels.data(), 0, nullptr) != 0, image.message);

    const pgfx::Device device = pgfx::Device::open();
    const pgfx::Texture picture =
        device.create_texture({.width = image.width, .height = image.height, .format = PGFX_FORMAT_BGRA8_SRGB}, texels);
    const pgfx::Surface surface = device.create_surface({.system = PGFX_WINDOW_KMS, .srgb = true});
    require(is_refused_without_master(device), "a second surface on the screen was not refused");
    // Only the last frame has the picture, so seeing it shows that the pages flip.
    for (int left = 3; left >= 0; --left) {
        pgfx::Frame frame = device.begin_frame();
        const auto target = frame.acquire(surface);
        frame.begin_render_pass({.colors = {{.texture = target.texture, .clear = {1, 0, 0, 1}}}}).end();
        if (left == 0) {
            frame.copy_texture({.source = picture, .destination = target.texture});
        }
        frame.end();
    }
    device.wait_idle();
    std::cout << "@ screenshot" << std::endl; // NOLINT(performance-avoid-endl): the host is waiting for it.
    std::cin.get();
}

// An XWD file starts with big-endian words, and its pixels follow its colour table.
void grab(const char* screen, const char* path) {
    std::ifstream file(screen, std::ios::binary);
    uint32_t header[25] = {};
    file.read(reinterpret_cast<char*>(header), sizeof header);
    png_image image{
        .version = PNG_IMAGE_VERSION, .width = ntohl(header[4]), .height = ntohl(header[5]), .format = PNG_FORMAT_BGRA};
    std::vector<char> pixels(size_t{image.width} * image.height * 4);
    file.seekg(ntohl(header[0]) + std::streamoff{12} * ntohl(header[19]));
    file.read(pixels.data(), static_cast<std::streamsize>(pixels.size()));
    require(file.good(), std::string("can't read ") + screen);
    for (size_t alpha = 3; alpha < pixels.size(); alpha += 4) {
        pixels[alpha] = '\xFF';
    }
    require(png_image_write_to_file(&image, path, 0, pixels.data(), 0, nullptr) != 0, image.message);
}

} // namespace

int main(int argc, char** argv) try {
    if (argc == 3 && std::strcmp(argv[1], "show") == 0) {
        show(argv[2]);
    } else {
        require(argc == 4 && std::strcmp(argv[1], "grab") == 0, "usage: show PICTURE.png | grab SCREEN.xwd OUT.png");
        grab(argv[2], argv[3]);
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
