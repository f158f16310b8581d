#pragma once

#include "engine/opencl/packing.h"

#include <map>

// A graph as kernels and buffers. Nothing here calls OpenCL.
namespace weedscope::opencl {

/// After the last picture of every buffer, since a processor's kernels read whole vectors.
inline constexpr std::size_t spareBytes = 16;

struct BufferPlan {
    std::size_t pictureBytes = 0;
    /// Of a plane: what it is filled with once, and what its border then keeps.
    std::optional<std::uint8_t> border = {};
};

/// What makes a kernel's source: files of engine/opencl/kernels, and the macros that specialise them.
struct KernelForm {
    std::vector<std::string> files;
    std::map<std::string, std::string> macros;

    void define(const std::string& name, int value) { macros[name] = std::to_string(value); }
    bool operator==(const KernelForm&) const = default;
};

/// One launch of a kernel.
struct Step {
    /// The layer that its time counts for.
    int layer = 0;
    KernelForm form;
    Bytes weights;
    Bytes stage;

    /// Numbers of buffers.
    std::optional<int> input;
    std::optional<int> shortcut;
    std::optional<int> output;
    std::optional<int> signs;

    int groupItems = 1;
    /// The first dimension shares out pixels, vectors or runs of bytes: so many a picture, and so many a work-group.
    std::size_t pictureTasks = 1;
    std::size_t groupTasks = 1;
    /// The second dimension shares out a convolution's channels.
    std::size_t channelGroups = 1;

    /// The tensor that is whole in `output` after this step.
    std::optional<int> completes;
};

struct Plan {
    int lanes = 0;
    /// Whether every kernel is a single work-item.
    bool isTasks = false;
    std::vector<Shape> shapes;
    /// The pictures come first, and the scores second.
    std::vector<BufferPlan> buffers;
    std::vector<Step> steps;

    static constexpr int pictures = 0;
    static constexpr int scores = 1;
};

Plan makePlan(const Graph& graph, const Tuning& tuning);

} // namespace weedscope::opencl
