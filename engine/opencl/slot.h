#pragma once

#include "engine/engines/engine.h"
#include "engine/opencl/loaded_plan.h"

namespace weedscope::opencl {

/// A queue with the buffers for one chunk of a batch. While one slot's kernels run, another's pictures are on their
/// way. One thread uses a slot at a time.
class Slot {
public:
    Slot(const LoadedPlan& loaded, std::size_t capacity);
    ~Slot();
    Slot(const Slot&) = delete;
    Slot& operator=(const Slot&) = delete;

    /// Returns as soon as the pictures are copied and their work is queued.
    void start(std::span<const std::uint8_t> pixels);
    /// Waits for the scores of the pictures that were started.
    std::span<const std::int32_t> finish();
    /// Waits for whatever is queued, and ignores how it ends.
    void drain() noexcept;

    /// Adds the times of a chunk.
    void profile(std::span<const std::uint8_t> pixels, Profile& profile);
    Tensors trace(std::span<const std::uint8_t> picture);

private:
    void send(std::span<const std::uint8_t> pixels, cl::Event* event);
    void launch(std::size_t step, cl::Event* event);
    void fetchScores();

    const LoadedPlan& m_loaded;
    cl::CommandQueue m_queue;
    std::vector<cl::Buffer> m_buffers;
    std::vector<cl::Kernel> m_kernels;
    /// Pinned memory, which a card reads and writes by itself. It stays mapped, and holds the scores, then the
    /// pictures.
    cl::Buffer m_staging;
    std::int32_t* m_stagedScores = nullptr;
    std::uint8_t* m_stagedPixels = nullptr;
    std::size_t m_pictures = 0;
    cl::Event m_fetched;
};

} // namespace weedscope::opencl
