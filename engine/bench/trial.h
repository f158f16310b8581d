#pragma once

#include "engine/bench/measurement.h"
#include "engine/engines/engine.h"
#include "engine/power/meter.h"

namespace weedscope {

/// Pictures of a graph's input size, laid end to end, and the reference's scores for them.
struct TrialPictures {
    /// A float network is not exact, and has no scores to be held to.
    TrialPictures(const Graph& graph, std::vector<std::uint8_t> pictures, bool isExact = true);

    std::vector<std::uint8_t> pixels;
    std::vector<std::int32_t> scores;
    bool exact;
};

struct TrialPlan {
    /// Of all the repeats together.
    double seconds = 1;
    int repeats = 1;
    /// Called between batches, many times a second. It may throw to cancel.
    std::function<void()> pulse = [] {};
};

/// Times an engine, from resized pixels to scores, with a meter on it.
class Trial {
public:
    /// Lets the device come to rest, and reads its meter at idle.
    Trial(Engine& engine, const Graph& graph, const TrialPictures& pictures, Meter& meter, TrialPlan plan);

    /// Warms up, and fills in the times, the power and whether the scores were right, for the measurement's batch.
    Samples measure(Measurement& measurement) const;

private:
    Samples simulate(Measurement& measurement, std::span<const std::uint8_t> pixels,
                     std::span<const std::int32_t> expected) const;
    [[nodiscard]] std::vector<Profile> takeProfiles(std::span<const std::uint8_t> pixels) const;
    void addProfiles(Measurement& measurement, const std::vector<Profile>& profiles) const;
    void addPower(Measurement& measurement, const std::vector<Sampled>& repeats) const;
    [[nodiscard]] double longEnough(double seconds) const;
    void rest(double seconds) const;

    Engine& m_engine;
    const Graph& m_graph;
    const TrialPictures& m_pictures;
    Meter& m_meter;
    TrialPlan m_plan;
    Period m_idlePeriod;
    Sampled m_idle;
    std::optional<double> m_busyShare;
};

} // namespace weedscope
