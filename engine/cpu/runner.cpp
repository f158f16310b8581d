#include "engine/cpu/runner.h"

#include "engine/cpu/packing.h"

#include <algorithm>

namespace weedscope::cpu {

Runner::Runner(const Program* program)
    : m_program(program)
    , m_tensors(program->tensorBytes)
    , m_scratch(program->scratchBytes)
    , m_scores(program->steps.back().output.pixelBytes)
{
}

void Runner::load(const std::uint8_t* pixels)
{
    // The copy has the slack that the kernels need and the caller's picture lacks.
    std::copy_n(pixels, m_program->picture.bytes(), m_tensors.data() + m_program->picture.offset);
}

void Runner::run(std::span<const Step> steps)
{
    m_program->kernels.run(steps, {m_tensors.data(), m_scratch.data(), m_scores.data()});
}

void Runner::copyScores(std::int32_t* scores) const
{
    const Step& last = m_program->steps.back();
    for (Index c = 0; c < last.output.shape.channels; ++c)
        scores[c] = m_scores[sumPosition(c, last.blockChannels)];
}

void Runner::classify(const std::uint8_t* pixels, std::int32_t* scores)
{
    load(pixels);
    run(m_program->steps);
    copyScores(scores);
}

void Runner::stepThrough(const std::uint8_t* pixels, const std::function<void(std::size_t)>& after)
{
    load(pixels);
    for (std::size_t layer = 0; layer < m_program->steps.size(); ++layer) {
        run(std::span(m_program->steps).subspan(layer, 1));
        after(layer);
    }
}

std::vector<std::int32_t> Runner::tensor(std::size_t layer) const
{
    const Step& step = m_program->steps[layer];
    const Index channels = step.output.shape.channels;
    std::vector<std::int32_t> values(step.output.shape.size());
    if (step.makesScores)
        copyScores(values.data());
    else
        for (Index i = 0; i < std::ssize(values); ++i)
            values[i] = m_tensors.data()[step.output.offset + i / channels * step.output.pixelBytes + i % channels];
    return values;
}

} // namespace weedscope::cpu
