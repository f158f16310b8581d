#include "engine/opencl/slot.h"

#include <algorithm>

namespace weedscope::opencl {
namespace {

constexpr cl_uint picturesArgument = 6;

double millisecondsOf(const cl::Event& event)
{
    return 1e-6 * static_cast<double>(event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                      event.getProfilingInfo<CL_PROFILING_COMMAND_START>());
}

} // namespace

Slot::Slot(const LoadedPlan& loaded, std::size_t capacity)
    : m_loaded(loaded)
    , m_queue(loaded.context, loaded.device, CL_QUEUE_PROFILING_ENABLE)
{
    const Plan& plan = loaded.plan;
    for (const BufferPlan& buffer : plan.buffers) {
        Bytes filling(capacity * buffer.pictureBytes + spareBytes, buffer.border.value_or(0));
        m_buffers.emplace_back(loaded.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, filling.size(),
                               filling.data());
    }

    const auto buffer = [&](std::optional<int> number) { return number ? m_buffers[*number] : cl::Buffer(); };
    for (std::size_t i = 0; i < plan.steps.size(); ++i) {
        const Step& step = plan.steps[i];
        cl::Kernel& kernel = m_kernels.emplace_back(loaded.program, loaded.steps[i].kernelName.c_str());
        cl_uint position = 0;
        for (const cl::Buffer& argument : {buffer(step.input), loaded.steps[i].weights, loaded.steps[i].stage,
                                           buffer(step.shortcut), buffer(step.output), buffer(step.signs)})
            kernel.setArg(position++, argument);
    }

    const std::size_t scoreBytes = capacity * plan.buffers[Plan::scores].pictureBytes;
    const std::size_t bytes = scoreBytes + capacity * plan.buffers[Plan::pictures].pictureBytes;
    m_staging = cl::Buffer(loaded.context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes);
    void* mapped = m_queue.enqueueMapBuffer(m_staging, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
    m_stagedScores = static_cast<std::int32_t*>(mapped);
    m_stagedPixels = static_cast<std::uint8_t*>(mapped) + scoreBytes;
}

Slot::~Slot()
{
    clEnqueueUnmapMemObject(m_queue(), m_staging(), m_stagedScores, 0, nullptr, nullptr);
    drain();
}

void Slot::start(std::span<const std::uint8_t> pixels)
{
    send(pixels, nullptr);
    for (std::size_t step = 0; step < m_kernels.size(); ++step)
        launch(step, nullptr);
    fetchScores();
}

std::span<const std::int32_t> Slot::finish()
{
    m_fetched.wait();
    return {m_stagedScores, m_pictures * m_loaded.plan.shapes.back().size()};
}

void Slot::drain() noexcept
{
    clFinish(m_queue());
}

void Slot::profile(std::span<const std::uint8_t> pixels, Profile& profile)
{
    cl::Event sent;
    std::vector<cl::Event> launches(m_kernels.size());
    send(pixels, &sent);
    for (std::size_t step = 0; step < launches.size(); ++step)
        launch(step, &launches[step]);
    fetchScores();
    finish();
    profile.transferMs += millisecondsOf(sent) + millisecondsOf(m_fetched);
    for (std::size_t step = 0; step < launches.size(); ++step)
        profile.layerMs[m_loaded.plan.steps[step].layer] += millisecondsOf(launches[step]);
}

Tensors Slot::trace(std::span<const std::uint8_t> picture)
{
    const Plan& plan = m_loaded.plan;
    Tensors tensors(plan.shapes.size());
    tensors.front().assign(picture.begin(), picture.end());
    send(picture, nullptr);
    for (std::size_t i = 0; i < plan.steps.size(); ++i) {
        launch(i, nullptr);
        // A later tensor may take the buffer, so it is read at once.
        if (const Step& step = plan.steps[i]; step.completes && step.output != Plan::scores) {
            Bytes bytes(plan.shapes[*step.completes].size());
            m_queue.enqueueReadBuffer(m_buffers[*step.output], CL_TRUE, 0, bytes.size(), bytes.data());
            tensors[*step.completes].assign(bytes.begin(), bytes.end());
        }
    }
    fetchScores();
    const std::span<const std::int32_t> scores = finish();
    tensors.back().assign(scores.begin(), scores.end());
    return tensors;
}

void Slot::send(std::span<const std::uint8_t> pixels, cl::Event* event)
{
    m_pictures = pixels.size() / m_loaded.plan.shapes.front().size();
    std::ranges::copy(pixels, m_stagedPixels);
    m_queue.enqueueWriteBuffer(m_buffers[Plan::pictures], CL_FALSE, 0, pixels.size(), m_stagedPixels, nullptr, event);
}

void Slot::launch(std::size_t step, cl::Event* event)
{
    m_kernels[step].setArg(picturesArgument, static_cast<cl_int>(m_pictures));
    if (m_loaded.plan.isTasks) {
        m_queue.enqueueTask(m_kernels[step], nullptr, event);
        return;
    }
    const Step& planned = m_loaded.plan.steps[step];
    const std::size_t groups = (m_pictures * planned.pictureTasks + planned.groupTasks - 1) / planned.groupTasks;
    m_queue.enqueueNDRangeKernel(m_kernels[step], cl::NullRange, {groups * planned.groupItems, planned.channelGroups},
                                 cl::NDRange(planned.groupItems, 1), nullptr, event);
}

void Slot::fetchScores()
{
    m_queue.enqueueReadBuffer(m_buffers[Plan::scores], CL_FALSE, 0,
                              m_pictures * m_loaded.plan.buffers[Plan::scores].pictureBytes, m_stagedScores, nullptr,
                              &m_fetched);
    m_queue.flush();
}

} // namespace weedscope::opencl
