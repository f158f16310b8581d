#pragma once

#include "engine/fpga/bus.h"

#include <filesystem>
#include <memory>

namespace weedscope::fpga {

/// The accelerator as Linux's UIO driver shows it.
struct UioDevice {
    struct Region {
        std::uint64_t address = 0;
        std::size_t bytes = 0;
        /// From the start of its page.
        std::size_t offset = 0;
    };

    std::filesystem::path file;
    Region registers;
    Region memory;
};

/// Its file is in the `dev` beside `sysfs`. Throws Error, with the remedy.
UioDevice findUioDevice(const std::filesystem::path& sysfs);

/// Throws Error, also if another program has it.
std::unique_ptr<Bus> openUioBus(const UioDevice& device);

} // namespace weedscope::fpga
