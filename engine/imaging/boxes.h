#pragma once

#include "engine/imaging/photo.h"

#include <algorithm>
#include <span>

// Plain rectangles: here the empty box is empty, and does not stand for the whole photo.
namespace weedscope {

inline double areaOf(Box box)
{
    return 1.0 * box.width * box.height;
}

inline Box boundsOf(Box one, Box other)
{
    const int x = std::min(one.x, other.x);
    const int y = std::min(one.y, other.y);
    return {x, y, std::max(one.x + one.width, other.x + other.width) - x,
            std::max(one.y + one.height, other.y + other.height) - y};
}

inline Box commonPartOf(Box one, Box other)
{
    const int x = std::max(one.x, other.x);
    const int y = std::max(one.y, other.y);
    const Box part{x, y, std::min(one.x + one.width, other.x + other.width) - x,
                   std::min(one.y + one.height, other.y + other.height) - y};
    return part.width > 0 && part.height > 0 ? part : Box();
}

inline Box grown(Box box, int margin)
{
    return {box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin};
}

/// Intersection over union.
inline double overlapOf(Box one, Box other)
{
    const double common = areaOf(commonPartOf(one, other));
    return common > 0 ? common / (areaOf(one) + areaOf(other) - common) : 0;
}

/// The share of the photo that each found box covers. Where they overlap, the smaller has it.
std::vector<double> sharesOfPhoto(std::span<const Box> boxes, Size photo);

} // namespace weedscope
