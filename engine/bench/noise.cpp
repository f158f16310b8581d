#include "engine/bench/noise.h"

#include <algorithm>

#include <random>

namespace weedscope {

std::vector<std::uint8_t> noisePictures(Shape shape, int count)
{
    std::vector<std::uint8_t> pixels(shape.size() * count);
    std::mt19937 random(1);
    std::ranges::generate(pixels, [&] { return static_cast<std::uint8_t>(random()); });
    return pixels;
}

} // namespace weedscope
