#pragma once

#include "engine/engines/device.h"
#include "engine/opencl/api.h"

namespace weedscope::opencl {

struct FoundDevice {
    cl::Device handle;
    Device description;
    /// Why the engine cannot run on it; empty when it can.
    std::string reason;
    /// Why it can run only a program that was compiled beforehand; empty when it can compile ours.
    std::string compilerReason;

    [[nodiscard]] const std::string& reasonWithoutBinary() const { return reason.empty() ? compilerReason : reason; }
    [[nodiscard]] bool isProcessor() const { return description.hardware == Device::Hardware::Processor; }
};

struct FoundDevices {
    /// Of every platform: cards first, then integrated GPUs, then the rest.
    std::vector<FoundDevice> devices;
    /// Why there are none, with the remedy.
    std::string reason;
};

/// Loads the drivers.
FoundDevices findDevices();

/// The engine that runs on the device of this number, such as "gpu:1".
std::string idOf(std::size_t device);

/// Throws Error if there is none of this number, or it cannot be used.
FoundDevice usableDevice(std::size_t number, bool hasBinary);

} // namespace weedscope::opencl
