#pragma once

#include "engine/opencl/slot.h"

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

namespace weedscope::opencl {

/// Lends slots to the threads that call an engine, and makes each when it is first needed.
class SlotPool {
public:
    /// Gives its slot back when it ends, also after an error.
    using Lease = std::unique_ptr<Slot, std::function<void(Slot*)>>;

    /// Takes as many slots, of as many pictures up to `wantedCapacity`, as the device's memory allows. Throws Error if
    /// one picture does not fit.
    SlotPool(const LoadedPlan& loaded, std::size_t wantedCapacity);

    /// The pictures that one slot holds.
    [[nodiscard]] std::size_t capacity() const { return m_capacity; }

    /// Waits for a free slot. To avoid deadlock, only a thread that holds none may call this.
    Lease take();
    /// Null when all are busy.
    Lease tryToTake();

private:
    [[nodiscard]] bool canLend() const { return !m_free.empty() || m_slots.size() < m_mostSlots; }
    Lease lend();

    const LoadedPlan& m_loaded;
    std::size_t m_capacity = 1;
    std::size_t m_mostSlots = 1;
    std::mutex m_mutex;
    std::condition_variable m_returned;
    std::vector<std::unique_ptr<Slot>> m_slots;
    std::vector<Slot*> m_free;
};

} // namespace weedscope::opencl
