#pragma once

#include <optional>
#include <span>

namespace weedscope {

struct Estimate {
    double value = 0;
    /// Half of the 95% confidence interval. A single run has none.
    std::optional<double> margin = {};

    bool operator==(const Estimate&) const = default;
};

/// The margin is Student's, over what each repeat gave. Samples within a repeat share their caches, clock and
/// neighbours, so an interval over them would be far too narrow.
Estimate estimateOf(double value, std::span<const double> repeats);
/// Of at least one value.
Estimate meanOf(std::span<const double> repeats);

/// By nearest rank, so that it is always a value that occurred.
double quantileOf(std::span<const double> sorted, double share);

} // namespace weedscope
