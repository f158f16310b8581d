#pragma once

#include "engine/metrics/confusion.h"

#include <array>

namespace weedscope {

/// Whether answers are right as often as their confidence says. They are binned by the confidence of the top class.
class Reliability {
public:
    static constexpr std::size_t binCount = 15;

    struct Bin {
        Share right;
        double confidenceSum = 0;

        /// The mean; an empty bin has none.
        [[nodiscard]] std::optional<double> confidence() const;
    };

    void add(double confidence, bool correct);

    /// Bin i holds the confidences from i / binCount to below (i + 1) / binCount, and the last one also 1.
    [[nodiscard]] const std::array<Bin, binCount>& bins() const { return m_bins; }
    [[nodiscard]] std::int64_t answers() const { return m_answers; }
    /// The expected calibration error: each bin's gap between confidence and accuracy, weighted by its share of the
    /// answers. 0 without any.
    [[nodiscard]] double calibrationError() const;

private:
    std::array<Bin, binCount> m_bins{};
    std::int64_t m_answers = 0;
};

} // namespace weedscope
