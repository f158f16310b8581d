#include "engine/opencl/slot_pool.h"

#include "engine/core/error.h"
#include "engine/core/files.h"

#include <fmt/core.h>

#include <algorithm>

namespace weedscope::opencl {
namespace {

// One for a chunk that is being copied, one for a chunk on its way, and one for a chunk in the kernels.
constexpr std::size_t wantedSlots = 3;
// More would not be faster, and this keeps the kernels' 32-bit indices safe.
constexpr std::size_t slotBytes = 256 * mebibyte;

} // namespace

SlotPool::SlotPool(const LoadedPlan& loaded, std::size_t wantedCapacity) : m_loaded(loaded)
{
    const std::vector<BufferPlan>& buffers = loaded.plan.buffers;
    const std::size_t stagingBytes = buffers[Plan::pictures].pictureBytes + buffers[Plan::scores].pictureBytes;
    std::uint64_t pictureBytes = stagingBytes;
    std::size_t largestBuffer = stagingBytes;
    for (const BufferPlan& buffer : buffers) {
        pictureBytes += buffer.pictureBytes + spareBytes;
        largestBuffer = std::max(largestBuffer, buffer.pictureBytes + spareBytes);
    }

    // A device can have more memory than a 32-bit host can count.
    const auto capped = [](cl_ulong bytes) { return static_cast<std::size_t>(std::min<cl_ulong>(bytes, SIZE_MAX)); };
    const std::size_t memory = capped(loaded.device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>());
    const std::size_t bufferLimit = capped(loaded.device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>());
    if (loaded.constantBytes + pictureBytes > memory || largestBuffer > bufferLimit)
        throw Error(
            fmt::format("{}: the model needs {} KiB of memory, with {} KiB in one buffer; the limits are {} and {}",
                        loaded.device.getInfo<CL_DEVICE_NAME>(), (loaded.constantBytes + pictureBytes) >> 10,
                        largestBuffer >> 10, memory >> 10, bufferLimit >> 10));

    // The other half is left to the display and to other programs.
    const std::size_t budget = (memory - loaded.constantBytes) / 2;
    m_mostSlots = std::clamp<std::size_t>(budget / pictureBytes, 1, wantedSlots);
    m_capacity = std::max<std::size_t>(
        1, std::min<std::size_t>({wantedCapacity, std::min(slotBytes, budget / m_mostSlots) / capped(pictureBytes),
                                  bufferLimit / largestBuffer}));
}

SlotPool::Lease SlotPool::take()
{
    std::unique_lock lock(m_mutex);
    m_returned.wait(lock, [this] { return canLend(); });
    return lend();
}

SlotPool::Lease SlotPool::tryToTake()
{
    const std::scoped_lock lock(m_mutex);
    return canLend() ? lend() : nullptr;
}

SlotPool::Lease SlotPool::lend()
{
    if (m_free.empty())
        m_free.push_back(m_slots.emplace_back(std::make_unique<Slot>(m_loaded, m_capacity)).get());
    Lease lease(m_free.back(), [this](Slot* slot) {
        // After an error, its queue may still be using its buffers.
        if (std::uncaught_exceptions() > 0)
            slot->drain();
        const std::scoped_lock lock(m_mutex);
        m_free.push_back(slot);
        m_returned.notify_one();
    });
    m_free.pop_back();
    return lease;
}

} // namespace weedscope::opencl
