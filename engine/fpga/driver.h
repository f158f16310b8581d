#pragma once

#include "engine/fpga/bus.h"
#include "engine/fpga/compiler.h"

#include <memory>

namespace weedscope::fpga {

/// What one picture gave.
struct Outcome {
    /// Laid out as Program::results says.
    std::vector<std::uint8_t> results;
    /// The first has the start-up, and the last the storing of the scores.
    std::vector<std::int64_t> layerCycles;
    /// The program was read in to stay, so the next picture will take fewer.
    bool filledTheRing = false;
};

/// Drives the accelerator's registers, for one thread at a time.
class Driver {
public:
    /// Throws Error if what is on the bus is not our circuit.
    explicit Driver(std::unique_ptr<Bus> bus);

    [[nodiscard]] const Circuit& circuit() const { return m_circuit; }

    /// Loads the program first, unless it is there.
    Outcome run(const Program& program, std::span<const std::uint8_t> picture);

private:
    void load(const Program& program);
    void checkBus();
    void finish(std::int64_t cycles);

    std::unique_ptr<Bus> m_bus;
    Circuit m_circuit;
    std::uint64_t m_loaded = 0;
};

} // namespace weedscope::fpga
