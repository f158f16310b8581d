#pragma once

#include "engine/metrics/origin.h"

#include <cstdint>
#include <string>

namespace weedscope {

/// What does an engine's work.
struct Device {
    /// Which hardware draws the power, and so which sensor can measure it. None here covers what is simulated or on
    /// another machine.
    enum class Hardware : std::uint8_t { Processor, IntegratedGpu, Card, Fpga, Elsewhere };

    /// Such as "CPU (AVX2)".
    std::string name;
    /// With its version.
    std::string driver = {};
    Hardware hardware = Hardware::Processor;
    /// Of a card or an integrated GPU, as "0000:01:00.0", where the driver tells it.
    std::string pciAddress = {};
    /// Whether the number of oneTBB's threads changes its speed.
    bool usesThreads = false;
    /// How many pictures a call should bring to keep it busy.
    int usefulBatch = 1;
    /// A simulated device's time is that of its profile, and not what a call takes.
    Origin timeOrigin = Origin::Measured;
    /// What the time of a call covers: "device", or "round trip" for a server.
    std::string timeScope = "device";
};

/// An engine, as `weedscope devices` shows it.
struct EngineListing {
    std::string id;
    std::string name;
    /// Why the engine cannot be used here; empty when it can.
    std::string reason;

    [[nodiscard]] bool available() const { return reason.empty(); }
};

} // namespace weedscope
