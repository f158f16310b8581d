#pragma once

#include <cstdint>
#include <span>

namespace weedscope::fpga {

/// The parameters of one build of the accelerator, as its registers tell them.
struct Circuit {
    int channels = 0;
    int int8Bytes = 0;
    int clockMhz = 0;
    int ringRows = 0;
    int pingBytes = 0;
    int pongBytes = 0;
    int lineBytes = 0;
    /// Outside the chip, for the program, the picture and the results.
    std::size_t sharedBytes = 0;

    [[nodiscard]] int rowBytes() const { return wordBytes * channels; }

    /// What a memory gives in a clock, what a channel has of a row, and how many values the stage takes at once.
    static constexpr int wordBytes = 16;
    static constexpr int burstBytes = 128;
    static constexpr int countedLayers = 512;
    static constexpr int signChannels = 4096;
    static constexpr int largestOffset = (1 << 19) - 1;
    static constexpr int largestPassRows = 65535;
    static constexpr int largestRows = (1 << 20) - 1;
};

/// An address in the feature memories.
struct Place {
    bool inPong = false;
    int address = 0;
};

/// One entry of the layer list. ws_windows.v explains the offsets, which are in bytes.
struct Pass {
    enum class Kind : std::uint8_t { Int8, Binary, Sum, Maximum, LoadThresholds, LoadTable, Store };

    Kind kind = Kind::Store;
    int layer = 0;
    bool isLast = false;
    bool makesSigns = false;
    bool hasShortcut = false;
    bool usesTable = false;
    bool clamps = false;
    int leakShift = 0;
    int shift = 0;
    int channels = 0;
    int padValue = 0;
    int outputHeight = 0;
    int outputWidth = 0;
    int windowHeight = 0;
    int inputChannels = 0;
    /// Those of the ring that follow the header.
    int rows = 0;
    /// For each row of the window. Of a load, its entries.
    int steps = 0;
    Place source = {};
    /// Of a binary pass, its signs'. Of a store, in words of 8 bytes, as is its target.
    int tensorBytes = 0;
    int rowBytes = 0;
    int firstRow = 0;
    int rowStride = 0;
    int firstColumn = 0;
    int columnStride = 0;
    int windowBytes = 0;
    int stepBytes = 0;
    /// What is taken off every sum.
    int excess = 0;
    Place shortcut = {};
    int shortcutPixelBytes = 0;
    Place target = {};
    int targetPixelBytes = 0;
};

/// Into the last four bytes of each of the header's first 16 channels, as ws_core.v reads it.
void writeHeader(const Pass& pass, std::span<std::uint8_t> header);

} // namespace weedscope::fpga
