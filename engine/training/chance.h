#pragma once

#include <cmath>
#include <random>

namespace weedscope::training {

/// Seeded random choices.
struct Chance {
    std::mt19937 engine;

    float between(float low, float high) { return std::uniform_real_distribution<float>(low, high)(engine); }
    float within(double reach) { return static_cast<float>(reach) * between(-1, 1); }
    /// Evenly spread in its logarithm.
    float factor(float low, float high) { return low * std::pow(high / low, between(0, 1)); }
    int below(std::size_t limit) { return static_cast<int>(engine() % limit); }
    bool happens(double probability) { return between(0, 1) < probability; }
};

} // namespace weedscope::training
