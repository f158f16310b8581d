#pragma once

#include "engine/cpu/program.h"

#include <functional>

namespace weedscope::cpu {

/// Runs a program on one thread, in memory of its own. The program must outlive it.
class Runner {
public:
    explicit Runner(const Program* program);

    void classify(const std::uint8_t* pixels, std::int32_t* scores);

    /// A layer at a time, with `after` called between them. tensor() then has that layer's values.
    void stepThrough(const std::uint8_t* pixels, const std::function<void(std::size_t layer)>& after);
    [[nodiscard]] std::vector<std::int32_t> tensor(std::size_t layer) const;

private:
    void load(const std::uint8_t* pixels);
    void run(std::span<const Step> steps);
    void copyScores(std::int32_t* scores) const;

    const Program* m_program;
    AlignedBytes m_tensors;
    AlignedBytes m_scratch;
    std::vector<std::int32_t> m_scores;
};

} // namespace weedscope::cpu
