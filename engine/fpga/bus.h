#pragma once

#include <cstdint>
#include <span>

namespace weedscope::fpga {

/// All that the driver knows of where the accelerator is: in a simulator, or on a board. Faults are thrown as Error.
class Bus {
public:
    Bus() = default;
    virtual ~Bus() = default;
    Bus(const Bus&) = delete;
    Bus& operator=(const Bus&) = delete;

    virtual std::uint32_t readRegister(std::uint32_t offset) = 0;
    virtual void writeRegister(std::uint32_t offset, std::uint32_t value) = 0;

    /// The memory that both sides reach, at its address for the accelerator. Offsets into it are multiples of 8.
    [[nodiscard]] virtual std::uint32_t memoryAddress() const = 0;
    [[nodiscard]] virtual std::size_t memoryBytes() const = 0;
    virtual void writeMemory(std::size_t offset, std::span<const std::uint8_t> bytes) = 0;
    virtual void readMemory(std::size_t offset, std::span<std::uint8_t> bytes) = 0;

    /// False if none came within that many of the accelerator's cycles.
    virtual bool waitForInterrupt(std::int64_t cycles) = 0;
};

} // namespace weedscope::fpga
