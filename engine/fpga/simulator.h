#pragma once

#include "engine/fpga/bus.h"

#include <memory>
#include <string>

namespace weedscope::fpga {

/// The simulated memory. The defaults are assumed, as typical of a 64-bit port into a board's DDR3 at 100 MHz.
struct MemoryTiming {
    /// From an address to its first data, or from written data to its response.
    int latencyCycles = 32;
    /// After each burst of 16 words.
    int gapCycles = 4;
    /// For tests: how often each handshake is held back besides, in spells of random length.
    int stallPercent = 0;
    /// Of those stalls, and of what the registers and memories hold at the start.
    unsigned seed = 1;

    [[nodiscard]] std::string description() const
    {
        return "a memory of " + std::to_string(latencyCycles) + " cycles' latency that gives 128 bytes in " +
               std::to_string(16 + gapCycles);
    }
};

/// The Verilog, compiled by Verilator with one chip's parameters.
struct Preset {
    const char* id;
    const char* chip;
    std::unique_ptr<Bus> (*simulate)(const MemoryTiming&);
};

/// The first is the default. A board's own build has none.
std::span<const Preset> presets();

} // namespace weedscope::fpga
