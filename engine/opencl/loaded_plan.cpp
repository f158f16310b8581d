#include "engine/opencl/loaded_plan.h"

#include "engine/opencl/program_binary.h"
#include "engine/opencl/program_cache.h"
#include "engine/opencl/source.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace weedscope::opencl {
namespace {

// A kernel that needs many registers can allow smaller work-groups than its device does.
bool groupsFit(const LoadedPlan& loaded, const Source& source)
{
    for (std::size_t i = 0; i < loaded.plan.steps.size(); ++i) {
        const cl::Kernel kernel(loaded.program, source.kernelNames[i].c_str());
        if (std::cmp_less(kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(loaded.device),
                          loaded.plan.steps[i].groupItems))
            return false;
    }
    return true;
}

cl::Buffer upload(LoadedPlan& loaded, Bytes bytes)
{
    if (bytes.empty())
        return {};
    loaded.constantBytes += bytes.size();
    return {loaded.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data()};
}

void uploadSteps(LoadedPlan& loaded, const Source& source)
{
    for (std::size_t i = 0; i < loaded.plan.steps.size(); ++i) {
        Step& step = loaded.plan.steps[i];
        loaded.steps.push_back(
            {source.kernelNames[i], upload(loaded, std::move(step.weights)), upload(loaded, std::move(step.stage))});
    }
}

} // namespace

LoadedPlan loadPlan(const cl::Device& device, const Graph& graph, Tuning tuning,
                    const std::filesystem::path& cacheFolder)
{
    tuning.localBytes = std::min<cl_ulong>(tuning.localBytes, device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>());
    tuning.groupItems = static_cast<int>(std::bit_floor(std::min<std::size_t>(
        {static_cast<std::size_t>(tuning.groupItems), device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
         device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0)})));
    LoadedPlan loaded{device, cl::Context(device)};
    Source source;
    do {
        loaded.plan = makePlan(graph, tuning);
        source = sourceOf(loaded.plan);
        loaded.program = buildProgram(loaded.context, device, source.text, cacheFolder);
        tuning.groupItems /= 2;
    } while (tuning.groupItems > 0 && !groupsFit(loaded, source));
    uploadSteps(loaded, source);
    return loaded;
}

LoadedPlan loadCompiledPlan(const cl::Device& device, const Graph& graph, const std::filesystem::path& binary)
{
    LoadedPlan loaded{device, cl::Context(device), makePlan(graph, taskTuning)};
    const Source source = sourceOf(loaded.plan);
    loaded.program = loadBinary(loaded.context, device, source, binary);
    uploadSteps(loaded, source);
    return loaded;
}

} // namespace weedscope::opencl
