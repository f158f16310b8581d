#pragma once

#include "engine/fpga/driver.h"

#include <condition_variable>
#include <functional>
#include <mutex>

namespace weedscope::fpga {

/// Lends drivers to threads: the one of a board in turns, or as many simulators as there are threads.
class DriverPool {
public:
    using BusMaker = std::function<std::unique_ptr<Bus>()>;

    /// Makes the first at once, and so throws Error if there is no circuit.
    DriverPool(BusMaker makeBus, std::size_t most);

    [[nodiscard]] const Circuit& circuit() const { return m_circuit; }
    void withDriver(const std::function<void(Driver&)>& work);

private:
    BusMaker m_makeBus;
    Circuit m_circuit;
    std::mutex m_mutex;
    std::condition_variable m_returned;
    /// A null one is made when it is first wanted.
    std::vector<std::unique_ptr<Driver>> m_free;
};

} // namespace weedscope::fpga
