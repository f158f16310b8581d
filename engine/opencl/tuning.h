#pragma once

#include "engine/model/graph.h"

namespace weedscope::opencl {

/// How the work is cut up for a kind of device.
struct Tuning {
    enum class Style : std::uint8_t {
        /// Work-items with wide vectors that read through the caches.
        Processor,
        /// Many small work-items that share tiles in local memory.
        Gpu,
        /// One work-item a kernel, whose loop an FPGA's compiler makes a pipeline of.
        Task
    };

    Style style = Style::Gpu;
    /// The most that a work-group may have.
    int groupItems = 128;
    std::size_t localBytes = 24 << 10;

    [[nodiscard]] bool isTiled() const { return style == Style::Gpu; }
    [[nodiscard]] bool isTask() const { return style == Style::Task; }
    /// The channels in a vector.
    [[nodiscard]] int lanes() const { return style == Style::Processor ? 16 : 8; }
};

inline constexpr Tuning gpuTuning;
inline constexpr Tuning processorTuning{.style = Tuning::Style::Processor, .groupItems = 16};
inline constexpr Tuning taskTuning{.style = Tuning::Style::Task, .groupItems = 1, .localBytes = 8 << 10};

/// One convolution's work-groups and work-items.
struct Tiling {
    int pixelItems = 1;
    int channelItems = 1;
    /// Of one work-item.
    int pixels = 1;
    int vectors = 1;
    /// How much of a window is in local memory at a time; 0 without tiles.
    int tileUnits = 0;
    /// The units of a window, rounded up to whole tiles.
    int packedUnits = 0;
    /// Whether int8 weights are stored as floats, ready to multiply.
    bool widensWeights = false;
    /// Of a task: the units of one turn of its loop, and whether a vector's weights are held in local memory.
    int turnUnits = 0;
    bool keepsWeights = false;
};

constexpr int divideUp(int value, int divisor)
{
    return (value + divisor - 1) / divisor;
}

/// What a convolution reads for one pixel: bytes, or words of 32 signs.
int unitsPerPixel(const Layer& layer, int inChannels);

/// Whether floats, which most devices multiply fastest, hold every partial sum of an int8 convolution exactly.
bool sumsFitFloats(const Layer& layer);

Tiling tilingFor(const Layer& layer, Shape input, Shape output, const Tuning& tuning);

} // namespace weedscope::opencl
