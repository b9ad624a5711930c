#include "support/coverage.hpp"

#include <algorithm>
#include <cmath>

namespace conformance {

Triangle::Triangle(const Points& points, size_t first)
    : corners_{points.at(first), points.at(first + 1), points.at(first + 2)},
      area_(edge(0, corners_[0].x, corners_[0].y)) {}

double Triangle::edge(int corner, double x, double y) const {
    const Point& from = corners_[(corner + 1) % 3];
    const Point& to = corners_[(corner + 2) % 3];
    return (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
}

bool Triangle::covers(double x, double y) const {
    for (int corner = 0; corner < 3; ++corner) {
        const double inside = edge(corner, x, y) * area_;
        if (inside < 0) {
            return false;
        }
        if (inside == 0) {
            // The inside lies to the right of a left edge, and straight below a top edge.
            const double right = edge(corner, x + 1, y) * area_;
            if (right < 0 || (right == 0 && edge(corner, x, y + 1) * area_ <= 0)) {
                return false;
            }
        }
    }
    return true;
}

Texel Triangle::color(double x, double y) const {
    Texel sum;
    for (int corner = 0; corner < 3; ++corner) {
        sum = sum + corners_[corner].color * (edge(corner, x, y) / area_ / corners_[corner].w);
    }
    return sum * (1 / inverse_w(x, y));
}

Texel Triangle::color_without_perspective(double x, double y) const {
    Texel sum;
    for (int corner = 0; corner < 3; ++corner) {
        sum = sum + corners_[corner].color * (edge(corner, x, y) / area_);
    }
    return sum;
}

double Triangle::depth(double x, double y) const {
    return (edge(0, x, y) * corners_[0].z + edge(1, x, y) * corners_[1].z + edge(2, x, y) * corners_[2].z) / area_;
}

double Triangle::inverse_w(double x, double y) const {
    return (edge(0, x, y) / corners_[0].w + edge(1, x, y) / corners_[1].w + edge(2, x, y) / corners_[2].w) / area_;
}

Box Triangle::bounds(int width, int height) const {
    const auto [left, right] = std::minmax({corners_[0].x, corners_[1].x, corners_[2].x});
    const auto [top, bottom] = std::minmax({corners_[0].y, corners_[1].y, corners_[2].y});
    const auto within = [](double value, int side) { return static_cast<int>(std::clamp<double>(value, 0, side)); };
    return {within(left, width), within(top, height), within(right + 1, width), within(bottom + 1, height)};
}

Image rasterise(int width, int height, const Points& points,
                FunctionRef<void(const Triangle&, double, double, Texel&)> shade) {
    Image image = make_image(width, height, [](int, int) { return blank; });
    for (size_t first = 0; first + 2 < points.size(); first += 3) {
        const Triangle triangle(points, first);
        const Box box = triangle.bounds(width, height);
        for (int y = box.top; y < box.bottom; ++y) {
            for (int x = box.left; x < box.right; ++x) {
                if (triangle.covers(x + 0.5, y + 0.5)) {
                    shade(triangle, x + 0.5, y + 0.5, image.at(x, y));
                }
            }
        }
    }
    return image;
}

Image rasterise(int width, int height, const Points& points) {
    return rasterise(width, height, points,
                     [](const Triangle& triangle, double x, double y, Texel& pixel) { pixel = triangle.color(x, y); });
}

Points jittered_mesh(Box box, int columns, int rows, Random& random) {
    // A quarter of a cell in each direction can never fold a triangle over.
    const auto place = [&](int index, int count, int low, int high) {
        const double cell = static_cast<double>(high - low) / count;
        const double shift = index == 0 || index == count ? 0 : random.grid(-0.2, 0.2, 0.01);
        return std::round((low + (index + shift) * cell) * 16) / 16;
    };
    Points grid;
    for (int row = 0; row <= rows; ++row) {
        for (int column = 0; column <= columns; ++column) {
            grid.push_back({place(column, columns, box.left, box.right), place(row, rows, box.top, box.bottom)});
        }
    }
    Points mesh;
    for (int cell = 0; cell < rows * columns; ++cell) {
        const int top_left = cell + cell / columns;
        const int bottom_left = top_left + columns + 1;
        for (const int index : {top_left, bottom_left, top_left + 1, top_left + 1, bottom_left, bottom_left + 1}) {
            mesh.push_back(grid[index]);
        }
    }
    return mesh;
}

Texel random_color(Random& random) {
    return Texel{random.below(256), random.below(256), random.below(256), random.below(256)} * (1 / 255.0);
}

} // namespace conformance
