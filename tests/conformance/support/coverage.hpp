// Which samples a triangle covers, and its values there, by the Vulkan specification's "Rasterization" chapter.
// It is exact for vertices on a grid of sixteenths of a pixel, the least sub-pixel precision that a device may have.
#pragma once

#include "support/canvas.hpp"

namespace conformance {

// The standard sample locations for four samples.
inline constexpr double sample_x[4] = {0.375, 0.875, 0.125, 0.625};
inline constexpr double sample_y[4] = {0.125, 0.375, 0.625, 0.875};

class Triangle {
public:
    // Of the three points from `first` on.
    explicit Triangle(const Points& points, size_t first = 0);

    // In the picture, whose row 0 is the top.
    [[nodiscard]] bool is_counter_clockwise() const { return area_ < 0; }

    // A position on an edge belongs to the triangle if that is a top edge or a left edge.
    [[nodiscard]] bool covers(double x, double y) const;

    // These extend beyond the edges.
    [[nodiscard]] Texel color(double x, double y) const;
    [[nodiscard]] Texel color_without_perspective(double x, double y) const;
    [[nodiscard]] double depth(double x, double y) const;
    [[nodiscard]] double inverse_w(double x, double y) const;

    // The pixels that it may touch, on a target of this size.
    [[nodiscard]] Box bounds(int width, int height) const;

private:
    // Twice the signed area between a position and the edge opposite a corner.
    [[nodiscard]] double edge(int corner, double x, double y) const;

    Point corners_[3];
    double area_;
};

// Draws a list of triangles in order, at pixel centres. `shade` gets the pixel's value so far, and changes it.
Image rasterise(int width, int height, const Points& points,
                FunctionRef<void(const Triangle& triangle, double x, double y, Texel& pixel)> shade);

// The same, where each triangle's interpolated colour replaces the pixel's.
Image rasterise(int width, int height, const Points& points);

// A mesh that covers the box exactly once, with its inner vertices moved at random on the sub-pixel grid.
Points jittered_mesh(Box box, int columns, int rows, Random& random);

// A colour that 8-bit formats hold exactly.
Texel random_color(Random& random);

} // namespace conformance
